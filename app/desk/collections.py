"""A collection's books and jobs, its coverage, and its exports."""

from datetime import UTC, datetime, timedelta
from typing import Annotated

from babel.dates import format_timedelta
from fastapi import Query, Response
from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession

from app.corrections.changes import corrections_in
from app.corrections.hiding import hidden_sections
from app.coverage.counterparts import find_counterparts, published_books
from app.coverage.reports import ROWS_PER_PAGE
from app.coverage.schemas import BookCoverage
from app.db.catalog import CollectionEntry
from app.db.jobs import IS_OPEN, concerns
from app.db.tables import JobRow
from app.desk.navigation import Start, render_tab
from app.exports.labels import export_labels
from app.exports.links import LinksExport, export_links
from app.health.finding import find_health
from app.pages.routing import page_router
from app.pages.visitor import Visit, Visitor
from app.search.memories import memory_of
from app.service import Transaction

router = page_router("/desk/collections/{id}", staff=True)

_RECENT_JOBS = 4
_MOST_JOBS = 200
_FRESH = timedelta(minutes=15)
"""For so long after a job, the activity stands above the books."""


@router.get("")
async def show_books(id: str, visit: Visitor, db: Transaction, history: bool = False) -> Response:
    return await books_tab(visit, db, visit.library.managed_collection(id), history=history)


async def books_tab(
    visit: Visit, db: AsyncSession, collection: CollectionEntry, *, history: bool = False, refusal: str = ""
) -> Response:
    library = visit.library
    newest = select(JobRow).where(concerns(collection.id)).order_by(IS_OPEN.desc(), JobRow.id.desc())
    jobs = list(await db.scalars(newest.limit(_MOST_JOBS)))
    listed = jobs if history else _news(jobs)
    now = datetime.now(UTC)

    def ago(moment: datetime) -> str:
        if now - moment < timedelta(minutes=1):
            return visit.t("desk.just_now")
        return format_timedelta(moment - now, add_direction=True, locale=visit.interface)

    return await render_tab(
        visit,
        db,
        collection,
        "books",
        409 if refusal else 200,
        books=library.books(collection.id),
        jobs=listed,
        jobs_first=any(job.finished_at is None or now - job.finished_at < _FRESH for job in jobs),
        ago=ago,
        has_older_jobs=len(listed) < len(jobs),
        gone_corrections=len(await corrections_in(library, collection.id, gone=True)),
        gone_hidden=sum(section.gone for section in await hidden_sections(library, db, collection.id)),
        health=await find_health(db, library, collection.id, visit.interface),
        memory=await memory_of(db, collection.id),
        refusal=refusal,
    )


def _news(jobs: list[JobRow]) -> list[JobRow]:
    """The open and the latest jobs, and all of the latest upload, however many files it had."""
    latest = max((job.created_at for job in jobs), default=None)
    return [
        job
        for place, job in enumerate(jobs)
        if place < _RECENT_JOBS or job.finished_at is None or job.created_at == latest
    ]


@router.get("/coverage")
async def show_coverage(id: str, visit: Visitor, db: Transaction, start: Start = 0) -> Response:
    library = visit.library
    collection = library.managed_collection(id)
    books = sorted(published_books(library, id), key=lambda book: (book.language, book.title.casefold()))
    rows = [BookCoverage.of(await find_counterparts(library, db, book)) for book in books[start:][:ROWS_PER_PAGE]]
    languages = list(dict.fromkeys(book.language for book in books if not book.draft))
    return await render_tab(
        visit, db, collection, "coverage", books=books, rows=rows, languages=languages, start=start, step=ROWS_PER_PAGE
    )


@router.get("/export")
async def show_exports(id: str, visit: Visitor, db: Transaction) -> Response:
    return await render_tab(visit, db, visit.library.managed_collection(id), "export")


@router.get("/export/links")
async def save_links(id: str, export: Annotated[LinksExport, Query()], visit: Visitor) -> Response:
    return export_links(visit.library, visit.library.managed_collection(id).id, export)


@router.get("/export/labels")
async def save_labels(id: str, visit: Visitor, db: Transaction, votes: bool = False) -> Response:
    return await export_labels(visit.library, db, visit.library.managed_collection(id).id, votes)
