"""What is printed away from the section that it belongs to: floats, footnotes, running heads and the contents."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby

from crossbook.books.pdf.body import Body
from crossbook.books.pdf.characters import WORD
from crossbook.books.pdf.floats import Float, find_floats
from crossbook.books.pdf.types import Heading, Line, Page
from crossbook.books.types import Stray

_FURTHEST_FLOAT = 3
"""In pages."""
_NOTE = re.compile(r"(\d{1,3}|[*∗†‡])(?![\d.,]\d)\W{0,2}[^\W\d]")


@dataclass(frozen=True, slots=True)
class Aside:
    """A float or a footnote."""

    lines: list[Line]
    place: Stray
    home: int | None
    """The position of the section whose text it is, if that is sure and it is printed in another."""


def find_asides(headings: list[Heading], body: Body, pages: list[Page], dropped: set[int]) -> list[Aside]:
    """Those that belong, or may belong, to another section than the one that they are printed in."""
    layout = _Layout(headings, body, pages)
    floats = find_floats(body, pages, headings, dropped)
    in_floats = {line for found in floats for line in found.lines}
    notes = (note for page in {heading.page for heading in headings} for note in layout.footnotes(page, in_floats))
    return [*layout.floats(floats), *notes]


def signposts(body: Body, pages: list[Page], contents: set[int]) -> Iterator[Stray]:
    """Where the titles and captions of any section may stand."""
    for page in pages:
        yield from (_rows_of([line], pages) for line in page.running if WORD.search(line.text))
    for _, lines in groupby((body.lines[position] for position in sorted(contents)), lambda line: line.page):
        yield _rows_of(list(lines), pages)


def _rows_of(lines: list[Line], pages: list[Page], owners: Iterable[int] = ()) -> Stray:
    height = pages[lines[0].page].height
    top, bottom = min(line.top for line in lines), max(line.bottom for line in lines)
    return Stray(lines[0].page + 1, 0, top / height, 1, bottom / height, tuple(owners))


class _Layout:
    """Which section's stretch of the book each line stands in."""

    def __init__(self, headings: list[Heading], body: Body, pages: list[Page]) -> None:
        self._body = body
        self._pages = pages
        self._starts = [heading.start for heading in headings]
        self._fresh_starts = [0, *(h.page for h in headings if body.opens_page(h) and _is_chapter(h, body))]

    def floats(self, floats: list[Float]) -> Iterator[Aside]:
        """A float belongs to the sections that refer to it. If none does, it may have come from any on its way."""
        captions = {found.caption for found in floats}
        texts = cache(lambda page: self._texts(page, captions).items())
        for found in floats:
            page = found.caption.page
            chapter = self._fresh_starts[bisect_right(self._fresh_starts, page) - 1]
            way = range(max(chapter, page - _FURTHEST_FLOAT), page + 1)
            passed = {self._section_at(position) for number in way for position in self._body.on_page(number)} - {-1}
            if len(passed) < 2:
                continue
            host = self._section_at(self._body.lines.index(found.caption, self._body.on_page(page).start))
            referring = {section for number in way for section, text in texts(number) if found.is_named_in(text)}
            width, height = self._pages[page].width, self._pages[page].height
            edges = found.left / width, found.top / height, found.right / width, found.bottom / height
            if (owners := referring or passed) != {host}:
                home = min(referring) if referring and host not in referring else None
                yield Aside(found.lines, Stray(page + 1, *edges, tuple(sorted(owners))), home)

    def footnotes(self, page: int, in_floats: set[Line]) -> Iterator[Aside]:
        """A footnote belongs to the section that has its mark."""
        positions = self._body.on_page(page)
        small: list[Line] = []
        for line in reversed(self._body.lines[positions.start : positions.stop]):
            if line not in in_floats:
                if line.size > 0.95 * self._body.style.size:
                    break
                small.insert(0, line)
        texts = self._texts(page, {*small, *in_floats}) if small else {}
        if len(texts) < 2:
            return
        notes: list[tuple[str, list[Line]]] = []
        for line in small:
            if (mark := _NOTE.match(line.text)) and WORD.search(line.text):
                notes.append((mark[1], []))
            if notes:
                notes[-1][1].append(line)
        for sign, lines in notes:
            marked = re.compile(rf"(?:[^\W\d_]{{2}}|[^\W\d_][.,;:!?]|[)\]”’»][.,;:!?]?){re.escape(sign)}(?!\w|[.,]\d)")
            referring = [section for section, text in texts.items() if marked.search(text)]
            if (owners := referring or list(texts)) != [max(texts)]:
                yield Aside(lines, _rows_of(lines, self._pages, owners), owners[0] if len(owners) == 1 else None)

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


def _is_chapter(heading: Heading, body: Body) -> bool:
    """All floats are set before one."""
    return heading.division in ("part", "chapter", "appendix") or heading.style.size > 1.7 * body.style.size
