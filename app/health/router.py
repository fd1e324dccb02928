from collections import defaultdict
from functools import partial
from typing import Annotated

from babel.numbers import format_decimal, format_percent
from fastapi import Query, Response

from app.access import Teacher, admin_router
from app.fields import CollectionId, Language
from app.health.finding import find_health, rank_chapters
from app.health.schemas import ChapterReport, CollectionHealth
from app.pages.rendering import render
from app.pages.routing import page_router
from app.pages.visitor import Visitor
from app.paging import DEFAULT_PAGE_SIZE, AfterRow, Page, PageSize, page_of
from app.service import Transaction
from app.votes.queue import queue_length

admin = admin_router("Health")
pages = page_router("/desk/collections/{id}", staff=True)

_FEW_CHAPTERS, _MOST_CHAPTERS = 5, 500


@admin.get("/collections/{id}/health")
async def get_collection_health(id: CollectionId, library: Teacher, db: Transaction) -> CollectionHealth:
    """How well each book belongs, with a warning if it looks off-topic or the glossary barely covers it."""
    return await find_health(db, library, id, "en")


@admin.get("/collections/{id}/health/chapters")
async def list_chapters_by_belonging(
    id: CollectionId,
    library: Teacher,
    db: Transaction,
    lang: Annotated[Language | None, Query(description="Only those in this language.")] = None,
    limit: PageSize = DEFAULT_PAGE_SIZE,
    after: AfterRow = None,
) -> Page[ChapterReport]:
    """The chapters of all books, starting with those that have least in common with the rest of their language."""
    chapters = [chapter for chapter in await rank_chapters(db, library, id) if lang in (None, chapter.language)]
    page = page_of(list(enumerate(chapters, start=1))[after or 0 :], limit, lambda pair: pair[0])
    return Page(items=[chapter for _, chapter in page.items], next=page.next)


@pages.get("/health")
async def show_health(id: str, visit: Visitor, db: Transaction, expand: str = "") -> Response:
    collection = visit.library.managed_collection(id)
    chapters = defaultdict(list)
    for chapter in await rank_chapters(db, visit.library, id):
        chapters[chapter.language].append(chapter)
    return render(
        visit,
        "health/report.html",
        collection=collection,
        tab="health",
        queued=await queue_length(db, id),
        health=await find_health(db, visit.library, id, visit.interface),
        chapters=chapters,
        listed={language: _MOST_CHAPTERS if language == expand else _FEW_CHAPTERS for language in chapters},
        expand=expand,
        decimal=partial(format_decimal, locale=visit.interface),
        percent=partial(format_percent, locale=visit.interface),
    )
