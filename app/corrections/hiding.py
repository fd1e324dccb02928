"""Keeping sections from students. `Library` enforces it; a new plan updates what is stored for students alone."""

from fastapi import HTTPException
from sqlalchemy import delete, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.ext.asyncio import AsyncSession

from app.corrections.schemas import TrackedSection
from app.corrections.tracking import track_source
from app.db.queue import Task, enqueue
from app.db.tables import HiddenRow
from app.jobs.queueing import locked_collection
from app.library import Library, Place


async def hide_section(db: AsyncSession, place: Place) -> None:
    await locked_collection(db, place.book.collection_id)
    row = insert(HiddenRow).values(**_key(place), section_id=place.card.id, title=place.card.title)
    await db.execute(row.on_conflict_do_nothing())
    await db.execute(enqueue(Task.PLAN, collection_id=place.book.collection_id))


async def show_section(db: AsyncSession, place: Place) -> None:
    parent = place.card.parent
    if parent is not None and (above := place.outline.cards[parent]).hidden:
        raise HTTPException(409, f"Section {place.card.id} lies in the hidden section {above.id}. Show that one first.")
    await db.execute(delete(HiddenRow).filter_by(**_key(place)))
    await db.execute(enqueue(Task.PLAN, collection_id=place.book.collection_id))


async def hidden_sections(library: Library, db: AsyncSession, collection_id: str) -> list[TrackedSection]:
    return [await track_source(library, row) for row in await _rows(db, collection_id)]


async def forget_gone_sections(library: Library, db: AsyncSession, collection_id: str) -> None:
    for row in await _rows(db, collection_id):
        if (await track_source(library, row)).gone:
            await db.delete(row)
    await db.execute(enqueue(Task.PLAN, collection_id=collection_id))


async def _rows(db: AsyncSession, collection_id: str) -> list[HiddenRow]:
    rows = select(HiddenRow).filter_by(collection_id=collection_id)
    return list(await db.scalars(rows.order_by(HiddenRow.book_id, HiddenRow.section_id, HiddenRow.identity)))


def _key(place: Place) -> dict[str, str]:
    return {"collection_id": place.book.collection_id, "book_id": place.book.id, "identity": place.card.identity}
