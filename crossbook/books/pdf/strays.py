"""What is printed away from the section that it belongs to: floats, footnotes, running heads and the contents."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby

from crossbook.books.pdf.body import Body
from crossbook.books.pdf.characters import WORD
from crossbook.books.pdf.floats import Float, find_floats
from crossbook.books.pdf.illustrations import Illustration, find_illustrations
from crossbook.books.pdf.text_area import TextArea
from crossbook.books.pdf.types import Block, Heading, Line, Page
from crossbook.books.types import Stray

_FURTHEST_FLOAT = 3
"""In pages, not counting those that other floats have taken."""
_LINES_ON_A_PAGE_OF_FLOATS = 8
_ROOM_FOR_FLOATS = 60
"""In percent of a page that has text too: a little less than LaTeX allows."""
_NOTE = re.compile(r"(\d{1,3}|[*∗†‡])(?![\d.,]\d)\W{0,2}[^\W\d]")


@dataclass(frozen=True, slots=True)
class Aside:
    """A float or a footnote."""

    lines: list[Line]
    """Those that are to leave the text of the section that they are printed in."""
    place: Stray


def find_asides(headings: list[Heading], body: Body, pages: list[Page], dropped: set[int]) -> list[Aside]:
    """Those that belong, or may belong, to another section than the one that they are printed in."""
    area = TextArea(body, pages, headings)
    floats = find_floats(body, pages, area, dropped)
    layout = _Layout(headings, body, pages, area)
    shared = [page for page in range(len(pages)) if len(layout.sections_on(layout.reach(page, _FURTHEST_FLOAT))) > 1]
    pictures = find_illustrations(body, pages, area, floats, shared)
    blocks = [*(found.block for found in floats), *(found.block for found in pictures if not found.seems_in_place)]
    in_floats = {line for block in blocks for line in block.lines}
    taken = Counter[int]()
    for block in blocks:
        taken[block.page] += layout.share_of_page(block)
    near_headings = sorted({page for h in headings for page in (h.page, h.page + 1) if page < len(pages)})
    return [
        *layout.floats(floats, taken),
        *layout.illustrations(pictures, taken),
        *(note for page in near_headings for note in layout.footnotes(page, in_floats)),
    ]


def signposts(body: Body, pages: list[Page], contents: set[int]) -> Iterator[Stray]:
    """Where the titles and captions of any section may stand."""
    for page in pages:
        yield from (_stray(_rows_of([line], pages), pages) for line in page.running if WORD.search(line.text))
    for _, lines in groupby((body.lines[position] for position in sorted(contents)), lambda line: line.page):
        yield _stray(_rows_of(list(lines), pages), pages)


def _rows_of(lines: list[Line], pages: list[Page]) -> Block:
    top, bottom = min(line.top for line in lines), max(line.bottom for line in lines)
    return Block(lines[0].page, 0, top, pages[lines[0].page].width, bottom, lines)


def _stray(block: Block, pages: list[Page]) -> Stray:
    width, height = pages[block.page].width, pages[block.page].height
    edges = block.left / width, block.top / height, block.right / width, block.bottom / height
    return Stray(block.page + 1, *edges, owners=())


class _Layout:
    """Which section's stretch of the book each line stands in."""

    def __init__(self, headings: list[Heading], body: Body, pages: list[Page], area: TextArea) -> None:
        self._body = body
        self._pages = pages
        self._area = area
        self._starts = [heading.start for heading in headings]
        self._fresh_starts = [0, *(h.page for h in headings if body.opens_page(h) and _is_chapter(h, body))]

    def reach(self, page: int, back: int) -> range:
        """The page and so many before it, within its chapter."""
        return range(max(self._fresh_starts[bisect_right(self._fresh_starts, page) - 1], page - back), page + 1)

    def sections_on(self, pages: range) -> set[int]:
        start, stop = self._body.on_page(pages[0]).start, self._body.on_page(pages[-1]).stop
        return set(range(max(self._section_at(min(start, stop - 1)), 0), self._section_at(stop - 1) + 1))

    def floats(self, floats: list[Float], taken: Counter[int]) -> Iterator[Aside]:
        """A float belongs to the sections that refer to it. If none does, it may have come from any on its way."""
        captions = {found.caption for found in floats}
        texts = cache(lambda page: self._texts(page, captions).items())
        for found in floats:
            page = found.block.page
            way = self._way(found.block, taken)
            near = max(way, self.reach(page, _FURTHEST_FLOAT), key=len)
            if len(self.sections_on(near)) < 2:
                continue
            host = self._section_of(found.caption)
            referring = {section for number in near for section, text in texts(number) if found.is_named_in(text)}
            if (owners := referring or self.sections_on(way)) - {host} and host >= 0:
                in_place = not referring and self._area.was_pushed(found.block)
                yield self._aside(found.block, owners, host, in_place)

    def illustrations(self, pictures: list[Illustration], taken: Counter[int]) -> Iterator[Aside]:
        for found in pictures:
            block = found.block
            on_page = self._body.on_page(block.page)
            above = (at for at in on_page if _comes_before(self._body.lines[at], block))
            host = self._section_at(max(above, default=on_page.start - 1))
            owners = self.sections_on(self._way(block, taken))
            if owners - {host} and host >= 0:
                yield self._aside(block, owners, host, found.seems_in_place)

    def _aside(self, block: Block, owners: set[int], host: int, seems_in_place: bool = False) -> Aside:
        place = replace(
            _stray(block, self._pages), owners=tuple(sorted(owners)), printed_in=host, seems_in_place=seems_in_place
        )
        return Aside([] if seems_in_place else block.lines, place)

    def share_of_page(self, block: Block) -> int:
        """In percent."""
        top, foot = self._area.top, self._area.foot
        return round(100 * (min(block.bottom, foot) - max(block.top, top)) / max(foot - top, 1))

    def _way(self, block: Block, taken: Counter[int]) -> range:
        """The pages that it may have come from. It takes the first free place, unless it waits for a page of floats."""
        is_alone = len(self._body.on_page(block.page)) - len(block.lines) < _LINES_ON_A_PAGE_OF_FLOATS
        back = _FURTHEST_FLOAT if is_alone else 1
        while taken[block.page - back] and taken[block.page - back] + self.share_of_page(block) > _ROOM_FOR_FLOATS:
            back += 1
        return self.reach(block.page, back)

    def footnotes(self, page: int, in_floats: set[Line]) -> Iterator[Aside]:
        """A footnote belongs to the section that has its mark."""
        positions = self._body.on_page(page)
        small: list[Line] = []
        for line in reversed(self._body.lines[positions.start : positions.stop]):
            if line not in in_floats:
                if line.size > 0.95 * self._body.style.size:
                    break
                small.insert(0, line)
        if not small or (host := self._section_of(small[-1])) < 0:
            return
        unmarked: list[Line] = []
        notes: list[tuple[str, list[Line]]] = []
        for line in small:
            if (mark := _NOTE.match(line.text)) and WORD.search(line.text):
                notes.append((mark[1], []))
            (notes[-1][1] if notes else unmarked).append(line)
        # The rest of a note from the page before, or one with a mark of another kind.
        nearby = self.sections_on(self.reach(page, 1))
        if len(nearby) > 1 and (rest := self._under_a_rule(unmarked)):
            yield self._aside(_rows_of(rest, self._pages), nearby, host)
        texts = self._texts(page, {*small, *in_floats})
        for sign, lines in notes:
            marked = re.compile(rf"(?:[^\W\d_]{{2}}|[^\W\d_][.,;:!?]|[)\]”’»][.,;:!?]?){re.escape(sign)}(?!\w|[.,]\d)")
            referring = [section for section, text in texts.items() if marked.search(text)]
            if (owners := set(referring or texts)) - {host}:
                yield self._aside(_rows_of(lines, self._pages), owners, host)

    def _under_a_rule(self, lines: list[Line]) -> list[Line]:
        """Those below the short rule that parts footnotes from the text."""
        if not lines:
            return []
        widest = 0.35 * self._pages[lines[0].page].width
        rules = [
            rule
            for rule in self._pages[lines[0].page].graphics
            if rule.bottom - rule.top < 3
            and 30 < rule.right - rule.left < widest
            and round(rule.left) in self._area.margins
            if rule.top > lines[0].top - 1.5 * lines[0].size
        ]
        return [line for line in lines if line.baseline > rules[0].top] if len(rules) == 1 else []

    def _section_of(self, line: Line) -> int:
        return self._section_at(self._body.lines.index(line, self._body.on_page(line.page).start))

    def _section_at(self, position: int) -> int:
        """-1 before the first."""
        return bisect_right(self._starts, position) - 1

    def _texts(self, page: int, skipped: set[Line]) -> dict[int, str]:
        lines = self._body.lines
        kept = (position for position in self._body.on_page(page) if lines[position] not in skipped)
        return {
            section: "\n".join(lines[position].text for position in positions).replace("-\n", "")
            for section, positions in groupby(kept, self._section_at)
            if section >= 0
        }


def _comes_before(line: Line, block: Block) -> bool:
    return line.left < block.left or (line.left < block.right and line.baseline < block.top)


def _is_chapter(heading: Heading, body: Body) -> bool:
    """All floats are set before one."""
    return heading.division in ("part", "chapter", "appendix") or heading.style.size > 1.7 * body.style.size
