"""Conditions and updates on jobs that the service and the worker share."""

from sqlalchemy import ColumnElement, Update, any_, func, literal, update

from app.db.tables import JobRow, JobStatus

IS_OPEN = JobRow.finished_at.is_(None)


def concerns(collection_id: str) -> ColumnElement[bool]:
    return literal(collection_id) == any_(JobRow.collections)


def waits_for(collection_id: str) -> ColumnElement[bool]:
    return IS_OPEN & (literal(collection_id) == any_(JobRow.waiting_for))


def fail_jobs(which: ColumnElement[bool], error: str) -> Update:
    return _finish(which).values(status=JobStatus.FAILED, error=error)


def complete_jobs(which: ColumnElement[bool]) -> Update:
    return _finish(which).values(status=JobStatus.SUCCEEDED, progress=1.0)


def _finish(which: ColumnElement[bool]) -> Update:
    return update(JobRow).where(IS_OPEN, which).values(finished_at=func.clock_timestamp(), waiting_for=[])
