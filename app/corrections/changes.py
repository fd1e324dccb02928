"""Making, listing and undoing corrections. app/links/finding.py applies them."""

from fastapi import HTTPException
from sqlalchemy import delete, insert, select, update
from sqlalchemy.ext.asyncio import AsyncSession

from app.corrections.schemas import Correction, CorrectionRequest
from app.corrections.tracking import cards_by_book, link_ends, track_source, track_target
from app.db.corrections import CorrectionEntry
from app.db.tables import CorrectionRow
from app.db.votes import TallyRow
from app.jobs.queueing import locked_collection
from app.library import Library
from app.paging import Page, page_of


async def correct(library: Library, db: AsyncSession, request: CorrectionRequest) -> Correction:
    """Replaces an earlier correction of the same link, and settles the votes on it."""
    collection_id = library.managed_book(request.book).collection_id
    ends = await link_ends(library, request)
    await locked_collection(db, collection_id)
    # A new row rather than an update: ids order corrections, and the latest pin comes first.
    await db.execute(delete(CorrectionRow).filter_by(**ends.key))
    await db.execute(update(TallyRow).filter_by(**ends.key).values(queued=False))
    added = insert(CorrectionRow).values(kind=request.kind, **ends.key, **ends.names).returning(CorrectionRow)
    return await _view(library, (await db.scalars(added)).one())


async def undo_correction(library: Library, db: AsyncSession, correction_id: int) -> None:
    row = await db.get(CorrectionRow, correction_id)
    if row is None or not library.caller.manages(row.collection_id):
        raise HTTPException(404, f"There is no correction {correction_id} in this key's collections.")
    await db.execute(delete(CorrectionRow).filter_by(id=correction_id))


async def corrections_in(
    library: Library, collection_id: str, book_id: str | None = None, gone: bool | None = None
) -> list[CorrectionEntry]:
    """Newest first."""
    entries = [
        entry
        for entry in reversed(library.catalog.corrections.by_id.values())
        if entry.collection_id == collection_id and book_id in (None, entry.book_id, entry.target_book_id)
    ]
    if gone is None:
        return entries
    books = {entry.book_id for entry in entries} | {entry.target_book_id for entry in entries}
    cards = await cards_by_book(library, collection_id, books)
    return [
        entry
        for entry in entries
        if gone != (entry.identity in cards[entry.book_id] and entry.target_identity in cards[entry.target_book_id])
    ]


async def correction_page(
    library: Library, db: AsyncSession, entries: list[CorrectionEntry], limit: int, after: int | None
) -> Page[Correction]:
    page = page_of((entry.id for entry in entries if after is None or entry.id < after), limit, str)
    rows = await db.scalars(
        select(CorrectionRow).where(CorrectionRow.id.in_(page.items)).order_by(CorrectionRow.id.desc())
    )
    return Page(items=[await _view(library, row) for row in rows], next=page.next)


async def _view(library: Library, row: CorrectionRow) -> Correction:
    source, target = await track_source(library, row), await track_target(library, row)
    return Correction(
        id=row.id,
        kind=row.kind,
        source=source,
        target=target,
        gone=source.gone or target.gone,
        created_at=row.created_at,
    )
