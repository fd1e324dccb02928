"""From a flat list of headings to a tree of sections."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from crossbook.books.limits import MAX_DEPTH
from crossbook.books.types import Section

_CHAPTER_WORDS = (
    "chapter|section|appendix|lesson|unit|kapitel|abschnitt|anhang|lektion|chapitre|annexe|leçon|capítulo|sección"
    "|apéndice|apêndice|anexo|tema|capitolo|appendice|hoofdstuk|bijlage|rozdział|kapitola|глава|§"
)
_NUMBERED = re.compile(
    rf"(?:(?i:{_CHAPTER_WORDS})\s*(?P<named>(?:\d{{1,3}}|[IVX]+|[A-Z])(?:\.\d{{1,3}})*)"
    r"|(?P<bare>\d{1,3}(?:\.\d{1,3})*|(?:[A-Z]|[IVX]+)(?:\.\d{1,3})+))"
    r"(?:\s*[.:)]\s+|\s+[-–—]\s+|\s+)(?P<title>\S.*)",
    re.DOTALL,
)


@dataclass(frozen=True, slots=True)
class Heading:
    level: int
    """Smaller is higher. Levels may start anywhere and skip steps."""
    section: Section
    """Without children. Its id is the author's anchor, or empty."""
    number: str = ""
    """As printed, such as `3.2` or `A.1`."""


def split_number(heading: str) -> tuple[str, str]:
    """The printed number and the title of `3.2 Variance` or `Chapter 3: Spread`. The number may be empty."""
    match = _NUMBERED.fullmatch(heading.strip())
    return (match["named"] or match["bare"], match["title"]) if match else ("", heading.strip())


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
