"""The stored term links of some sections, as far as students may follow them."""

from dataclasses import dataclass

from cachetools import LRUCache
from sqlalchemy import select

from app.db.catalog import BookEntry
from app.db.outlines import Card
from app.db.tables import SectionRow
from app.db.terms import SurveyRow, TermLinksRow
from app.library import Library
from app.links.schemas import Status
from crossbook.books.limits import MEGABYTE
from crossbook.linking.default import storage
from crossbook.terms.links import Anchors, TermLinks, candidates_of, choose

_CACHED_BYTES = 32 * MEGABYTE


@dataclass(frozen=True, slots=True)
class _Stored:
    anchors: Anchors
    links: TermLinks
    targets: set[int]
    """The analyses that the links were sought in."""
    size: int


_cache: LRUCache[tuple[object, ...], _Stored] = LRUCache(_CACHED_BYTES, lambda stored: min(stored.size, _CACHED_BYTES))


@dataclass(frozen=True, slots=True)
class FoundTerm:
    start: int
    end: int
    term: int
    """The same wherever the book uses the term."""
    spelling: str
    translation: str
    confidence: float
    book: BookEntry
    card: Card


@dataclass(frozen=True, slots=True)
class SectionTerms:
    text: str
    terms: list[FoundTerm]
    """Best first."""


@dataclass(frozen=True, slots=True)
class Answer:
    status: Status
    sections: dict[int, SectionTerms]
    """By position; only those that have terms."""


async def find_terms(library: Library, book: BookEntry, cards: list[Card], language: str) -> Answer:
    """Drafts and hidden sections are never targets, not for teachers either."""
    shelf = library.catalog.shelf(book, language, drafts=False)
    stored = await _stored(library, book, language) if shelf.published else None
    linked, candidates = set[int](), {}
    if stored:
        linked = stored.targets
        candidates = {
            card.position: candidates_of(stored.anchors.of_section(card.position), stored.links) for card in cards
        }
    cited = {link.book for links in candidates.values() for link in links} & shelf.published.keys()
    outlines = {id: (await library.service.outlines.of(shelf.published[id])).cards for id in cited}

    def may_show(target: int, position: int) -> bool:
        return target in outlines and not outlines[target][position].hidden

    found = {position: own for position, links in candidates.items() if (own := choose(links, may_show))}
    if not found:
        is_pending = shelf.awaits_books or not linked.issuperset(shelf.published)
        return Answer("pending" if is_pending else "no_match" if shelf.published else "no_books", {})
    sections = {}
    for position, text in await _texts(library, book, list(found)):
        terms = [
            FoundTerm(
                link.start,
                link.end,
                link.term,
                text[link.start : link.end],
                link.translation,
                round(link.confidence, 3),
                shelf.published[link.book],
                outlines[link.book][link.target],
            )
            for link in found[position]
        ]
        sections[position] = SectionTerms(text, terms)
    return Answer("linked", sections)


async def _stored(library: Library, book: BookEntry, language: str) -> _Stored | None:
    row = select(TermLinksRow.version, TermLinksRow.targets).filter_by(source=book.analysis_id, language=language)

    def key(version: str, targets: dict[str, str]) -> tuple[object, ...]:
        return book.analysis_id, language, version, frozenset(targets.items())

    async with library.service.sessions.begin() as db:
        stored = (await db.execute(row)).first()
        if stored and (cached := _cache.get(key(*stored))):
            return cached
        whole = (
            stored and (await db.execute(row.add_columns(SurveyRow.anchors, TermLinksRow.data).join(SurveyRow))).first()
        )
    if not whole:
        return None
    version, targets, anchors, links = whole
    tables = storage.unpack(Anchors, anchors), storage.unpack(TermLinks, links)
    _cache[key(version, targets)] = loaded = _Stored(*tables, set(map(int, targets)), len(anchors) + len(links))
    return loaded


async def _texts(library: Library, book: BookEntry, positions: list[int]) -> list[tuple[int, str]]:
    rows = select(SectionRow.position, SectionRow.text).filter_by(edition_id=book.edition_id)
    async with library.service.sessions.begin() as db:
        found = await db.execute(rows.where(SectionRow.position.in_(positions)).order_by(SectionRow.position))
        return [(position, text) for position, text in found]
