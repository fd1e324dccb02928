from fastapi import HTTPException
from sqlalchemy.ext.asyncio import AsyncSession

from app.db.queue import Task
from app.db.tables import JobKind, JobRow
from app.jobs.queueing import locked_collection, queue_change, queue_job
from app.jobs.schemas import Job


async def queue_refit(db: AsyncSession, collection_id: str) -> Job:
    collection = await locked_collection(db, collection_id)
    if collection.method["name"] != "default":
        raise HTTPException(
            409, f"{collection_id} is linked by the thesis method, which has no weights. Switch it to the default one."
        )
    return await queue_job(db, JobRow(kind=JobKind.REFIT, collections=[collection_id]), Task.REFIT)


async def queue_shipped_weights(db: AsyncSession, collection_id: str) -> Job:
    return await queue_change(db, JobKind.REFIT, [collection_id], weights=None)
