"""Printed contents: found by their shape, in any language and wherever they stand, then followed to the headings."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from crossbook.books.numbering import comparable, roman_value, split_number
from crossbook.books.pdf.body import SURE, Body, best
from crossbook.books.pdf.characters import WORD
from crossbook.books.pdf.types import Heading, Line

_PAGE = re.compile(r"(?<=[\s.…·_])(?:\d{1,4}|[ivxl]{1,7}|[IVXL]{1,7})$")
_DOTS = re.compile(r" ?\. ?\.")
_LEADER = " .…·_"
_MAX_PLACES = 50
"""How many pages or lines are tried for one entry."""
_FRONT_PAGES = 6
_MAX_GAP = 4
"""Lines between two entries: the rest of a long title, a part's title, an author."""


@dataclass(frozen=True, slots=True)
class _Entry:
    position: int
    title: str
    label: str
    has_leader: bool


@dataclass(frozen=True, slots=True)
class Contents:
    headings: list[Heading]
    positions: set[int]
    """The lines of the contents themselves, and of lists of figures and tables."""


def read_contents(body: Body, labels: list[str], skipped: set[int]) -> Contents:
    runs = [run for run in _runs(body, skipped) if _is_ordered(run)]
    runs += _echoes(body, {entry.position for run in runs for entry in run})
    listed = {position for run in runs if _has_leaders(run) for position in _span(run, body)}
    finder = _Finder(body, labels)
    headings: dict[int, Heading] = {}
    for run in runs:
        span = _span(run, body)
        found = list(finder.follow(run, span, listed))
        # Without leaders, a table of figures looks like contents. Only real ones lead to headings.
        if _has_leaders(run) or 2 * len(found) > len(run):
            listed.update(span)
            headings |= {heading.start: heading for heading in found}
    apart: list[Heading] = []
    for start in sorted(headings.keys() - listed):
        if not apart or start >= apart[-1].end:
            apart.append(headings[start])
    return Contents(apart, listed)


def _runs(body: Body, skipped: set[int]) -> Iterator[list[_Entry]]:
    run: list[_Entry] = []
    for position, line in enumerate(body.lines):
        if position not in skipped and (entry := _entry(position, line)) and not _is_lookalike(entry, body):
            if run and position - run[-1].position > _MAX_GAP + 1:
                yield run
                run = []
            run.append(entry)
    yield run


def _echoes(body: Body, in_lists: set[int]) -> Iterator[list[_Entry]]:
    """Contents without page numbers, as of a printed web page: early lines that all come again as headings."""
    last_seen: dict[str, int] = {}
    for position, line in enumerate(body.lines):
        if body.stands_out(line) and WORD.search(line.text):
            last_seen[_opening(line.text)] = position
    run: dict[str, _Entry] = {}
    front = body.on_page(body.lines[0].page + _FRONT_PAGES).start
    for position, line in enumerate(body.lines[:front]):
        entry = _entry(position, line) or _Entry(position, line.text, "", has_leader=False)
        key = comparable(entry.title)
        is_echo = last_seen.get(_opening(entry.title), 0) > position and position not in in_lists
        if run and (position - next(reversed(run.values())).position > 2 or (key in run and body.stands_out(line))):
            if len(run) >= 4:
                yield list(run.values())
            run = {}
        if is_echo:
            run[key if key not in run else f"{key} {position}"] = entry


def _is_lookalike(entry: _Entry, body: Body) -> bool:
    """A date before the contents, and the `Chapter 1` after them, also end in a number."""
    is_year = len(entry.label) == 4 and entry.label.isdecimal() and int(entry.label) > body.lines[-1].page + 1
    return not entry.has_leader and (is_year or not WORD.search(split_number(body.lines[entry.position].text).title))


def _entry(position: int, line: Line) -> _Entry | None:
    page = _PAGE.search(line.text, max(0, len(line.text) - 8))
    if not page or not (page[0].isdecimal() or roman_value(page[0])):
        return None
    before = line.text[: page.start()]
    title = before.rstrip(_LEADER)
    has_leader = len(before[len(title) :].replace(" ", "").replace("…", "...")) >= 3
    if (dots := _DOTS.search(title)) and title.count(".", dots.start()) >= 5:
        # OCR reads some dots of a leader as letters and digits.
        title, has_leader = title[: dots.start()], True
    if not has_leader and not (before.endswith(" ") and WORD.search(title)):
        return None
    return _Entry(position, title, page[0], has_leader)


def _has_leaders(run: list[_Entry]) -> bool:
    return sum(entry.has_leader for entry in run) >= max(2, len(run) / 3)


def _is_ordered(run: list[_Entry]) -> bool:
    pages = [int(entry.label) if entry.label.isdecimal() else 0 for entry in run]
    return len(run) >= 3 and sum(a <= b for a, b in pairwise(pages)) >= 0.8 * (len(run) - 1)


def _span(run: list[_Entry], body: Body) -> range:
    """The lines of a list, with its title."""
    start, end = run[0].position, run[-1].position + 1
    first = body.lines[start]
    above = body.lines[max(start - 3, body.on_page(first.page).start) : start]
    if start - len(above) == body.on_page(first.page).start and all(map(body.stands_out, above)):
        # A chapter that opens with its own contents keeps its heading.
        is_chapter = any(split_number(line.text).number.isdecimal() for line in above[:1])
        start -= 0 if is_chapter else len(above)
    elif above and body.stands_out(above[-1]) and not split_number(above[-1].text).number:
        start -= len(above[-1].text.split()) <= 3
    return range(start, end)


class _Finder:
    def __init__(self, body: Body, labels: list[str]) -> None:
        self._body = body
        self._pages: dict[str, list[int]] = defaultdict(list)
        for page, label in enumerate(labels):
            if label:
                self._pages[label.lower()].append(page)
        self._by_opening: dict[str, list[int]] = defaultdict(list)
        for position, line in enumerate(body.lines):
            if body.stands_out(line):
                self._by_opening[_opening(line.text)].append(position)

    def follow(self, run: list[_Entry], span: range, listed: set[int]) -> Iterator[Heading]:
        """The printed heading of each entry that has one."""
        taken: set[int] = set()
        after, unread = 0, span.start

        def is_free(position: int) -> bool:
            return position not in span and position not in listed and position not in taken

        for entry in run:
            above = [line.text for line in self._body.lines[unread : entry.position]]
            unread = entry.position + 1
            # The lines above an entry are the start of its title, or titles that have no page number.
            titles = [" ".join([*above[skip:], entry.title]) for skip in range(len(above) + 1)]
            pages = self._pages.get(entry.label.lower(), [])[:_MAX_PLACES]
            on_pages = [position for page in pages for position in self._body.on_page(page) if is_free(position)]
            found = best(printing for title in titles for printing in self._body.printings(title, on_pages))
            found = found or self._next_printing(titles, after, is_free)
            if found:
                self._body.take_label(found)
                taken.update(range(found.start, found.end))
                after = found.end
                yield found

    def _next_printing(self, titles: list[str], after: int, is_free: Callable[[int], bool]) -> Heading | None:
        """For contents that are out of date, and for pages without numbers."""
        for title in titles:
            alike = self._by_opening.get(_opening(title), [])
            first = bisect_left(alike, after)
            for position in filter(is_free, alike[first : first + _MAX_PLACES]):
                if found := best(self._body.printings(title, [position]), at_least=SURE):
                    return found
        return None


def _opening(title: str) -> str:
    return comparable(split_number(title).title)[:10]
