"""Uploads, kept in chunks so that no process holds a whole file in memory."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from sqlalchemy import insert, select
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Session

from app.db.tables import ChunkRow, FileRow

CHUNK_BYTES = 1 << 20


async def store_file(db: AsyncSession, name: str, read: Callable[[int], Awaitable[bytes]]) -> int:
    file_id = (await db.execute(insert(FileRow).values(name=name).returning(FileRow.id))).scalar_one()
    number = 0
    while data := await read(CHUNK_BYTES):
        await db.execute(insert(ChunkRow).values(file_id=file_id, number=number, data=data))
        number += 1
    return file_id


def save_file(db: Session, file_id: int, path: Path) -> None:
    """From the service, call it through `AsyncSession.run_sync`."""
    chunks = select(ChunkRow.data).where(ChunkRow.file_id == file_id).order_by(ChunkRow.number)
    with path.open("wb") as file:
        file.writelines(db.scalars(chunks, execution_options={"yield_per": 8}))
