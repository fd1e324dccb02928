from fastapi import HTTPException, UploadFile
from sqlalchemy import ARRAY, Text, delete, func, literal, select, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.ext.asyncio import AsyncSession

from app.db.catalog import BookEntry
from app.db.jobs import IS_OPEN, concerns, fail_jobs
from app.db.queue import Task, enqueue, lock_collection
from app.db.tables import BookRow, JobKind, JobRow
from app.jobs.queueing import first_tasks, queue_upload
from app.jobs.schemas import Job


async def upload_book(
    db: AsyncSession,
    collection_id: str,
    book_id: str,
    file: UploadFile,
    *,
    language: str | None = None,
    title: str | None = None,
    draft: bool | None = None,
) -> Job:
    """`draft` None leaves a known book as it is, and shows a new one."""
    job = await queue_upload(db, JobKind.BOOK, collection_id, file, book_id, language=language, title=title)
    claim = (
        insert(BookRow)
        .values(id=book_id, collection_id=collection_id, draft=bool(draft))
        .on_conflict_do_update(
            index_elements=[BookRow.id],
            set_={"draft": BookRow.draft},
            where=BookRow.collection_id == collection_id,
        )
    )
    if await db.scalar(claim.returning(BookRow.id)) is None:
        raise _taken(book_id)
    if draft is not None:  # A known book changes only with its new edition, and not at all if the upload fails.
        await db.execute(update(JobRow).filter_by(id=job.id).values(draft=draft))
    return job


async def add_stored_books(db: AsyncSession, collection_id: str, file_ids: dict[str, int], draft: bool) -> None:
    """New books, by id, in three statements however many they are. The collection must be locked."""
    ids = func.unnest(literal(sorted(file_ids), ARRAY(Text)))  # Sorted, so that two drops cannot deadlock.
    claim = insert(BookRow).from_select(
        ["id", "collection_id", "draft"], select(ids, literal(collection_id), literal(draft))
    )
    if lost := file_ids.keys() - set(await db.scalars(claim.on_conflict_do_nothing().returning(BookRow.id))):
        raise _taken(min(lost))
    jobs = [
        JobRow(kind=JobKind.BOOK, collections=[collection_id], book_id=book_id, file_id=file_id, draft=draft)
        for book_id, file_id in file_ids.items()
    ]
    db.add_all(jobs)
    await db.flush()
    await db.execute(first_tasks(Task.READ, jobs))


def _taken(book_id: str) -> HTTPException:
    return HTTPException(409, f"Another collection has a book {book_id}. Book ids are unique: choose another one.")


async def set_draft(db: AsyncSession, book: BookEntry, draft: bool) -> None:
    await db.execute(lock_collection(book.collection_id))
    await db.execute(update(BookRow).filter_by(id=book.id, collection_id=book.collection_id).values(draft=draft))
    # The later wish holds: an upload under way must not undo it.
    await db.execute(update(JobRow).where(IS_OPEN, JobRow.book_id == book.id).values(draft=None))
    await db.execute(enqueue(Task.PLAN, collection_id=book.collection_id))  # Term links leave drafts out.


async def remove_book(db: AsyncSession, book: BookEntry) -> None:
    await db.execute(lock_collection(book.collection_id))
    await db.execute(fail_jobs((JobRow.book_id == book.id) & concerns(book.collection_id), "The book was deleted."))
    await db.execute(delete(BookRow).filter_by(id=book.id, collection_id=book.collection_id))
    await db.execute(enqueue(Task.PLAN, collection_id=book.collection_id))
