"""Which parts of which pages are a section's own: from its heading down to the next heading."""

import math
from collections.abc import Mapping

from app.db.outlines import Card
from app.reader.pdf.types import Cutting, Sheet
from crossbook.books.types import Stray

_RUNNING_HEAD = 0.045
"""With less of its rows inked, a page holds only a running head and a page number."""


def own_pages(cards: list[Card], card: Card) -> range:
    """Up to the next heading's page, since the text may end before the figures do."""
    if card.pages is None:
        return range(0)
    return range(card.pages[0], _end(cards, card)[0] + 1)


class Cutter:
    """For a book's sections, the sheets of the pages in question, and the sections that must not be seen."""

    def __init__(
        self, cards: list[Card], sheets: Mapping[int, Sheet], withheld: list[Card], strays: list[Stray]
    ) -> None:
        self._cards = cards
        self._sheets = sheets
        positions = {card.position for card in withheld}
        self._blanks = [
            stray
            for stray in strays
            if stray.page in sheets and not stray.seems_in_place
            if not stray.owners or positions.intersection(stray.owners)
        ]
        self._indivisible = {
            card.pages[0]
            for card in cards
            if card.pages and card.pages[0] in sheets
            if any(top < (card.top or 0) < bottom for top, bottom in sheets[card.pages[0]].tangles)
        }
        self._withheld = [
            (page, *self._span(card, page)) for card in withheld for page in own_pages(cards, card) if page in sheets
        ]

    def cut(self, card: Card) -> list[Cutting] | None:
        """None if the section's pages cannot be shown without some of a withheld one, or are blank."""
        assert card.pages
        cuttings = []
        for page in own_pages(self._cards, card):
            sheet = self._sheets[page]
            top, bottom = self._span(card, page)
            blanks = tuple(s for s in self._blanks if s.page == page and s.top < bottom and top < s.bottom)
            ink = _ink_without(sheet, blanks)
            rows = len(ink)
            start, stop = math.ceil(top * rows), int(bottom * rows)
            inked = ink.count(1, start, stop)
            past_its_text = page > card.pages[1]
            if not inked or (past_its_text and (page in self._indivisible or inked < _RUNNING_HEAD * rows)):
                continue
            if any(page == on and max(top, upper) < min(bottom, lower) for on, upper, lower in self._withheld):
                return None
            top = max(top, (ink.find(1, start, stop) - 2) / rows)
            bottom = min(bottom, (ink.rfind(1, start, stop) + 3) / rows)
            cuttings.append(Cutting(page, sheet.left, top, sheet.right, bottom, sheet.aspect, blanks))
        return cuttings or None

    def _span(self, card: Card, page: int) -> tuple[float, float]:
        assert card.pages
        if page in self._indivisible:
            return 0.0, 1.0
        last_page, end = _end(self._cards, card)
        return (card.top or 0.0) if page == card.pages[0] else 0.0, end if page == last_page else 1.0


def _ink_without(sheet: Sheet, blanks: tuple[Stray, ...]) -> bytearray:
    ink = bytearray(sheet.inked)
    for blank in blanks:
        if blank.left <= sheet.left and blank.right >= sheet.right:
            rows = slice(max(0, int(blank.top * len(ink))), math.ceil(blank.bottom * len(ink)))
            ink[rows] = bytes(len(ink[rows]))
    return ink


def _end(cards: list[Card], card: Card) -> tuple[int, float]:
    assert card.pages
    following = cards[card.position + 1] if card.position + 1 < len(cards) else None
    if following is None or following.pages is None:
        return card.pages[1], 1.0
    return following.pages[0], following.top or 0.0
