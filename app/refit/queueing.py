from fastapi import HTTPException
from sqlalchemy.ext.asyncio import AsyncSession

from app.db.queue import Task, enqueue
from app.db.tables import JobKind, JobRow
from app.jobs.queueing import locked_collection
from app.jobs.schemas import Job


async def queue_refit(db: AsyncSession, collection_id: str) -> Job:
    collection = await locked_collection(db, collection_id)
    if collection.method["name"] != "default":
        raise HTTPException(
            409, f"{collection_id} is linked by the thesis method, which has no weights. Switch it to the default one."
        )
    job = JobRow(kind=JobKind.REFIT, collections=[collection_id])
    db.add(job)
    await db.flush()
    await db.execute(enqueue(Task.REFIT, lock=f"{JobKind.REFIT}:{collection_id}", job_id=job.id))
    await db.refresh(job)
    return Job.model_validate(job)
