"""The stored links, as search reads them: those of a few sections at a time."""

import asyncio
from collections.abc import Iterator, Sequence

from sqlalchemy import Row, func, select, tuple_

from app.db.catalog import BookEntry
from app.db.packing import CONFIDENCE_STEPS, STRONG, unpack
from app.db.tables import LinkRow
from app.service import Service
from crossbook.search.feedback import LEAST_CONFIDENCE, LinksOf
from crossbook.search.shelf import Place

_LOWEST_SCORE = round(LEAST_CONFIDENCE * CONFIDENCE_STEPS)
_MOST_BOOKS = 5
"""For a section and a language: those with the best links. It bounds the cost in a large collection."""


def links_reader(service: Service, books: Sequence[BookEntry]) -> LinksOf:
    """Is made in the event loop, and called from the threads of search."""
    loop = asyncio.get_running_loop()
    analyses = {book.id: book.analysis_id for book in books}
    ids = {book.analysis_id: book.id for book in books}

    async def read(places: list[Place]) -> Sequence[Row[int, int, int, bytes]]:
        key = LinkRow.source, LinkRow.position
        best_first = LinkRow.best.desc(), LinkRow.target
        order = func.row_number().over(partition_by=(*key, LinkRow.language), order_by=best_first).label("place")
        rows = select(*key, LinkRow.target, LinkRow.packed, order).where(
            tuple_(*key).in_([(analyses[book], position) for book, position in places]),
            LinkRow.target.in_(ids),
            LinkRow.best >= _LOWEST_SCORE,
        )
        found = rows.subquery().c
        links = select(found.source, found.position, found.target, found.packed).where(found.place <= _MOST_BOOKS)
        async with service.sessions() as db:
            return (await db.execute(links)).all()

    def links_of(places: list[Place]) -> Iterator[tuple[Place, Place, float]]:
        for source, position, target, packed in asyncio.run_coroutine_threadsafe(read(places), loop).result():
            for record in unpack(packed, _LOWEST_SCORE):
                yield (ids[source], position), (ids[target], record[1]), record[0] % STRONG / CONFIDENCE_STEPS

    return links_of
