from sqlalchemy.ext.asyncio import AsyncSession

from app.coverage.counterparts import Positions, find_counterparts, published_books
from app.coverage.schemas import BookCoverage, Gap
from app.db.catalog import BookEntry
from app.library import Library
from app.paging import Page, page_of

ROWS_PER_PAGE = 25


async def coverage_page(
    library: Library, db: AsyncSession, collection_id: str, limit: int, after: str | None
) -> Page[BookCoverage]:
    books = (book for book in published_books(library, collection_id) if book.id > (after or ""))
    page = page_of(books, limit, lambda book: book.id)
    return Page(
        items=[BookCoverage.of(await find_counterparts(library, db, book)) for book in page.items], next=page.next
    )


async def gaps_of(library: Library, db: AsyncSession, book: BookEntry, language: str | None) -> list[Gap]:
    """In reading order. Without a language, for all that the other books have."""
    if book.analysis_id is None:
        return []
    found = await find_counterparts(library, db, book)
    covered = found.by_language if language is None else {language: found.by_language.get(language, Positions())}
    return [
        Gap(id=card.id, title=card.title, path=card.path, languages=lacking)
        for card in (await library.service.outlines.of(book)).cards
        if not card.hidden and (lacking := [code for code, linked in covered.items() if card.position not in linked])
    ]
