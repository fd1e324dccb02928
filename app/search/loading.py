"""Stored indexes into a `Searcher`."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from sqlalchemy import select

from app.db.catalog import BookEntry
from app.db.search import ExamplesRow, SearchIndexRow
from app.db.tables import GlossaryRow
from app.search.links import links_reader
from app.search.pool import SearchPool
from app.service import Service
from crossbook.encoder.model import NO_MODEL
from crossbook.glossaries.types import Glossary
from crossbook.linking.default import storage
from crossbook.search.index import BookIndex
from crossbook.search.query import QueryEncoder
from crossbook.search.searcher import Searcher
from crossbook.search.shelf import Shelf, Volume
from crossbook.translation.memory import Examples
from crossbook.translation.termbase import Termbase


@dataclass(frozen=True, slots=True)
class Contents:
    """All that a searcher depends on."""

    books: tuple[BookEntry, ...]
    """Those that are indexed, each with its hidden sections."""
    glossary_id: int | None
    memory_id: int | None
    model: str
    """`none` if the worker's is not this process's: their vectors could not be compared."""

    def by_language(self) -> list[tuple[BookEntry, ...]]:
        books = defaultdict(list)
        for book in self.books:
            books[book.language].append(book)
        return list(map(tuple, books.values()))


@dataclass(frozen=True, slots=True)
class Loaded:
    contents: Contents
    searcher: Searcher


async def load(service: Service, pool: SearchPool, contents: Contents, earlier: Loaded | None) -> Loaded:
    """Of an `earlier` searcher, the glossary and the languages that have not changed are kept."""
    if earlier and (earlier.contents.glossary_id, earlier.contents.model) != (contents.glossary_id, contents.model):
        earlier = None
    async with service.sessions() as db:
        glossary = None if earlier else await db.scalar(select(GlossaryRow.content).filter_by(id=contents.glossary_id))
        memory = (await db.scalars(select(ExamplesRow.data).filter_by(memory_id=contents.memory_id))).all()
    termbase = earlier.searcher.termbase if earlier else await pool.load(partial(_termbase, glossary))
    kept = dict(zip(earlier.contents.by_language(), earlier.searcher.shelves, strict=True)) if earlier else {}
    shelves = [
        kept.get(books) or await _shelf(service, pool, books, termbase, contents.model)
        for books in contents.by_language()
    ]

    links_of = links_reader(service, contents.books)

    def searcher() -> Searcher:
        examples = [storage.unpack(Examples, data) for data in memory]
        return Searcher(shelves, termbase, examples, _encoder(contents.model), links_of)

    return Loaded(contents, await pool.load(searcher))


def _termbase(glossary: str | None) -> Termbase:
    return Termbase(Glossary.model_validate_json(glossary) if glossary else None)


@cache
def _encoder(model: str) -> QueryEncoder | None:
    from crossbook.encoder.loading import load_encoder  # Heavy, and an API that nobody searches needs none of it.

    encoder = load_encoder(model)
    return QueryEncoder(encoder) if encoder else None


async def _shelf(
    service: Service, pool: SearchPool, books: Sequence[BookEntry], termbase: Termbase, model: str
) -> Shelf:
    volumes = []
    for book in books:
        visible = np.array([not card.hidden for card in (await service.outlines.of(book)).cards])
        async with service.sessions() as db:
            data = (await db.scalars(select(SearchIndexRow.data).filter_by(analysis_id=book.analysis_id))).one()
        index = await pool.load(partial(storage.unpack, BookIndex, data))
        volumes.append(Volume(book.id, index.without_model() if model == NO_MODEL else index, visible))
    return await pool.load(partial(Shelf, volumes[0].index.language, volumes, termbase))
