"""The links that wait for a teacher's review, the least liked first."""

from fastapi import HTTPException
from sqlalchemy import func, select, tuple_
from sqlalchemy.ext.asyncio import AsyncSession

from app.corrections.tracking import track_source, track_target
from app.db.votes import TallyRow
from app.library import Library
from app.paging import Page, page_of
from app.votes.schemas import Tally

_ORDER = (TallyRow.helpful - TallyRow.unhelpful, TallyRow.id)


async def queue_page(
    library: Library, db: AsyncSession, collection_id: str, limit: int, after: int | None
) -> Page[Tally]:
    rows = select(TallyRow).filter_by(collection_id=collection_id, queued=True).order_by(*_ORDER).limit(limit + 1)
    if after is not None:
        last = select(*_ORDER).filter_by(collection_id=collection_id, id=after).correlate(None)
        rows = rows.where(tuple_(*_ORDER) > last.scalar_subquery())
    tallies = [
        Tally(
            id=row.id,
            source=await track_source(library, row),
            target=await track_target(library, row),
            helpful=row.helpful,
            unhelpful=row.unhelpful,
        )
        for row in await db.scalars(rows)
    ]
    return page_of(tallies, limit, lambda tally: tally.id)


async def queue_length(db: AsyncSession, collection_id: str) -> int:
    return (await db.scalars(select(func.count(TallyRow.id)).filter_by(collection_id=collection_id, queued=True))).one()


async def dismiss_tally(library: Library, db: AsyncSession, tally_id: int) -> None:
    row = await db.get(TallyRow, tally_id)
    if row is None or not library.caller.manages(row.collection_id):
        raise HTTPException(404, f"There are no votes with the id {tally_id} in this key's collections.")
    row.queued = False
