"""Headings that an author set apart by hand, without a heading style."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from lxml import etree

from crossbook.books.markup.pages import LONGEST_HEADING
from crossbook.books.markup.typed_headings import SENTENCE_OR_PAGE_END

Element = etree._Element

_LEVELS = 6


class Look(NamedTuple):
    size: int
    """In half points, as Word counts."""
    bold: bool
    list_depth: int | None


@dataclass(frozen=True, slots=True)
class Paragraph:
    element: Element
    text: str
    look: Look
    level: int | None
    """From 1, by a heading style or else by its outline level."""
    styled: bool
    """Whether pandoc knows from its style what it is."""
    in_table: bool


def unmarked_headings(paragraphs: list[Paragraph]) -> list[tuple[Paragraph, int]]:
    """The headings that pandoc would miss, with their levels. Looks count only where nothing else divides the text."""
    headings = [(p, p.level) for p in paragraphs if p.level and not p.styled and len(p.text) <= LONGEST_HEADING]
    if len(headings) + sum(p.styled and p.level is not None for p in paragraphs) <= 1:
        headings = _headings_by_look(paragraphs)
    return [(paragraph, min(level, _LEVELS)) for paragraph, level in headings]


def _headings_by_look(paragraphs: list[Paragraph]) -> list[tuple[Paragraph, int]]:
    """Each look that sets short lines apart is a level: larger before smaller, bold before plain."""
    sizes: Counter[int] = Counter()
    for paragraph in paragraphs:
        sizes[paragraph.look.size] += len(paragraph.text)
    usual = max(sizes, key=sizes.__getitem__, default=0)
    places: dict[Look, list[int]] = defaultdict(list)
    for place, p in enumerate(paragraphs):
        stands_out = p.look.size >= usual + 4 or (p.look.bold and p.look.size >= usual)
        is_title = len(p.text) <= LONGEST_HEADING and not SENTENCE_OR_PAGE_END.search(p.text)
        if stands_out and is_title and not p.styled and not p.in_table:
            places[p.look].append(place)

    def divides_text(found: list[int]) -> bool:
        """Labels such as "Example" repeat, and the lines of a title page or a list stand close together."""
        between = sum(len(p.text) for p in paragraphs[found[0] : found[-1]] if not p.look.bold and p.look.size <= usual)
        varied = len({paragraphs[place].text for place in found}) > len(found) / 2
        return varied and between > min(sizes.total() / 10, 2000)

    looks = [look for look, found in places.items() if divides_text(found)]
    # Bold alone shows in pandoc's output, where typed numbers are weighed against it.
    if all(look.size == usual and look.list_depth is None for look in looks):
        return []
    looks.sort(key=lambda look: (-look.size, not look.bold, look.list_depth is None, look.list_depth))
    return [(paragraphs[place], level) for level, look in enumerate(looks, 1) for place in places[look]]
