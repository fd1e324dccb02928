"""The titles and excerpts of published books, held in memory. They never change, so they are never stale."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import orjson

from app.db.catalog import BookEntry
from app.db.reader import Reader

_CACHED_BOOKS = 1200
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
        self._versions_of = lru_cache(_CACHED_BOOKS)(lambda book_id: self._versions())
        reader.on_reconnect.append(self._versions_of.cache_clear)

    async def of(self, book: BookEntry) -> Outline:
        if book.analysis_id is None or book.edition_id is None:
            return _UNPUBLISHED
        load = self._versions_of(book.id)(book.analysis_id, book.edition_id, book.hidden)
        return load.result() if load.done() else await asyncio.shield(load)

    def _versions(self) -> Callable[[int, int, frozenset[str]], asyncio.Task[Outline]]:
        """Of one book. Every edition and every hidden section makes another, and requests in flight need the last."""

        @lru_cache(2)
        def loading(analysis_id: int, edition_id: int, hidden: frozenset[str]) -> asyncio.Task[Outline]:
            load = asyncio.create_task(self._load(analysis_id, edition_id, hidden))
            load.add_done_callback(forget_failure)
            return load

        def forget_failure(load: asyncio.Task[Outline]) -> None:
            if load.cancelled() or load.exception():
                loading.cache_clear()

        return loading

    async def _load(self, analysis_id: int, edition_id: int, hidden_identities: frozenset[str]) -> Outline:
        [(terms,)] = await self._reader.rows("SELECT terms FROM analyses WHERE id = %s", analysis_id)
        cards: list[Card] = []
        for row in await self._reader.rows(_SECTIONS, edition_id):
            position, parent, end, section_id, identity, title, excerpt, url, first_page, last_page, top = row
            above = None if parent is None else cards[parent]
            pages = (first_page, last_page) if first_page else None
            path = [*above.path, above.title] if above else []
            hidden = identity in hidden_identities or bool(above and above.hidden)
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
