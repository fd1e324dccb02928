"""Every link of a collection, one pair of books at a time, so that memory does not grow with the library."""

import asyncio
import codecs
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass, replace
from typing import Literal

import orjson
from fastapi import HTTPException
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from app.corrections.pairs import into_book
from app.coverage.counterparts import published_books
from app.db.catalog import BookEntry
from app.exports.downloads import attachment
from app.fields import Language
from app.library import Library, Place
from app.links.finding import Found, find_links
from crossbook.tables import write_csv

MEDIA_TYPES = {"csv": "text/csv", "jsonl": "application/jsonl"}

_SECTIONS_AT_ONCE = 50
"""Few, because students' requests share the connection and the event loop."""
_COLUMNS = (
    *("book", "section", "title", "target", "target_section", "target_title", "language"),
    *("rank", "confidence", "weak", "correction", "shared_terms"),
)


class LinksExport(BaseModel):
    format: Literal["csv", "jsonl"] = "csv"
    book: str | None = Field(None, description="Only links from this book.")
    lang: Language | None = Field(None, description="Only links into books in this language.")
    all: bool = Field(False, description="The plain ranking, with weak links and those that overlap a better one.")
    preview: bool = Field(False, description="With drafts and hidden sections.")


@dataclass(frozen=True, slots=True)
class _Ranking:
    source: Place
    target: BookEntry
    links: list[Found]


def export_links(library: Library, collection_id: str, export: LinksExport) -> StreamingResponse:
    library = library if export.preview else library.as_student()
    books = published_books(library, collection_id)
    only = None if export.book is None else library.book(export.book)
    if only and only.collection_id != collection_id:
        raise HTTPException(404, f"{only.id} is not in {collection_id}. Export it from {only.collection_id}.")
    sources = [book.id for book in books if only in (None, book)]
    targets = [book.id for book in books if export.lang in (None, book.language)]

    async def chunks() -> AsyncIterator[bytes]:
        if export.format == "csv":
            yield write_csv([_COLUMNS])
        for source in sources:
            for target in targets:
                async for rankings in _pair(library, collection_id, source, target, export):
                    yield _csv(rankings) if export.format == "csv" else b"".join(map(_line, rankings))

    headers = attachment(f"{collection_id}-links.{export.format}")
    return StreamingResponse(chunks(), media_type=MEDIA_TYPES[export.format], headers=headers)


async def _pair(
    library: Library, collection_id: str, source_id: str, target_id: str, export: LinksExport
) -> AsyncIterator[list[_Ranking]]:
    # A download can outlast the links that it began with, so each pair is read from the present catalog, and whole
    # before a slow client gets any of it.
    library = replace(library, catalog=await library.service.catalog.current())
    books = {book.id: book for book in library.catalog.books_of(collection_id) if book.analysis_id}
    source, target = books.get(source_id), books.get(target_id)
    if source is None or target is None or source is target or not (library.sees(source) and library.sees(target)):
        return
    query = into_book(target, all=export.all, preview=export.preview)
    places = await library.contents(source)
    batches = []
    for start in range(0, len(places), _SECTIONS_AT_ONCE):
        batch = places[start : start + _SECTIONS_AT_ONCE]
        answers = await asyncio.gather(*(find_links(library, place, query) for place in batch))
        batches.append([_Ranking(place, target, answer.links) for place, answer in zip(batch, answers, strict=True)])
    for rankings in batches:
        yield rankings
        await asyncio.sleep(0)


def _csv(rankings: list[_Ranking]) -> bytes:
    return write_csv(row for ranking in rankings for row in _rows(ranking)).removeprefix(codecs.BOM_UTF8)


def _rows(ranking: _Ranking) -> Iterator[tuple[str | float | None, ...]]:
    source, target = ranking.source, ranking.target
    for rank, link in enumerate(ranking.links, 1):
        ends = (source.book.id, source.card.id, source.card.title, target.id, link.card.id, link.card.title)
        terms = " | ".join(f"{term['source']} = {term['target']}" for term in link.shared_terms)
        yield (*ends, target.language, rank, link.confidence, str(link.weak).lower(), link.correction, terms)


def _line(ranking: _Ranking) -> bytes:
    """What `crossbook link` writes, and `correction`."""
    links = [
        {
            "section": link.card.id,
            "title": link.card.title,
            "confidence": link.confidence,
            "weak": link.weak,
            "shared_terms": link.shared_terms,
            "correction": link.correction,
        }
        for link in ranking.links
    ]
    book, card = ranking.source.book, ranking.source.card
    line = {"book": book.id, "section": card.id, "title": card.title, "target": ranking.target.id, "links": links}
    return orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE)
