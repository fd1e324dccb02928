"""Which parts of which pages are a section's own: from its heading down to the next heading."""

import math
from collections.abc import Mapping

from app.db.outlines import Card
from app.reader.pdf.types import Cutting, Sheet

_RUNNING_HEAD = 0.045
"""With less of its rows inked, a page holds only a running head and a page number."""


def own_pages(cards: list[Card], card: Card) -> range:
    """Up to the next heading's page, since the text may end before the figures do."""
    if card.pages is None:
        return range(0)
    return range(card.pages[0], _end(cards, card)[0] + 1)


def cut(cards: list[Card], card: Card, sheets: Mapping[int, Sheet], withheld: list[Card]) -> list[Cutting] | None:
    """None if the section's pages cannot be shown without showing some of a withheld one."""
    assert card.pages
    cuttings = []
    for page in own_pages(cards, card):
        sheet = sheets[page]
        top, bottom = _span(cards, card, page, sheet)
        rows = len(sheet.inked)
        start, stop = math.ceil(top * rows), int(bottom * rows)
        inked = sheet.inked.count(1, start, stop)
        if page > card.pages[1] and (not sheet.divisible or inked < _RUNNING_HEAD * rows):
            continue
        if not inked:
            continue
        for other in withheld:
            if page in own_pages(cards, other):
                other_top, other_bottom = _span(cards, other, page, sheet)
                if max(top, other_top) < min(bottom, other_bottom):
                    return None
        top = max(top, (sheet.inked.find(1, start, stop) - 2) / rows)
        bottom = min(bottom, (sheet.inked.rfind(1, start, stop) + 3) / rows)
        cuttings.append(Cutting(page, sheet.left, top, sheet.right, bottom, sheet.aspect))
    return cuttings


def _end(cards: list[Card], card: Card) -> tuple[int, float]:
    assert card.pages
    following = cards[card.position + 1] if card.position + 1 < len(cards) else None
    if following is None or following.pages is None:
        return card.pages[1], 1.0
    return following.pages[0], following.top or 0.0


def _span(cards: list[Card], card: Card, page: int, sheet: Sheet) -> tuple[float, float]:
    assert card.pages
    if not sheet.divisible:
        return 0.0, 1.0
    last_page, end = _end(cards, card)
    return (card.top or 0.0) if page == card.pages[0] else 0.0, end if page == last_page else 1.0
