"""The titles and excerpts of published books, held in memory. They never change, so they are never stale."""

import asyncio
from dataclasses import dataclass

import orjson
from cachetools import LRUCache

from app.db.catalog import BookEntry
from app.db.reader import Reader

_CACHED_SECTIONS = 300_000
"""About 1,200 usual books."""
_SECTIONS = """
SELECT position, parent, "end", id, identity, title, excerpt, url, first_page, last_page, top
FROM sections WHERE edition_id = %s ORDER BY position
"""


@dataclass(slots=True)
class Card:
    """All about a section but its text."""

    position: int
    parent: int | None
    end: int
    id: str
    identity: str
    title: str
    excerpt: str
    """The start of its text, or of the first section below it that has text and is not hidden."""
    url: str | None
    pages: tuple[int, int] | None
    top: float | None
    path: list[str]
    """The titles above it."""
    hidden: bool
    """It, or a section above it, is hidden from students."""
    holds_hidden: bool = False
    """A section below it is hidden."""

    def overlaps(self, other: "Card") -> bool:
        """One contains the other."""
        return self.position < other.end and other.position < self.end


@dataclass(frozen=True, slots=True)
class Outline:
    cards: list[Card]
    by_id: dict[str, Card]
    by_identity: dict[str, Card]
    terms: list[str]


_UNPUBLISHED = Outline([], {}, {}, [])


class OutlineCache:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._loads: LRUCache[tuple[int, frozenset[str]], tuple[asyncio.Task[Outline], int]]
        self._loads = LRUCache(_CACHED_SECTIONS, getsizeof=lambda entry: entry[1])

    async def of(self, book: BookEntry) -> Outline:
        if book.analysis_id is None:
            return _UNPUBLISHED
        key = (book.analysis_id, book.hidden)
        load, _ = self._loads.get(key, (None, 0))
        if load is None or (load.done() and (load.cancelled() or load.exception())):
            load = asyncio.create_task(self._load(book))
            self._loads[key] = load, book.section_count
        return load.result() if load.done() else await asyncio.shield(load)

    async def _load(self, book: BookEntry) -> Outline:
        [(terms,)] = await self._reader.rows("SELECT terms FROM analyses WHERE id = %s", book.analysis_id)
        cards: list[Card] = []
        for row in await self._reader.rows(_SECTIONS, book.edition_id):
            position, parent, end, section_id, identity, title, excerpt, url, first_page, last_page, top = row
            above = None if parent is None else cards[parent]
            pages = (first_page, last_page) if first_page else None
            path = [*above.path, above.title] if above else []
            hidden = identity in book.hidden or bool(above and above.hidden)
            cards.append(
                Card(position, parent, end, section_id, identity, title, excerpt, url, pages, top, path, hidden)
            )
            while above and excerpt and not hidden and not above.excerpt:
                above.excerpt = excerpt
                above = None if above.parent is None else cards[above.parent]
        for card in reversed(cards):
            if card.parent is not None and (card.hidden or card.holds_hidden):
                cards[card.parent].holds_hidden = True
        by_id, by_identity = {card.id: card for card in cards}, {card.identity: card for card in cards}
        return Outline(cards, by_id, by_identity, orjson.loads(terms))
