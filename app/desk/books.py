"""A book's page: its warnings, its tree with the coverage of each section, and what students see of it."""

from typing import Annotated

from fastapi import Form, Response
from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession

from app.books.changes import remove_book, set_draft
from app.books.strays import doubts_about
from app.corrections.hiding import hide_section, show_section
from app.coverage.counterparts import find_counterparts
from app.db.catalog import BookEntry
from app.db.jobs import concerns
from app.db.tables import JobRow, JobStatus
from app.desk.navigation import SECTIONS_PER_PAGE, Back, Start, go_to
from app.pages.rendering import render
from app.pages.routing import page_router
from app.pages.visitor import Visitor
from app.service import Transaction

router = page_router("/desk/books/{id}", staff=True)


@router.get("")
async def show_book(
    id: str, visit: Visitor, db: Transaction, missing: str = "", target: str = "", start: Start = 0
) -> Response:
    """`missing` is a language and `target` a book: either keeps only the sections with no counterpart there."""
    library = visit.library
    book = library.managed_book(id)
    found = await find_counterparts(library, db, book)
    outline = await library.service.outlines.of(book)
    cards = outline.cards
    covered = found.by_book.get(target, found.by_language.get(missing))
    if covered is not None:
        cards = [card for card in cards if not card.hidden and card.position not in covered]
    return render(
        visit,
        "desk/book.html",
        collection=library.collection(book.collection_id),
        book=book,
        warnings=await _warnings(db, book),
        doubts=await doubts_about(library, book),
        found=found,
        outline=outline,
        cards=cards,
        missing=missing if missing in found.by_language else None,
        target=library.book(target) if target in found.by_book else None,
        start=start,
        step=SECTIONS_PER_PAGE,
    )


async def _warnings(db: AsyncSession, book: BookEntry) -> list[str]:
    """The job's rather than the edition's, since they also name renumbered sections."""
    jobs = select(JobRow.warnings).filter_by(book_id=book.id, edition_id=book.edition_id, status=JobStatus.SUCCEEDED)
    latest = jobs.where(concerns(book.collection_id)).order_by(JobRow.id.desc()).limit(1)
    return (await db.scalar(latest) or []) if book.edition_id else []


@router.post("/draft")
async def change_draft(
    id: str, visit: Visitor, db: Transaction, draft: Annotated[bool, Form()], back: Back
) -> Response:
    await set_draft(db, visit.library.managed_book(id), draft)
    return back


@router.post("/sections/{section}/hidden")
async def change_hidden(
    id: str, section: str, visit: Visitor, db: Transaction, hidden: Annotated[bool, Form()], back: Back
) -> Response:
    place = await visit.library.section(visit.library.managed_book(id), section)
    await (hide_section if hidden else show_section)(db, place)
    return back


@router.post("/delete")
async def discard_book(id: str, visit: Visitor, db: Transaction) -> Response:
    book = visit.library.managed_book(id)
    await remove_book(db, book)
    return go_to(visit, "collections", book.collection_id)
