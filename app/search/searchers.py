"""The searchers that one API process holds: each collection as students see it, loaded on first use."""

import asyncio
from collections.abc import Collection
from weakref import WeakKeyDictionary

from cachetools import LRUCache

from app.db.catalog import CollectionEntry
from app.library import Library
from app.search.loading import Contents, Loaded, load
from app.search.pool import SearchPool
from app.service import Service
from crossbook.search.index import VERSION

_HELD_SECTIONS = 60_000
"""Over all collections; a section takes about 10 kB."""
_SECTIONS_PER_COLLECTION = 500
"""What a glossary and the word lists are reckoned to cost."""
_STORED = """
SELECT array_agg(analysis_id), array_agg(model), (SELECT id FROM memories WHERE collection_id = %s)
FROM search_indexes WHERE analysis_id = ANY(%s::int[]) AND version = %s
"""


class Searchers:
    def __init__(self) -> None:
        self.pool = SearchPool()
        self._loaded: LRUCache[str, Loaded] = LRUCache(_HELD_SECTIONS, getsizeof=_size)
        self._loads: dict[tuple[str, Contents], asyncio.Task[Loaded]] = {}

    async def of(self, library: Library, collection: CollectionEntry) -> Loaded:
        contents = await _contents(library.as_student(), collection)
        earlier = self._loaded.get(collection.id)
        if earlier and earlier.contents == contents:
            return earlier
        key = (collection.id, contents)
        if key not in self._loads:
            self._loads[key] = asyncio.create_task(self._load(library.service, *key, earlier))
        return await asyncio.shield(self._loads[key])

    async def _load(self, service: Service, collection_id: str, contents: Contents, earlier: Loaded | None) -> Loaded:
        try:
            loaded = self._loaded[collection_id] = await load(service, self.pool, contents, earlier)
            return loaded
        finally:
            del self._loads[collection_id, contents]


_of_services: WeakKeyDictionary[Service, Searchers] = WeakKeyDictionary()


def searchers_of(service: Service) -> Searchers:
    if service not in _of_services:
        _of_services[service] = Searchers()
    return _of_services[service]


def pending_books(
    library: Library, collection: CollectionEntry, loaded: Loaded, languages: Collection[str]
) -> list[str]:
    """Those that are not yet indexed, and may be in one of the languages."""
    indexed = {book.id for book in loaded.contents.books}
    books = (book for book in library.as_student().books(collection.id) if book.id not in indexed)
    return [book.id for book in books if not languages or book.language in (None, *languages)]


async def _contents(library: Library, collection: CollectionEntry) -> Contents:
    books = library.books(collection.id)
    published = [book.analysis_id for book in books if book.analysis_id]
    [(ids, names, memory_id)] = await library.service.search_reader.rows(_STORED, collection.id, published, VERSION)
    models = dict(zip(ids or [], names or [], strict=True))
    indexed = tuple(book for book in books if book.analysis_id in models)
    return Contents(indexed, collection.glossary_id, memory_id, frozenset(models.values()))


def _size(loaded: Loaded) -> int:
    return min(_SECTIONS_PER_COLLECTION + sum(book.section_count for book in loaded.contents.books), _HELD_SECTIONS)
