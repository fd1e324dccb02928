"""Underlines a handful of terms on each screen of a reader's pane."""

import asyncio
from dataclasses import dataclass, replace

from markupsafe import Markup

from app.pages.visitor import Visit
from app.reader.content import Content, Part
from app.terms.finding import FoundTerm, SectionTerms, find_terms
from app.terms.markup import Page, Span

TERMS_PER_SCREEN = 5
SCREEN_CHARACTERS = 2000
MOST_LISTED = 8

_NO_TERMS = SectionTerms("", [])
_OPENING_TAG = Markup('<a class="term" href="{}" aria-describedby="term-{}">')


@dataclass(frozen=True, slots=True)
class PaneTerms:
    """What terms/pane.html needs."""

    underlined: list[FoundTerm]
    listed: list[FoundTerm]
    """Those of the sections that are shown as pictures of pages, where nothing can be underlined."""


async def with_terms(visit: Visit, content: Content) -> tuple[Content, PaneTerms]:
    """Each term is linked once in a pane."""
    if visit.language is None:
        return content, PaneTerms([], [])
    cards = [part.card for part in content.parts]
    found = (await find_terms(visit.library, content.place.book, cards, visit.language)).sections
    parts, underlined = await asyncio.to_thread(_underline, visit, content.parts, found)
    pictured = [found.get(part.card.position, _NO_TERMS) for part in content.parts if part.cuttings is not None]
    best: dict[int, FoundTerm] = {}
    for term in sorted((term for own in pictured for term in own.terms), key=lambda term: -term.confidence):
        best.setdefault(term.term, term)
    return replace(content, parts=parts), PaneTerms(underlined, list(best.values())[:MOST_LISTED])


def _underline(visit: Visit, parts: list[Part], found: dict[int, SectionTerms]) -> tuple[list[Part], list[FoundTerm]]:
    marked: list[Part] = []
    underlined: dict[int, FoundTerm] = {}
    places: list[int] = []  # Of the underlined terms, in characters from the start of the current part.
    for part in parts:
        own, page = found.get(part.card.position, _NO_TERMS), Page(part.html)
        tags: dict[Span, str] = {}
        for term in own.terms if part.cuttings is None else []:
            span = None if term.term in underlined else page.find(own.text, term.start, term.end)
            if span and _has_room(span, places) and all(span.end <= at.start or at.end <= span.start for at in tags):
                tags[span] = _OPENING_TAG.format(visit.url("read", term.book.id, term.card.id), term.term)
                underlined[term.term] = term
                places.append(span.start)
        marked.append(replace(part, html=Markup(page.wrapped(tags, "</a>"))) if tags else part)
        places = [place - len(page.text) for place in places]
    return marked, list(underlined.values())


def _has_room(span: Span, places: list[int]) -> bool:
    return sum(abs(place - span.start) < SCREEN_CHARACTERS for place in places) < TERMS_PER_SCREEN
