"""A job and its first task are stored in the request's transaction: an acknowledged job is never lost."""

from pathlib import PureWindowsPath

from fastapi import UploadFile
from sqlalchemy import Executable, func
from sqlalchemy.ext.asyncio import AsyncSession

from app.db.files import store_file
from app.db.queue import Task, enqueue, enqueue_all, lock_collection
from app.db.tables import CollectionRow, JobKind, JobRow, JobStatus
from app.jobs.schemas import Job
from app.library import missing_collection
from crossbook.books.limits import MAX_FILE_BYTES, MEGABYTE

MAX_UPLOAD_BYTES = MAX_FILE_BYTES + MEGABYTE
"""For a request's body, which has the form's other fields too."""


async def locked_collection(db: AsyncSession, collection_id: str) -> CollectionRow:
    await db.execute(lock_collection(collection_id))
    collection = await db.get(CollectionRow, collection_id)
    if collection is None:
        raise missing_collection(collection_id)
    return collection


def name_of(file: UploadFile) -> str:
    return "".join(filter(str.isprintable, PureWindowsPath(file.filename or "").name))[-255:] or "upload"


async def store_upload(db: AsyncSession, file: UploadFile) -> int:
    """To be called before the collection is locked: it may take a while."""
    return await store_file(db, name_of(file), file.read)


async def queue_upload(
    db: AsyncSession,
    kind: JobKind,
    collection_id: str,
    file: UploadFile,
    book_id: str | None = None,
    **options: str | None,
) -> Job:
    """Leaves the collection locked. `options` go to the file's reader."""
    file_id = await store_upload(db, file)
    await locked_collection(db, collection_id)
    job = JobRow(kind=kind, collections=[collection_id], book_id=book_id, file_id=file_id, options=options)
    return await queue_job(db, job, Task.READ)


async def queue_job(db: AsyncSession, row: JobRow, task: Task) -> Job:
    job = await _stored(db, row)
    await db.execute(first_tasks(task, [row]))
    return job


def first_tasks(task: Task, jobs: list[JobRow]) -> Executable:
    """Jobs of one kind for the same book, or else the same collection, run in turn."""
    return enqueue_all(task, [(f"{job.kind}:{job.book_id or job.collections[0]}", {"job_id": job.id}) for job in jobs])


async def queue_change(db: AsyncSession, kind: JobKind, collection_ids: list[str], **options: object) -> Job:
    """A job that needs no file: it ends when these collections are published with its `options`."""
    for collection_id in sorted(collection_ids):
        await locked_collection(db, collection_id)
        await db.execute(enqueue(Task.PLAN, collection_id=collection_id))
    job = JobRow(kind=kind, collections=collection_ids, waiting_for=collection_ids, options=options)
    if not collection_ids:
        job.status, job.progress, job.finished_at = JobStatus.SUCCEEDED, 1.0, func.now()
    return await _stored(db, job)


async def _stored(db: AsyncSession, job: JobRow) -> Job:
    db.add(job)
    await db.flush()
    await db.refresh(job)
    return Job.model_validate(job)
