"""Which sections of a book have a counterpart in each other book: a link that students are shown.

What the stored links say about a pair never changes, so it is read once and kept, at a bit for each section.
Corrections are laid over it with every request.
"""

from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass

from cachetools import LRUCache
from sqlalchemy import ARRAY, Integer, Select, func, literal, select, tuple_
from sqlalchemy.ext.asyncio import AsyncSession

from app.corrections.tracking import cards_by_book
from app.db.catalog import BookEntry
from app.db.outlines import Outline
from app.db.packing import STRONG, unpack
from app.db.tables import CorrectionKind, LinkRow
from app.library import Library

_STORED: LRUCache[tuple[int | None, int | None, frozenset[str]], int] = LRUCache(50_000)
"""By source analysis, target analysis and the target's hidden sections."""


@dataclass(frozen=True, slots=True)
class Positions:
    """A set of a book's sections."""

    bits: int = 0

    def __contains__(self, position: int) -> bool:
        return bool(self.bits >> position & 1)

    def __len__(self) -> int:
        return self.bits.bit_count()


@dataclass(frozen=True, slots=True)
class Counterparts:
    book: BookEntry
    sections: Positions
    """Those that are not hidden. The other sets lie within it."""
    by_book: dict[str, Positions]
    """Drafts included, so that a teacher sees what one would add."""
    by_language: dict[str, Positions]
    """For each language of another book, drafts left out."""


def published_books(library: Library, collection_id: str) -> list[BookEntry]:
    return [book for book in library.books(collection_id) if book.analysis_id]


async def find_counterparts(library: Library, db: AsyncSession, source: BookEntry) -> Counterparts:
    outline = await library.service.outlines.of(source)
    sections = _bits(card.position for card in outline.cards if not card.hidden)
    targets = [book for book in published_books(library, source.collection_id) if book is not source]
    by_book = await _stored(library, db, source, targets)
    await _apply_corrections(library, db, source, by_book)

    by_language: dict[str, int] = {}
    for target in targets:
        if target.language and not target.draft:
            by_language[target.language] = by_language.get(target.language, 0) | by_book[target.id]
    return Counterparts(
        source,
        Positions(sections),
        {book_id: Positions(bits & sections) for book_id, bits in by_book.items()},
        {language: Positions(bits & sections) for language, bits in sorted(by_language.items())},
    )


async def _apply_corrections(library: Library, db: AsyncSession, source: BookEntry, by_book: dict[str, int]) -> None:
    """As app/links/finding.py does, but for a whole book with one query, and only where a link was rejected."""
    corrected = [
        (card.position, entry)
        for card in (await library.service.outlines.of(source)).cards
        for entry in library.catalog.corrections_of(source, card.identity)
        if entry.target_book_id in by_book
    ]
    cards = await cards_by_book(library, source.collection_id, {entry.target_book_id for _, entry in corrected})
    rejected: defaultdict[tuple[int, str], set[int]] = defaultdict(set)
    made = dict.fromkeys(cards, 0)
    for position, entry in corrected:
        book_id = entry.target_book_id
        if (target := cards[book_id].get(entry.target_identity)) is None:
            continue
        if entry.kind is not CorrectionKind.REJECT:
            made[book_id] |= (not target.hidden) << position
        elif by_book[book_id] >> position & 1:
            rejected[position, book_id].add(target.position)
    if rejected:
        books = library.catalog.books
        by_analysis = {books[book_id].analysis_id: books[book_id] for _, book_id in rejected}
        columns = [position for position, _ in rejected], [books[book_id].analysis_id for _, book_id in rejected]
        wanted = select(*(func.unnest(literal(column, ARRAY(Integer))) for column in columns))
        rows = _strong_links(source).where(tuple_(LinkRow.position, LinkRow.target).in_(wanted))
        for analysis_id, position, packed in await db.execute(rows):
            book = by_analysis[analysis_id]
            if not _has_link(packed, await library.service.outlines.of(book), rejected[position, book.id]):
                by_book[book.id] &= ~(1 << position)
    for book_id, bits in made.items():
        by_book[book_id] |= bits


def _strong_links(source: BookEntry) -> Select[int, int, bytes]:
    rows = select(LinkRow.target, LinkRow.position, LinkRow.packed)
    return rows.where(LinkRow.source == source.analysis_id, LinkRow.best >= STRONG)


def _has_link(packed: bytes, target: Outline, rejected: Container[int] = ()) -> bool:
    positions = (record[1] for record in unpack(packed, STRONG))
    return any(position not in rejected and not target.cards[position].hidden for position in positions)


async def _stored(library: Library, db: AsyncSession, source: BookEntry, targets: list[BookEntry]) -> dict[str, int]:
    keys = {target.id: (source.analysis_id, target.analysis_id, target.hidden) for target in targets}
    found = {book_id: _STORED[key] for book_id, key in keys.items() if key in _STORED}
    missing = {book.analysis_id: book for book in targets if book.analysis_id and book.id not in found}
    if not missing:
        return found
    # Where nothing is hidden, the primary key alone has the answer.
    whole = [analysis_id for analysis_id, target in missing.items() if not target.hidden]
    grouped = _strong_links(source).with_only_columns(LinkRow.target, func.array_agg(LinkRow.position))
    positions: dict[int, list[int]] = {analysis_id: [] for analysis_id in missing}
    for analysis_id, linked in await db.execute(grouped.where(LinkRow.target.in_(whole)).group_by(LinkRow.target)):
        positions[analysis_id] += linked
    if partly_hidden := {id: await library.service.outlines.of(book) for id, book in missing.items() if book.hidden}:
        rows = _strong_links(source).where(LinkRow.target.in_(partly_hidden))
        for analysis_id, position, packed in await db.execute(rows):
            if _has_link(packed, partly_hidden[analysis_id]):
                positions[analysis_id].append(position)
    for analysis_id, target in missing.items():
        found[target.id] = _STORED[keys[target.id]] = _bits(positions[analysis_id])
    return {book_id: found[book_id] for book_id in keys}


def _bits(positions: Iterable[int]) -> int:
    return sum(1 << position for position in positions)
