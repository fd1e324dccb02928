"""The links that a page offers for a section, and the one that it shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from fastapi import Query
from pydantic import BaseModel

from app.corrections.pairs import into_book
from app.library import Library, Place
from app.links.finding import Found, find_links
from app.links.schemas import LinksQuery, Status
from app.pages.visitor import Visit
from app.reader.content import Content, content_of

_OFFERED = 5
_LEVELS = ((0.85, "very_likely"), (0.6, "likely"), (0.0, "possible"))


class Choice(BaseModel):
    """What the student has picked on the page."""

    book: str | None = None
    match: str | None = None
    weaker: bool = False
    text: bool = False
    """A PDF's extracted text in place of its pages."""
    voted: bool = False


Picked = Annotated[Choice, Query()]


@dataclass(frozen=True, slots=True)
class Offer:
    status: Status
    links: list[Found]
    weaker: list[Found]


@dataclass(frozen=True, slots=True)
class Pane:
    source: Place
    choice: Choice
    status: Status | None = None
    """None until the student has chosen a language."""
    links: Sequence[Found] = ()
    offers_weaker: bool = False
    link: Found | None = None
    """The one that is open."""
    content: Content | None = None


async def pane_of(visit: Visit, source: Place, choice: Choice, open_best: bool) -> Pane:
    if visit.language is None:
        return Pane(source, choice)
    library = visit.library
    offer = await offer_for(library, source, visit.language)
    links = offer.links + offer.weaker if choice.weaker else offer.links
    link = next((link for link in links if (link.book.id, link.card.id) == (choice.book, choice.match)), None)
    if link is None and not visit.in_one_section:
        stored = await stored_link(library, source, choice.book, choice.match)
        if stored and stored.book.language == visit.language:
            link, links = stored, [*links, stored]
    if link is None and open_best and links:
        link = links[0]
    content = None
    if link:
        content = await content_of(visit, await library.section(link.book, link.card.id), as_text=choice.text)
    return Pane(source, choice, offer.status, links, bool(offer.weaker) and not choice.weaker, link, content)


async def offer_for(library: Library, source: Place, language: str) -> Offer:
    """A teacher's library brings drafts and hidden sections, which the page marks."""
    answer = await find_links(library, source, LinksQuery(lang=language, limit=_OFFERED, preview=True))
    ranking = await find_links(library, source, LinksQuery(lang=language, limit=6 * _OFFERED, all=True, preview=True))
    weaker: list[Found] = []
    for link in ranking.links:
        if not any(better.book is link.book and better.card.overlaps(link.card) for better in answer.links + weaker):
            weaker.append(link)
    return Offer(answer.status, answer.links, weaker[:_OFFERED])


async def stored_link(library: Library, source: Place, book_id: str | None, section_id: str | None) -> Found | None:
    """Any link of the section, however far down: the desk and old bookmarks point to those too."""
    book = library.catalog.books.get(book_id or "")
    if book is None or book.language is None or not library.sees(book):
        return None
    query = into_book(book, all=True, preview=True)
    return next((link for link in (await find_links(library, source, query)).links if link.card.id == section_id), None)


def confidence_level(link: Found) -> str:
    if link.correction:
        return "chosen"
    return "weak" if link.weak else next(level for least, level in _LEVELS if link.confidence >= least)


def languages_of(visit: Visit, collection_id: str | None = None) -> list[str]:
    """Those that there are books in."""
    return sorted({book.language for book in visit.library.books(collection_id) if book.language})
