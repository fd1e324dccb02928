"""Which sections of a book have a counterpart in each other book: a link that students are shown.

What the stored links say about a pair never changes, so it is read once and kept, at a bit for each section.
Corrections are laid over it with every request.
"""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass

from cachetools import LRUCache
from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncSession

from app.corrections.pairs import into_book
from app.db.catalog import BookEntry
from app.db.packing import STRONG, unpack
from app.db.tables import LinkRow
from app.library import Library, Place
from app.links.finding import find_links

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
    corrected = [
        (Place(source, outline, card), library.catalog.books[book_id])
        for card in outline.cards
        for book_id in {entry.target_book_id for entry in library.catalog.corrections_of(source, card.identity)}
        if book_id in by_book
    ]
    linked = await asyncio.gather(*(_has_link(library, place, target) for place, target in corrected))
    for (place, target), has_link in zip(corrected, linked, strict=True):
        bit = 1 << place.card.position
        by_book[target.id] = by_book[target.id] | bit if has_link else by_book[target.id] & ~bit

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


async def _has_link(library: Library, source: Place, target: BookEntry) -> bool:
    # The preview opens drafts, and with them the hidden sections, which must not count.
    answer = await find_links(library, source, into_book(target, all=True, preview=True))
    return any(not link.weak and not link.card.hidden for link in answer.links)


async def _stored(library: Library, db: AsyncSession, source: BookEntry, targets: list[BookEntry]) -> dict[str, int]:
    keys = {target.id: (source.analysis_id, target.analysis_id, target.hidden) for target in targets}
    found = {book_id: _STORED[key] for book_id, key in keys.items() if key in _STORED}
    missing = {book.analysis_id: book for book in targets if book.analysis_id and book.id not in found}
    if not missing:
        return found
    strong = (LinkRow.source == source.analysis_id) & (LinkRow.best >= STRONG)
    # Where nothing is hidden, the primary key alone has the answer.
    whole = [analysis_id for analysis_id, target in missing.items() if not target.hidden]
    grouped = select(LinkRow.target, func.array_agg(LinkRow.position)).group_by(LinkRow.target)
    positions: dict[int, list[int]] = {analysis_id: [] for analysis_id in missing}
    for analysis_id, linked in await db.execute(grouped.where(strong, LinkRow.target.in_(whole))):
        positions[analysis_id] += linked
    if partly_hidden := {id: await library.service.outlines.of(book) for id, book in missing.items() if book.hidden}:
        rows = select(LinkRow.target, LinkRow.position, LinkRow.packed).where(strong, LinkRow.target.in_(partly_hidden))
        for analysis_id, position, packed in await db.execute(rows):
            cards = partly_hidden[analysis_id].cards
            if any(record[0] >= STRONG and not cards[record[1]].hidden for record in unpack(packed)):
                positions[analysis_id].append(position)
    for analysis_id, target in missing.items():
        found[target.id] = _STORED[keys[target.id]] = _bits(positions[analysis_id])
    return {book_id: found[book_id] for book_id in keys}


def _bits(positions: Iterable[int]) -> int:
    return sum(1 << position for position in positions)
