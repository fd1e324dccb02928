"""A section with the visible sections below it, ready to print."""

import asyncio
import re
from dataclasses import dataclass

from cachetools import LRUCache
from markupsafe import Markup, escape
from sqlalchemy import func, select

from app.books.strays import loose_texts
from app.db.outlines import Card
from app.db.tables import EditionRow, SectionRow
from app.library import Library, Place
from app.pages.visitor import Visit
from app.reader.contents import printed_numbers
from app.reader.pdf.pictures import cuttings_of
from app.reader.pdf.types import Cutting
from crossbook.books.display import section_html
from crossbook.books.limits import MEGABYTE
from crossbook.books.types import IMAGE_PREFIX, Section

MAX_SECTIONS = 60
MAX_TEXT_BYTES = 40_000
MAX_PAGES = 20
"""Past any of these a pane links to the rest. It always has the whole of the section's own text."""

_IMAGE = re.compile(rf'<img( alt="[^"]*")? src="{IMAGE_PREFIX}([\w.-]+)"( alt="[^"]*")?')
_html: LRUCache[tuple[int | None, int, str | None], str] = LRUCache(
    16 * MEGABYTE, lambda html: min(len(html) + 200, MEGABYTE)
)
"""By edition, position and loose text, which depends on what the reader may see."""


@dataclass(frozen=True, slots=True)
class Part:
    """One section's own content."""

    card: Card
    html: Markup
    cuttings: list[Cutting] | None
    """None unless it is shown as the pages of its PDF. Empty if an earlier part already shows them."""


@dataclass(frozen=True, slots=True)
class Content:
    place: Place
    parts: list[Part]
    rest: list[Card]
    """The topmost sections that did not fit."""
    page_labels: list[str]
    numbers: set[str]

    @property
    def has_cuttings(self) -> bool:
        return any(part.cuttings for part in self.parts)

    def page_label(self, page: int) -> str:
        """The number printed on it."""
        return (self.page_labels[page - 1] if page <= len(self.page_labels) else "") or str(page)


async def content_of(visit: Visit, place: Place, *, as_text: bool) -> Content:
    library, book, top = visit.library, place.book, place.card
    below = [card for card in place.outline.cards[top.position : top.end] if library.shows(book, card)]
    html, page_labels = await _fitting_html(library, place, below[:MAX_SECTIONS])
    shown = below[: len(html)]
    cuttings = {} if as_text else await cuttings_of(library, place, shown)
    parts = [
        Part(card, _with_addresses(visit, book.id, card, own), cuttings.get(card.position))
        for card, own in zip(shown, html, strict=True)
    ]
    rest = [card for card in below[len(shown) :] if (card.parent or 0) <= shown[-1].position]
    return Content(place, parts, rest, page_labels, printed_numbers(place.outline.cards))


async def _fitting_html(library: Library, place: Place, cards: list[Card]) -> tuple[list[str], list[str]]:
    """Of as many of the cards as fit in a pane, and the book's page labels."""
    edition = place.book.edition_id
    of_edition = SectionRow.edition_id == edition
    loose = await loose_texts(library, place.book)
    keys = {card.position: (edition, card.position, loose.by_position.get(card.position)) for card in cards}
    async with library.service.sessions.begin() as db:
        wanted = SectionRow.position.in_([card.position for card in cards])
        sizes = select(func.octet_length(SectionRow.text)).where(of_edition, wanted).order_by(SectionRow.position)
        positions = _fitting(cards, list(await db.scalars(sizes)))
        html = {position: _html[keys[position]] for position in positions if keys[position] in _html}
        sections = {}
        if missing := set(positions) - html.keys():
            rows = select(SectionRow.position, SectionRow.text, SectionRow.html)
            for position, text, marked in await db.execute(rows.where(of_edition, SectionRow.position.in_(missing))):
                sections[position] = Section(text=loose.after(text, position), html=marked)
        labels = await db.scalar(select(EditionRow.page_labels).filter_by(id=edition)) if place.card.pages else None
    if sections:
        made = await asyncio.to_thread(list, map(section_html, sections.values()))
        for position, own in zip(sections, made, strict=True):
            html[position] = _html[keys[position]] = own
    return [html[position] for position in positions], labels or []


def _fitting(cards: list[Card], sizes: list[int]) -> list[int]:
    positions, total = [], 0
    for card, size in zip(cards, sizes, strict=True):
        pages = card.pages[0] - cards[0].pages[0] if card.pages and cards[0].pages else 0
        # A chapter that is only a heading still shows its first section.
        if total and (total + size > MAX_TEXT_BYTES or pages >= MAX_PAGES):
            break
        positions.append(card.position)
        total += size
    return positions


def _with_addresses(visit: Visit, book_id: str, card: Card, html: str) -> Markup:
    """Sanitised HTML has `<` only where a tag starts, so patterns find the tags."""

    def image(tag: re.Match[str]) -> str:
        address = escape(visit.url("read", book_id, card.id, "images", tag[2], lang=None, ui=None))
        description = tag[1] or tag[3] or f' alt="{escape(visit.t("reader.figure"))}"'
        return f'<img loading="lazy" src="{address}"{description}'

    # Other sites mostly refuse to be shown in a platform's frame.
    return Markup(_IMAGE.sub(image, html).replace('<a href="http', '<a target="_blank" href="http'))
