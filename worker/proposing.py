"""The first half of a job with work of its own: it starts, and then proposes a change to its collection or fails."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from app.db.jobs import IS_OPEN, complete_jobs, fail_jobs
from app.db.queue import lock_collection
from app.db.tables import JobRow, JobStatus
from worker.context import READ, Context
from worker.planning import plan


def start_job(context: Context, job_id: int) -> JobRow | None:
    """None if it has ended, or has made its proposal already."""
    with context.sessions.begin() as db:
        unread = update(JobRow).where(JobRow.id == job_id, IS_OPEN, func.cardinality(JobRow.waiting_for) == 0)
        return db.scalar(unread.values(status=JobStatus.RUNNING).returning(JobRow))


def give_up_job(context: Context, error: str, job_id: int) -> None:
    with context.sessions.begin() as db:
        for collection_id in db.get_one(JobRow, job_id).collections:  # None if it has been deleted.
            db.execute(lock_collection(collection_id))
            db.execute(fail_jobs(JobRow.id == job_id, error))
            plan(db, collection_id, context.model)


@contextmanager
def proposing(context: Context, job: JobRow) -> Iterator[tuple[Session, JobRow | None]]:
    """A transaction in which to store the proposal. The job is None if it has ended or been overtaken meanwhile."""
    [collection_id] = job.collections
    with context.sessions.begin() as db:
        db.execute(lock_collection(collection_id))
        later = select(JobRow.id).filter_by(
            kind=job.kind, collections=job.collections, book_id=job.book_id, status=JobStatus.SUCCEEDED
        )
        if db.scalar(later.where(JobRow.id > job.id).limit(1)):
            db.execute(complete_jobs(JobRow.id == job.id).values(warnings=["A later upload has replaced this one."]))
        current = db.scalar(select(JobRow).where(JobRow.id == job.id, IS_OPEN))
        if current is None or current.waiting_for:
            yield db, None
            return
        yield db, current
        current.waiting_for, current.progress = [collection_id], READ
        plan(db, collection_id, context.model)
