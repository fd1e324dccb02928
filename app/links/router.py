"""Answers are written as plain JSON, not through their response models, which would cost more than the lookup."""

import asyncio
from dataclasses import replace
from typing import Annotated, Any

import orjson
from fastapi import APIRouter, Query, Response

from app.access import Anyone
from app.db.tables import Role
from app.fields import BookId, SectionId
from app.library import Caller, Library, Place
from app.links.answers import question_of
from app.links.finding import Found, find_links
from app.links.schemas import BookLinks, BookLinksQuery, LinksQuery, SectionLinks
from app.paging import page_of

_JSON = "application/json"

router = APIRouter(prefix="/v1/books", tags=["Links"])


@router.get("/{book}/sections/{section}/links", response_model=SectionLinks)
async def get_section_links(
    book: BookId, section: SectionId, query: Annotated[LinksQuery, Query()], library: Anyone
) -> Response:
    """The sections of other books that explain this one in the student's language, best first."""
    source = library.book(book)
    if source.analysis_id is None:
        asked = {"book": source.id, "id": section, "title": ""}
        return _json({"status": "pending", "language": query.lang, "section": asked, "links": []})
    place = await library.section(source, section)
    if query.preview or query.book is not None:  # These depend on who asks.
        return _json(await _section_links(library, place, query))
    answers, question = library.service.answers, question_of(source.id, place.card.position, query)
    if (answer := answers.get(library.catalog, question)) is None:
        # Others will get this answer, so it is found with no more rights than any of them has.
        student = replace(library, caller=Caller(Role.READER, frozenset([source.collection_id])))
        answer = orjson.dumps(await _section_links(student, place, query))
        answers.keep(library.catalog, question, answer)
    return Response(answer, media_type=_JSON)


@router.get("/{book}/links", response_model=BookLinks)
async def get_book_links(book: BookId, query: Annotated[BookLinksQuery, Query()], library: Anyone) -> Response:
    """The same for every section of a book, in reading order."""
    source = library.book(book)
    start = -1 if query.after is None else (await library.section(source, query.after)).card.position
    places = (place for place in await library.contents(source) if place.card.position > start)
    page = page_of(places, query.page_size, lambda place: place.card.id)
    items = await asyncio.gather(*(_section_links(library, place, query) for place in page.items))
    return _json({"status": "ready" if source.analysis_id else "pending", "items": items, "next": page.next})


async def _section_links(library: Library, source: Place, query: LinksQuery) -> dict[str, Any]:
    answer = await find_links(library, source, query)
    return {
        "status": answer.status,
        "language": query.lang,
        "section": {"book": source.book.id, "id": source.card.id, "title": source.card.title},
        "links": [_link_json(link) for link in answer.links],
    }


def _link_json(link: Found) -> dict[str, Any]:
    """The fields of `schemas.Link`."""
    book, card = link.book, link.card
    return {
        "book": book.id,
        "book_title": book.title,
        "section": card.id,
        "title": card.title,
        "path": card.path,
        "confidence": link.confidence,
        "weak": link.weak,
        "excerpt": card.excerpt,
        "url": card.url or book.url,
        "pages": card.pages,
        "shared_terms": link.shared_terms,
        "translation": link.translation,
        "correction": link.correction,
    }


def _json(content: object) -> Response:
    return Response(orjson.dumps(content), media_type=_JSON)
