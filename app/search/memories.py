"""A collection's translation memory."""

from datetime import datetime
from typing import Annotated

from fastapi import File, HTTPException, UploadFile
from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy import delete, select
from sqlalchemy.ext.asyncio import AsyncSession

from app.access import Teacher, admin_router
from app.db.jobs import concerns, fail_jobs
from app.db.search import MemoryRow
from app.db.tables import JobKind, JobRow
from app.fields import CollectionId
from app.jobs.queueing import MAX_UPLOAD_BYTES, locked_collection, queue_upload
from app.jobs.schemas import Job
from app.service import Transaction

router = admin_router("Collections")


class Memory(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    name: str = Field(description="Of the file.", examples=["statistics.tmx"])
    units: int = Field(examples=[5066])
    languages: list[str] = Field(examples=[["de", "en"]])
    created_at: datetime


async def memory_of(db: AsyncSession, collection_id: str) -> Memory | None:
    row = await db.scalar(select(MemoryRow).filter_by(collection_id=collection_id))
    return None if row is None else Memory.model_validate(row)


async def remove_memory(db: AsyncSession, collection_id: str) -> None:
    """An upload that is still to be read would bring it back, so that ends too."""
    await locked_collection(db, collection_id)
    unread = (JobRow.kind == JobKind.MEMORY) & concerns(collection_id) & (JobRow.waiting_for == [])
    await db.execute(fail_jobs(unread, "The translation memory was removed before this upload was read."))
    await db.execute(delete(MemoryRow).filter_by(collection_id=collection_id))


@router.put("/collections/{id}/memory", status_code=202, max_body_size=MAX_UPLOAD_BYTES)
async def put_memory(
    id: CollectionId, library: Teacher, db: Transaction, file: Annotated[UploadFile, File(description="TMX.")]
) -> Job:
    """Add or replace the translation memory, whose examples translate search queries."""
    return await queue_upload(db, JobKind.MEMORY, library.managed_collection(id).id, file)


@router.get("/collections/{id}/memory")
async def get_memory(id: CollectionId, library: Teacher, db: Transaction) -> Memory:
    """The size and languages of the translation memory."""
    memory = await memory_of(db, library.managed_collection(id).id)
    if memory is None:
        raise HTTPException(404, f"The collection {id} has no translation memory.")
    return memory


@router.delete("/collections/{id}/memory", status_code=204)
async def delete_memory(id: CollectionId, library: Teacher, db: Transaction) -> None:
    """Translate queries from the glossary alone."""
    await remove_memory(db, library.managed_collection(id).id)
