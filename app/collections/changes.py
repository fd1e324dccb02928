from sqlalchemy import delete, exists, func, select, update
from sqlalchemy.ext.asyncio import AsyncSession

from app.collections.schemas import CollectionRequest
from app.db.jobs import complete_jobs, concerns, fail_jobs, waits_for
from app.db.queue import Task, enqueue, lock_collection
from app.db.tables import BookRow, CollectionRow, JobKind, JobRow, KeyRow
from app.jobs.queueing import queue_change
from app.jobs.schemas import Job
from crossbook.linking.methods import DefaultMethod


async def save_collection(
    db: AsyncSession, collection_id: str, request: CollectionRequest
) -> tuple[CollectionRow, Job | None]:
    method = (request.method or DefaultMethod()).model_dump(mode="json")
    await db.execute(lock_collection(collection_id))
    collection = await db.get(CollectionRow, collection_id) or CollectionRow(id=collection_id, method=method)
    collection.title, collection.public = request.title or collection_id, request.public
    db.add(collection)
    proposals = select(JobRow.options).where(waits_for(collection_id), JobRow.kind == JobKind.METHOD)
    proposed = await db.scalar(proposals.order_by(JobRow.id.desc()).limit(1))
    if method == (proposed["method"] if proposed else collection.method):
        return collection, None
    if proposed or await db.scalar(select(exists().where(BookRow.collection_id == collection_id))):
        return collection, await queue_change(db, JobKind.METHOD, [collection_id], method=method)
    collection.method = method
    return collection, None


async def remove_collection(db: AsyncSession, collection_id: str) -> None:
    await db.execute(lock_collection(collection_id))
    await db.execute(fail_jobs(JobRow.collections == [collection_id], "The collection was deleted."))
    rest = func.array_remove(JobRow.waiting_for, collection_id)
    await db.execute(update(JobRow).where(waits_for(collection_id)).values(waiting_for=rest))
    await db.execute(complete_jobs(concerns(collection_id) & (func.cardinality(JobRow.waiting_for) == 0)))
    # A later collection of the same name is another one: it gets neither these jobs nor these keys.
    others = func.array_remove(JobRow.collections, collection_id)
    await db.execute(update(JobRow).where(concerns(collection_id)).values(collections=others))
    await db.execute(update(KeyRow).values(collections=func.array_remove(KeyRow.collections, collection_id)))
    await db.execute(delete(CollectionRow).filter_by(id=collection_id))
    await db.execute(enqueue(Task.PLAN, collection_id=collection_id))
