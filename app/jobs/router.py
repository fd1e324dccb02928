from typing import Annotated

from fastapi import HTTPException, Query
from sqlalchemy import ARRAY, Select, Text, literal, select

from app.access import Teacher, admin_router
from app.db.jobs import concerns
from app.db.tables import JobKind, JobRow, JobStatus, Role
from app.fields import RowId
from app.jobs.queueing import queue_change
from app.jobs.schemas import Job, RecomputeRequest
from app.library import Library
from app.paging import DEFAULT_PAGE_SIZE, AfterRow, Page, PageSize, page_of
from app.problems import problems
from app.service import Transaction

router = admin_router("Jobs")


@router.post("/recompute", status_code=202, responses=problems(404))
async def recompute(library: Teacher, db: Transaction, request: RecomputeRequest | None = None) -> Job:
    """Bring the links up to date with the books, glossary, method and model. Only what has changed is computed."""
    if request and request.collection is not None:
        collections = [library.managed_collection(request.collection).id]
    else:
        collections = list(filter(library.caller.manages, library.catalog.collections))
    return await queue_change(db, JobKind.RECOMPUTE, collections)


@router.get("/jobs", responses=problems(404))
async def list_jobs(
    library: Teacher,
    db: Transaction,
    collection: Annotated[str | None, Query(description="Only this collection's.")] = None,
    status: JobStatus | None = None,
    limit: PageSize = DEFAULT_PAGE_SIZE,
    after: AfterRow = None,
) -> Page[Job]:
    """Newest first."""
    jobs = _visible_jobs(library).order_by(JobRow.id.desc()).limit(limit + 1)
    if collection is not None:
        jobs = jobs.where(concerns(library.managed_collection(collection).id))
    if status:
        jobs = jobs.where(JobRow.status == status)
    if after:
        jobs = jobs.where(JobRow.id < after)
    return page_of(map(Job.model_validate, await db.scalars(jobs)), limit, lambda job: job.id)


@router.get("/jobs/{id}")
async def get_job(id: RowId, library: Teacher, db: Transaction) -> Job:
    """Poll it until its status is `succeeded` or `failed`."""
    job = await db.scalar(_visible_jobs(library).where(JobRow.id == id))
    if job is None:
        raise HTTPException(404, f"There is no job {id} in this key's collections.")
    return Job.model_validate(job)


def _visible_jobs(library: Library) -> Select[JobRow]:
    if library.caller.role is Role.ADMIN:
        return select(JobRow)
    managed = literal(list(library.caller.collections), ARRAY(Text))
    return select(JobRow).where(JobRow.collections.op("<@")(managed), JobRow.collections.op("&&")(managed))
