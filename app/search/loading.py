"""Stored indexes into a `Searcher`."""

import logging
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
from crossbook.books.strays import LooseTexts
from crossbook.glossaries.types import Glossary
from crossbook.linking.default import storage
from crossbook.search.index import BookIndex
from crossbook.search.query import QueryEncoder
from crossbook.search.searcher import Searcher
from crossbook.search.shelf import Shelf, Volume
from crossbook.translation.memory import Examples
from crossbook.translation.termbase import Termbase

_logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Contents:
    """All that a searcher depends on."""

    books: tuple[BookEntry, ...]
    """Those that are indexed, each with its hidden sections."""
    glossary_id: int | None
    memory_id: int | None
    models: frozenset[str]
    """The fingerprints of those that indexed the books."""

    def by_language(self) -> list[tuple[BookEntry, ...]]:
        books = defaultdict(list)
        for book in self.books:
            books[book.language].append(book)
        return list(map(tuple, books.values()))


@dataclass(frozen=True, slots=True)
class Loaded:
    contents: Contents
    searcher: Searcher
    model_differs: bool
    """From this process's. Their vectors cannot be compared, so only words are matched."""


async def load(service: Service, pool: SearchPool, contents: Contents, earlier: Loaded | None) -> Loaded:
    """Of an `earlier` searcher, the glossary and the languages that have not changed are kept."""
    if earlier and (earlier.contents.glossary_id, earlier.contents.models) != (contents.glossary_id, contents.models):
        earlier = None
    encoder, model_differs = await pool.load(partial(_encoder_for, contents.models, service.settings.model))
    async with service.sessions() as db:
        glossary = None if earlier else await db.scalar(select(GlossaryRow.content).filter_by(id=contents.glossary_id))
        memory = (await db.scalars(select(ExamplesRow.data).filter_by(memory_id=contents.memory_id))).all()
    termbase = earlier.searcher.termbase if earlier else await pool.load(partial(_termbase, glossary))
    kept = dict(zip(earlier.contents.by_language(), earlier.searcher.shelves, strict=True)) if earlier else {}
    shelves = [
        kept.get(books) or await _shelf(service, pool, books, termbase, encoder is not None)
        for books in contents.by_language()
    ]

    links_of = links_reader(service, contents.books)

    def searcher() -> Searcher:
        examples = [storage.unpack(Examples, data) for data in memory]
        return Searcher(shelves, termbase, examples, encoder, links_of)

    return Loaded(contents, await pool.load(searcher), model_differs)


def _termbase(glossary: str | None) -> Termbase:
    return Termbase(Glossary.model_validate_json(glossary) if glossary else None)


def _encoder_for(indexed_by: frozenset[str], model: str) -> tuple[QueryEncoder | None, bool]:
    """And whether the books have another model. One model may go by several names: its folder's and the hub's."""
    from crossbook.encoder.loading import model_fingerprint  # Heavy, and an API that nobody searches needs none of it.

    if not indexed_by:
        return None, False
    if indexed_by == {model_fingerprint(model)}:
        return _encoder(model), False
    _logger.warning(
        "Search matches words alone: books were indexed with another model than %s. "
        "Give the API and the worker the same CROSSBOOK_MODEL, or wait until the worker has indexed them again.",
        model,
    )
    return None, True


@cache
def _encoder(model: str) -> QueryEncoder | None:
    from crossbook.encoder.loading import load_encoder

    encoder = load_encoder(model)
    return QueryEncoder(encoder) if encoder else None


async def _shelf(
    service: Service, pool: SearchPool, books: Sequence[BookEntry], termbase: Termbase, with_model: bool
) -> Shelf:
    volumes = []
    for book in books:
        visible = np.array([not card.hidden for card in (await service.outlines.of(book)).cards])
        async with service.sessions() as db:
            data = (await db.scalars(select(SearchIndexRow.data).filter_by(analysis_id=book.analysis_id))).one()
        index = await pool.load(partial(storage.unpack, BookIndex, data))
        loose = LooseTexts(await service.strays.of(book), visible.__getitem__)
        index = await pool.load(partial(index.with_texts, loose.by_position))
        volumes.append(Volume(book.id, index if with_model else index.without_model(), visible))
    return await pool.load(partial(Shelf, volumes[0].index.language, volumes, termbase))
