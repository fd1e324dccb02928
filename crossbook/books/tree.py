"""From a flat list of headings to a tree of sections."""

from collections.abc import Iterable
from dataclasses import dataclass

from crossbook.books.limits import MAX_DEPTH
from crossbook.books.types import Section


@dataclass(frozen=True, slots=True)
class Heading:
    level: int
    """Smaller is higher. Levels may start anywhere and skip steps."""
    section: Section
    """Without children. Its id is the author's anchor, or empty."""
    number: str = ""
    """As printed, such as `3.2` or `A.1`."""


def build_tree(headings: Iterable[Heading]) -> list[Section]:
    """Put each section under the nearest higher one before it. A section with no anchor gets its number as its id."""
    chapters: list[Section] = []
    above: list[Heading] = []
    for heading in headings:
        while above and (above[-1].level >= heading.level or len(above) >= MAX_DEPTH):
            above.pop()
        heading.section.id = heading.section.id or heading.number
        (above[-1].section.sections if above else chapters).append(heading.section)
        above.append(heading)
    return chapters
