"""Finding one's way in a book: its table of contents, and the sections around the open one."""

import re
from dataclasses import dataclass, field

from app.db.outlines import Card
from app.library import Library, Place

_NUMBER = re.compile(r"(?:\d{1,3}|[A-Z]|[IVX]{2,5})(?:\.\d{1,3})*")
_NEARBY = 150
"""The most siblings listed on either side of the open section."""


@dataclass(frozen=True, slots=True)
class Entry:
    card: Card
    below: list["Entry"] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Surroundings:
    contents: list[Entry]
    """Unfolded along the way to the section."""
    above: list[Card]
    previous: Card | None
    next: Card | None


def printed_numbers(cards: list[Card]) -> set[str]:
    """The ids to print before their titles. Where many ids are authors' anchors, the others would look stray."""
    numbers = {card.id for card in cards if _NUMBER.fullmatch(card.id) and not card.title[:1].isdecimal()}
    anchors = sum(card.id not in numbers and not card.id.startswith("at-") for card in cards)
    return numbers if anchors < 0.15 * len(cards) else set()


def tree_of(cards: list[Card]) -> list[Entry]:
    roots: list[Entry] = []
    placed: dict[int | None, list[Entry]] = {None: roots}
    for card in cards:
        if card.parent in placed:
            placed[card.parent].append(entry := Entry(card))
            placed[card.position] = entry.below
    return roots


def surroundings_of(library: Library, place: Place, last_shown: Card) -> Surroundings:
    here = place.card
    cards = [card for card in place.outline.cards if library.shows(place.book, card)]
    way = [card for card in cards if card.position <= here.position < card.end]
    listed = [card for card in cards if card.parent == here.position][:_NEARBY]
    for step in way:
        siblings = [card for card in cards if card.parent == step.parent]
        rank = sum(card.position < step.position for card in siblings)
        listed += siblings[max(0, rank - _NEARBY) : rank + _NEARBY]
    listed.sort(key=lambda card: card.position)
    earlier = [card for card in listed if card.position < here.position]
    following = next((card for card in cards if card.position > last_shown.position), None)
    return Surroundings(tree_of(listed), way[:-1], earlier[-1] if earlier else None, following)
