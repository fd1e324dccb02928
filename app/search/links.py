"""The stored links, as search reads them: those of a few sections at a time."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

from app.db.catalog import BookEntry
from app.db.links import Lookup, read_links
from app.db.packing import CONFIDENCE_STEPS, STRONG, unpack
from app.service import Service
from crossbook.search.feedback import LEAST_CONFIDENCE, LinksOf
from crossbook.search.shelf import Place

_LOWEST_SCORE = round(LEAST_CONFIDENCE * CONFIDENCE_STEPS)
_MOST_BOOKS = 5
"""For a section and a language: those with the best links. It bounds the cost in a large collection."""


def links_reader(service: Service, books: Sequence[BookEntry]) -> LinksOf:
    """Is made in the event loop, and called from the threads of search."""
    loop = asyncio.get_running_loop()
    analyses: dict[str, int] = {}
    targets = defaultdict(list)
    for book in books:
        assert book.analysis_id and book.language
        analyses[book.id] = book.analysis_id
        targets[book.language].append(book.analysis_id)
    ids = {analysis: book for book, analysis in analyses.items()}

    def links_of(places: list[Place]) -> Iterator[tuple[Place, Place, float]]:
        asked = list(product(places, targets))
        lookups = [
            Lookup(analyses[book], position, language, _LOWEST_SCORE, targets[language], _MOST_BOOKS)
            for (book, position), language in asked
        ]
        found = asyncio.run_coroutine_threadsafe(read_links(service.search_reader, lookups), loop).result()
        for (source, _), rows in zip(asked, found, strict=True):
            for target, packed in rows:
                for record in unpack(packed, _LOWEST_SCORE):
                    yield source, (ids[target], record[1]), record[0] % STRONG / CONFIDENCE_STEPS

    return links_of
