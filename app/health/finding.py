"""The stored health report of a collection. Only those who manage the collection may see it."""

from dataclasses import asdict

from pydantic import TypeAdapter
from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession

from app.db.catalog import BookEntry
from app.db.profiles import OverviewRow
from app.health.schemas import BookReport, ChapterReport, CollectionHealth, HealthWarning, Measures
from app.library import Library
from app.pages.strings import translate
from app.profiles.schemas import Readiness
from app.profiles.topics import readiness
from crossbook.health.types import BookHealth, Finding
from crossbook.languages import language_name

_REPORT = TypeAdapter(dict[int, BookHealth])


async def find_health(db: AsyncSession, library: Library, collection_id: str, interface: str) -> CollectionHealth:
    """`interface` is the language of the warnings."""
    status, books = await _stored(db, library, collection_id)
    reports = [
        BookReport(
            book=book.id,
            title=book.title,
            language=book.language or "",
            warnings=[_warning(finding, book, health, interface) for finding in health.findings],
            related_books=health.related_books,
            compared_books=health.compared_books,
            glossary_coverage=health.glossary_coverage,
            relatedness=Measures(**asdict(health.relatedness)) if health.relatedness else None,
        )
        for book, health in books
    ]
    reports.sort(key=lambda report: (report.language, report.relatedness.belonging if report.relatedness else 0))
    return CollectionHealth(status=status, books=reports)


async def rank_chapters(db: AsyncSession, library: Library, collection_id: str) -> list[ChapterReport]:
    """The one that belongs least first."""
    chapters = []
    for book, health in (await _stored(db, library, collection_id))[1]:
        cards = (await library.service.outlines.of(book)).cards
        chapters += [
            ChapterReport(
                book=book.id,
                language=book.language or "",
                section=cards[chapter.position].id,
                title=cards[chapter.position].title,
                relatedness=Measures(**asdict(chapter.relatedness)),
            )
            for chapter in health.chapters
        ]
    return sorted(chapters, key=lambda chapter: chapter.relatedness.belonging)


async def _stored(
    db: AsyncSession, library: Library, collection_id: str
) -> tuple[Readiness, list[tuple[BookEntry, BookHealth]]]:
    library.managed_collection(collection_id)
    stored = await db.scalar(select(OverviewRow.health).filter_by(collection_id=collection_id))
    report = _REPORT.validate_json(stored or b"{}")
    books = [(book, report[book.analysis_id]) for book in library.books(collection_id) if book.analysis_id in report]
    return readiness(library, collection_id, list(report)), books


def _warning(finding: Finding, book: BookEntry, health: BookHealth, interface: str) -> HealthWarning:
    message = translate(
        interface,
        f"health.{finding}",
        count=health.compared_books,
        related=health.related_books,
        language=language_name(book.language or "", interface),
        covered=round(100 * (health.glossary_coverage or 0)),
    )
    return HealthWarning(kind=finding, message=message)
