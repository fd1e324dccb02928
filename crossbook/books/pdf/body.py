"""The book's lines in reading order, and where a title stands among them."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz import fuzz

from crossbook.books.numbering import comparable, split_number
from crossbook.books.pdf.types import Heading, Line, Style

SURE = 95
"""The score of a prominent line with the very title."""
_MAX_HEADING_LINES = 4


class Printing(NamedTuple):
    score: float
    heading: Heading


def best(printings: Iterable[Printing], at_least: float = 0) -> Heading | None:
    found = max(printings, key=lambda printing: printing.score, default=None)
    return found.heading if found and found.score >= at_least else None


def main_style(lines: Iterable[Line]) -> Style:
    """The style of the prose: the commonest size, in its commonest font. Short lines, as of code, count for little."""
    weights = Counter[Style]()
    sizes = Counter[float]()
    for line in lines:
        weights[line.style] += min(len(line.text), 60) ** 2
    for style, weight in weights.items():
        sizes[style.size] += weight
    size = sizes.most_common(1)[0][0]
    return max((style for style in weights if style.size == size), key=weights.__getitem__)


@dataclass
class Body:
    lines: list[Line]
    style: Style

    @cached_property
    def _pages(self) -> list[int]:
        return [line.page for line in self.lines]

    @cached_property
    def leading(self) -> float:
        """The usual step from line to line, in font sizes."""
        size = self.style.size
        steps = Counter(
            round((below.baseline - above.baseline) / size, 2)
            for above, below in pairwise(self.lines)
            if above.size == below.size == size and len(above.text) > 30 and below.baseline > above.baseline
        )
        return min(steps.most_common(1)[0][0], 2.5) if steps else 1.2

    def on_page(self, page: int) -> range:
        return range(bisect_left(self._pages, page), bisect_left(self._pages, page + 1))

    def opens_page(self, heading: Heading) -> bool:
        return heading.start - self.on_page(heading.page).start <= 1

    def stands_out(self, line: Line) -> bool:
        """Whether it is set as a heading could be."""
        return self.is_large(line.style) or (line.bold and not self.style.bold and line.size > 0.88 * self.style.size)

    def is_large(self, style: Style) -> bool:
        return style.size > 1.07 * self.style.size

    def printings(self, title: str, positions: Iterable[int]) -> list[Printing]:
        """The places that could be the heading with this title. Plain lines count only if no prominent one is sure."""
        number, bare, _ = split_number(title)
        forms = {comparable(title), comparable(bare)} - {""}
        short = [position for position in positions if len(self.lines[position].text) <= 2 * len(title) + 24]
        found: list[Printing] = []
        for prominent in (True, False):
            if forms and not any(printing.score >= SURE for printing in found):
                for start in short:
                    if self.stands_out(self.lines[start]) == prominent:
                        found += self._printings_at(start, number, forms)
        return found

    def _printings_at(self, start: int, number: str, forms: set[str]) -> Iterator[Printing]:
        first = self.lines[start]
        prominent = self.stands_out(first)
        for end in range(start + 1, start + _MAX_HEADING_LINES + 1):
            text = "\n".join(line.text for line in self.lines[start:end])
            printed = split_number(text)
            whole, rest = comparable(text), comparable(printed.title)
            as_whole, as_rest = (max(fuzz.ratio(form, part) for form in forms) for part in (whole, rest))
            likeness = max(as_whole, as_rest)
            same_number = bool(number and printed.title) and printed.number == number
            if likeness + 15 * same_number >= (75 if prominent else 92):
                heading = Heading(start, end, first.page, text, first.style)
                # The `A` of `A first look` is no number.
                is_word = printed.number.isalpha() and text.startswith(f"{printed.number} ") and as_rest <= as_whole
                if printed.title and not is_word:
                    heading.number, heading.title, heading.division = printed
                size = min(first.size / self.style.size, 2)
                yield Printing(likeness - 20 * (not prominent) + 5 * (size - 1) + 10 * same_number, heading)
            if len(rest) >= max(map(len, forms)) or not self.continues(end):
                break

    def continues(self, position: int) -> bool:
        """Whether the line could be the next line of the heading above it."""
        if position >= len(self.lines):
            return False
        above, line = self.lines[position - 1], self.lines[position]
        alike = abs(line.size - above.size) < 0.3 and line.page == above.page
        return alike and 0 <= line.baseline - above.baseline < 1.75 * line.size

    def take_label(self, heading: Heading) -> None:
        """Adds to a heading the `Chapter 3`, or the large `3`, that is set apart from its title."""
        on_page = self.on_page(heading.page)
        start, end = heading.start, heading.end
        for span in (range(start - 2, start), range(start - 1, start), range(end, end + 2), range(end, end + 1)):
            if heading.number or span[0] not in on_page or span[-1] not in on_page:
                continue
            lines = self.lines[span.start : span.stop]
            number, rest, division = split_number(" ".join(line.text for line in lines))
            beside = span.stop == start or lines[0].top < self.lines[end - 1].baseline
            if number and not rest and beside and (division or (len(lines) == 1 and self.stands_out(lines[0]))):
                heading.start, heading.end = min(start, span.start), max(end, span.stop)
                heading.number, heading.division = number, division
