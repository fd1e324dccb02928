from typing import Annotated

from fastapi import Query

from app.access import Teacher, admin_router
from app.coverage.reports import ROWS_PER_PAGE, coverage_page, gaps_of
from app.coverage.schemas import BookCoverage, Gap
from app.fields import BookId, CollectionId, Language
from app.paging import DEFAULT_PAGE_SIZE, After, Page, PageSize, page_of
from app.service import Transaction

router = admin_router("Coverage")


@router.get("/collections/{id}/coverage")
async def get_coverage(
    id: CollectionId,
    library: Teacher,
    db: Transaction,
    limit: Annotated[int, Query(ge=1, le=100, description="The most books on this page.")] = ROWS_PER_PAGE,
    after: After = None,
) -> Page[BookCoverage]:
    """The heat map: how many sections of each book have a counterpart in each other book, and in each language."""
    return await coverage_page(library, db, library.managed_collection(id).id, limit, after)


@router.get("/books/{id}/gaps")
async def list_gaps(
    id: BookId,
    library: Teacher,
    db: Transaction,
    lang: Annotated[Language | None, Query(description="Omitted: every language of the other books.")] = None,
    limit: PageSize = DEFAULT_PAGE_SIZE,
    after: After = None,
) -> Page[Gap]:
    """The sections for which students find no counterpart, in reading order."""
    book = library.managed_book(id)
    gaps = await gaps_of(library, db, book, lang)
    if after is not None:
        last = await library.section(book, after)
        gaps = [gap for gap in gaps if last.outline.by_id[gap.id].position > last.card.position]
    return page_of(gaps, limit, lambda gap: gap.id)
