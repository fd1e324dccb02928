"""The small tables that nearly every request needs, held in memory: keys, collections, books, teachers' changes.

Each request first reads the catalog's version, which triggers raise as any of these tables is committed. So a
revoked key, a correction or a deletion holds on every replica from the next request on.
"""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from pydantic import TypeAdapter

from app.db.corrections import CorrectionEntry, Corrections
from app.db.reader import Batcher, Reader
from app.db.tables import Role

# One statement, hence one snapshot.
_LOAD = """
SELECT json_build_object(
    'version', catalog_version,
    'signing_secret', signing_secret,
    'keys', (SELECT coalesce(json_object_agg(digest, k), '{}') FROM keys k),
    'collections', (SELECT coalesce(json_object_agg(id, c ORDER BY id COLLATE "C"), '{}') FROM (
        SELECT c.id, title, public, method, weights IS NOT NULL AS refitted, glossary_id, concepts_per_language
        FROM collections c LEFT JOIN glossaries g ON g.id = glossary_id) c),
    'books', (SELECT coalesce(json_object_agg(id, b ORDER BY id COLLATE "C"), '{}') FROM (
        SELECT b.id, b.collection_id, draft, analysis_id, edition_id, file_id, authors, license, url,
               coalesce(title, b.id) AS title, coalesce(language, expected_language) AS language,
               coalesce(is_pdf, false) AS is_pdf, coalesce(section_count, 0) AS section_count,
               ARRAY(SELECT identity FROM hidden_sections h
                     WHERE (h.collection_id, h.book_id) = (b.collection_id, b.id)) AS hidden
        FROM books b LEFT JOIN analyses a ON a.id = analysis_id LEFT JOIN editions e ON e.id = edition_id) b)
)::text, (SELECT coalesce(json_agg(c ORDER BY id), '[]')::text FROM (
    SELECT id, collection_id, kind, book_id, identity, target_book_id, target_identity FROM corrections WHERE id > %s) c
), ARRAY(SELECT id FROM corrections) FROM state
"""


@dataclass(frozen=True, slots=True)
class KeyEntry:
    id: int
    name: str
    role: Role
    collections: frozenset[str]


@dataclass(frozen=True, slots=True)
class CollectionEntry:
    id: str
    title: str
    public: bool
    method: dict[str, Any]
    refitted: bool
    glossary_id: int | None
    concepts_per_language: dict[str, int] | None


@dataclass(frozen=True, slots=True)
class BookEntry:
    """A book's published edition. Until it has one, the three ids are None, and the language may be."""

    id: str
    collection_id: str
    draft: bool
    analysis_id: int | None
    edition_id: int | None
    file_id: int | None
    title: str
    language: str | None
    authors: str | None
    license: str | None
    url: str | None
    is_pdf: bool
    section_count: int
    hidden: frozenset[str]
    """The identities of the sections that a teacher has hidden."""


@dataclass(frozen=True, slots=True)
class Shelf:
    """The books of a collection in one language."""

    published: dict[int, BookEntry]
    """By analysis id."""
    with_hidden_sections: int
    awaits_books: bool


@dataclass(frozen=True)
class Catalog:
    version: int
    signing_secret: str
    keys: dict[str, KeyEntry]
    """By digest."""
    collections: dict[str, CollectionEntry]
    books: dict[str, BookEntry]
    corrections: Corrections = field(default_factory=Corrections)

    def books_of(self, collection_id: str) -> list[BookEntry]:
        return self._books_by_collection.get(collection_id, [])

    def corrections_of(self, book: BookEntry, identity: str) -> tuple[CorrectionEntry, ...]:
        return self.corrections.by_source.get((book.collection_id, book.id, identity), ())

    def shelf(self, source: BookEntry, language: str, drafts: bool) -> Shelf:
        """The other books that `source` may link to in this language."""
        key = (source.id, language, drafts)
        if (shelf := self._shelves.get(key)) is None:
            others = [book for book in self.books_of(source.collection_id) if book is not source]
            shelf = shelf_of([book for book in others if drafts or not book.draft], language)
            if shelf.published:  # Only languages that exist, so that requests cannot grow the cache.
                self._shelves[key] = shelf
        return shelf

    @cached_property
    def _shelves(self) -> dict[tuple[str, str, bool], Shelf]:
        return {}

    @cached_property
    def _books_by_collection(self) -> dict[str, list[BookEntry]]:
        books = defaultdict(list)
        for book in self.books.values():
            books[book.collection_id].append(book)
        return books


def shelf_of(books: list[BookEntry], language: str) -> Shelf:
    published = {book.analysis_id: book for book in books if book.analysis_id and book.language == language}
    return Shelf(
        published,
        with_hidden_sections=sum(bool(book.hidden) for book in published.values()),
        awaits_books=any(book.analysis_id is None and book.language in (None, language) for book in books),
    )


class CatalogCache:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._parser = TypeAdapter(Catalog)
        self._corrections_parser = TypeAdapter(list[CorrectionEntry])
        self._catalog: Catalog | None = None
        self._batcher = Batcher(self._refresh)
        self._is_doubtful = False
        reader.on_reconnect.append(self._doubt)

    async def current(self) -> Catalog:
        """Holds everything that was committed before this call."""
        return await self._batcher.ask(None)

    async def _refresh(self, waiting: list[None]) -> list[Catalog]:
        [(version,)] = await self._reader.rows("SELECT catalog_version FROM state")
        # A database that was set back reuses ids and versions.
        if self._catalog is None or self._is_doubtful or version < self._catalog.version:
            self._catalog, self._is_doubtful = None, False
            self._catalog = await self._load(Corrections())
        elif version > self._catalog.version:
            self._catalog = await self._load(self._catalog.corrections)
        return [self._catalog] * len(waiting)

    def _doubt(self) -> None:
        self._is_doubtful = True

    async def _load(self, known: Corrections) -> Catalog:
        [(content, newer, ids)] = await self._reader.rows(_LOAD, known.newest)
        corrections = known.updated(set(ids), self._corrections_parser.validate_json(newer))
        if len(corrections.by_id) < len(ids):  # One was committed after another with a higher id.
            return await self._load(Corrections())
        return replace(self._parser.validate_json(content), corrections=corrections)
