"""Slide decks, whose outline follows from their pages: a section for each title, under the slides that divide them."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile
from statistics import median

from crossbook.books.numbering import comparable, split_number, sure_number
from crossbook.books.pdf.body import Body
from crossbook.books.pdf.bookmarks import Bookmark
from crossbook.books.pdf.characters import WORD
from crossbook.books.pdf.types import Heading, Line, Page, Style

_MOST_TEXT = 900
"""Characters on the usual slide. A book in landscape has more."""
_MOST_DIVIDER_LINES = 4
_GOES_ON = re.compile(
    r"\s*(?:\((?:\d+(?: ?/ ?\d+)?|(?:cont|forts|suite|vervolg|segue)[^()]{0,12})\)|\d+ ?/ ?\d+)$", re.I
)


@dataclass(frozen=True, slots=True)
class Slide:
    title: list[Line]
    divides: bool
    """It has little but a title, set further down."""

    @property
    def name(self) -> str:
        """Without the `(2)` or `(continued)` of a slide that goes on."""
        return _GOES_ON.sub("", "\n".join(line.text for line in self.title))


def find_slides(pages: list[Page], style: Style) -> list[Slide]:
    """Those with a title, or none if it is no deck. Moves each title first on its page, and menus out of the text."""
    lengths = [sum(len(line.text) for line in page.lines) for page in pages]
    if len(pages) < 3 or median(page.width / page.height for page in pages) < 1.2 or median(lengths) > _MOST_TEXT:
        return []
    tops = [title[0] for page in pages if (title := _largest([at for at in page.lines if at.top < page.height / 4]))]
    size = Counter(line.size for line in tops).most_common(1)[0][0] if tops else 0
    usual = [line for line in tops if line.size == size]
    if 3 * len(usual) < len(pages) or not (size > 1.05 * style.size or usual[0].bold):
        return []
    baseline = median(line.baseline for line in usual)
    slides = []
    for number, page in enumerate(pages):
        is_menu = {line: line.bottom < baseline - size and line.size < 0.7 * size for line in page.lines}
        page.running += [line for line in page.lines if is_menu[line]]
        lines = [line for line in page.lines if not is_menu[line]]
        title = _largest([line for line in lines if line.baseline < baseline + 1.5 * size])
        # A long title is shrunk to fit.
        if title and title[0].size > 0.6 * size and title[0].style != style and title[0].top < baseline:
            slides.append(Slide(title, divides=False))
        elif number and len(lines) <= _MOST_DIVIDER_LINES and (title := _largest(lines, at_least=0.8 * size)):
            slides.append(Slide(title, divides=True))
        else:
            title = []
        page.lines = title + [line for line in lines if line not in title]
    return slides


def _largest(lines: list[Line], at_least: float = 0) -> list[Line]:
    """The topmost of the largest lines, and those that go on from it. `Section 2` is only a title's label."""
    worded = [
        line for line in lines if WORD.search(line.text) and line.size >= at_least and split_number(line.text).title
    ]
    size = max((line.size for line in worded), default=0)
    alike = sorted((line for line in worded if line.size > size - 0.3), key=lambda line: line.baseline)
    following = takewhile(lambda pair: pair[1].baseline - pair[0].baseline < 1.6 * size, pairwise(alike))
    return alike[:1] + [line for _, line in following]


def slide_headings(slides: list[Slide], bookmarks: list[Bookmark], body: Body) -> tuple[list[Heading], set[int]]:
    """The headings, and the positions of lines that only repeat: continued titles, labels, and earlier steps."""
    groups = _grouping(bookmarks, slides)
    lowest = 1 + max((mark.level for marks in groups.values() for mark in marks), default=0)
    by_page = {slide.title[0].page: slide for slide in slides}
    headings: list[Heading] = []
    repeated: set[int] = set()
    previous: Slide | None = None
    for page in sorted(by_page.keys() | groups.keys()):
        on_page, slide, marks = body.on_page(page), by_page.get(page), groups.get(page, [])
        start = on_page.start
        headings += [_heading(start, start, page, mark.title, body.style, mark.level) for mark in marks]
        if slide is None:
            previous = None
            continue
        end = start + len(slide.title)
        if previous and not marks and comparable(slide.name) == comparable(previous.name):
            here = {body.lines[position].text for position in on_page}
            earlier = body.on_page(page - 1)
            is_next_step = all(body.lines[position].text in here for position in earlier)
            repeated.update(range(start, end), earlier if is_next_step else ())
        elif marks and (slide.divides or comparable(marks[-1].title) == comparable(slide.name)):
            headings[-1] = replace(headings[-1], end=end)
        else:
            level = 0 if slide.divides and not groups else lowest
            headings.append(_heading(start, end, page, slide.name, slide.title[0].style, level))
        if slide.divides:
            repeated.update(position for position in on_page if not split_number(body.lines[position].text).title)
        previous = slide
    return headings, repeated


def _heading(start: int, end: int, page: int, text: str, style: Style, level: int) -> Heading:
    number, title = sure_number(text)
    return Heading(start, end, page, title, style, number, level=level)


def _grouping(bookmarks: list[Bookmark], slides: list[Slide]) -> dict[int, list[Bookmark]]:
    """By page, the bookmarks above slides. A level with one for nearly each slide only repeats the titles."""
    titles = len({slide.name for slide in slides if not slide.divides})
    counts = Counter(mark.level for mark in bookmarks)
    groups: dict[int, list[Bookmark]] = {}
    for mark in bookmarks:
        if mark.title and mark.page is not None and counts[mark.level] < 0.8 * titles:
            groups.setdefault(mark.page, []).append(mark)
    return groups
