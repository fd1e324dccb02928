"""Pictures and ruled tables without a numbered caption at the head or foot of a page, and whether they have floated.

No text refers to one, and the file does not say where its author put it. Only the lines around it can tell.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise

from crossbook.books.pdf.body import Body
from crossbook.books.pdf.floats import Float
from crossbook.books.pdf.text_area import SHORT_PAGE, TextArea
from crossbook.books.pdf.types import Block, Graphic, Line, Page

_LOWEST = 2.5
"""In font sizes. What is lower is an ornament or part of a formula."""
_HABIT = 5
_CUTTING_SHARE = 0.1
"""Floats often cut a sentence in two. In a book with `_HABIT` pictures of which hardly any does, they do not float."""
_LONGEST_CAPTION = 5
_OPEN_SENTENCE = re.compile(r"[^\W\d_][,-]?$")
_CODE_FONT = re.compile(r"mono|courier|consol|^(?:cm|sf|ec|tx|t1x)[si]?tt", re.I)


class _Sign(Enum):
    CUTS_A_SENTENCE = auto()
    LEFT_ROOM = auto()
    """Text would have filled the room that a float left behind."""
    FOLLOWS_ON = auto()
    """After a colon or the code that draws it; or it is a table, which is mostly set in place."""
    NONE = auto()


@dataclass(frozen=True, slots=True)
class Illustration:
    block: Block
    seems_in_place: bool


@dataclass(frozen=True, slots=True)
class _Column:
    page: int
    left: float
    right: float
    lines: list[Line]
    """From the top, without those of captioned floats."""
    text: list[Line]
    """Those of them that are prose or headings."""
    top: float
    bottom: float
    """Of what its captioned floats leave."""


def find_illustrations(
    body: Body, pages: list[Page], area: TextArea, floats: list[Float], wanted: Iterable[int]
) -> list[Illustration]:
    """On the `wanted` pages."""
    finder = _Finder(body, pages, area, floats)
    found = [pair for page in wanted for pair in finder.on_page(page)]
    in_place = {_Sign.LEFT_ROOM}
    if sum(sign is _Sign.CUTS_A_SENTENCE for _, sign in found) <= _CUTTING_SHARE * len(found):
        in_place |= {_Sign.FOLLOWS_ON, _Sign.NONE} if len(found) >= _HABIT else {_Sign.FOLLOWS_ON}
    return [Illustration(block, sign in in_place) for block, sign in found]


class _Finder:
    def __init__(self, body: Body, pages: list[Page], area: TextArea, floats: list[Float]) -> None:
        self._body = body
        self._pages = pages
        self._area = area
        self._size = body.style.size
        self._columns = lru_cache(3)(self._find_columns)
        self._floats: dict[int, list[Block]] = {}
        for found in floats:
            self._floats.setdefault(found.block.page, []).append(found.block)

    def on_page(self, page: int) -> Iterator[tuple[Block, _Sign]]:
        row = [*self._columns(page - 1)[-1:], *self._columns(page), *self._columns(page + 1)[:1]]
        for at, column in enumerate(row):
            if column.page == page:
                if head := self._at_head(column, row[at - 1] if at else None):
                    yield head
                if foot := self._at_foot(column, row[at + 1].lines if at + 1 < len(row) else []):
                    yield foot

    def _find_columns(self, page: int) -> list[_Column]:
        if not 0 <= page < len(self._pages):
            return []
        sheet, floats = self._pages[page], self._floats.get(page, [])
        taken = {line for block in floats for line in block.lines}
        lines = sorted((line for line in sheet.lines if line not in taken), key=lambda line: line.baseline)
        gutter = self._area.gutter(lines, sheet.width)
        columns = []
        for left, right in pairwise([0, gutter - 2, sheet.width] if gutter else [0, sheet.width]):
            own = [line for line in lines if left <= line.left < right]
            text = [line for line in own if self._area.is_text(line)]
            top = max((line.bottom + 0.6 * line.size for line in sheet.running if line.top < self._area.top), default=0)
            bottom = sheet.height
            for block in floats:
                if block.left < right and left < block.right:
                    if text and block.top > text[0].top:
                        bottom = min(bottom, block.top)
                    else:
                        top = max(top, block.bottom)
            columns.append(_Column(page, left, right, own, text, top, bottom))
        return columns

    def _at_head(self, column: _Column, previous: _Column | None) -> tuple[Block, _Sign] | None:
        end = column.text[0].top if column.text else column.bottom
        found = self._picture(column, column.top, end)
        if found is None:
            return None
        block, is_table = found
        above = [line for line in column.lines if line.bottom < block.top]
        if sum(line.size > 0.85 * self._size for line in above) > 2:
            return None  # It comes after code or formulas.
        after = [line for line in column.lines if line.baseline > block.bottom]
        before = self._without_notes(previous.lines) if previous else []
        block = block._replace(top=column.top, lines=[line for line in column.lines if line.baseline <= block.bottom])
        return block, _Sign.LEFT_ROOM if self._area.was_pushed(block) else self._sign(before, after, is_table)

    def _at_foot(self, column: _Column, after: list[Line]) -> tuple[Block, _Sign] | None:
        if not (text := column.text):
            return None
        found = self._picture(column, text[-1].bottom, column.bottom)
        if found is None and len(caption := self._paragraph(text[::-1])) < min(len(text), 3):
            found = self._picture(column, text[-len(caption) - 1].bottom, caption[-1].top)
        if found is None:
            return None
        block, is_table = found
        if any(line.baseline > block.bottom for line in self._without_notes(column.lines)):
            return None
        if block.bottom < min(self._area.foot, column.bottom) - SHORT_PAGE * self._size:
            return block, _Sign.LEFT_ROOM
        before = self._without_notes([line for line in column.lines if line.baseline < block.top])
        return block, self._sign(before, after, is_table)

    def _parts(self, column: _Column, start: float, end: float) -> list[Graphic]:
        """What is drawn between two heights, except behind or around text."""
        size, (highest, lowest) = self._size, self._area.span(column.page)
        if min(end, lowest) - max(start, highest) < _LOWEST * size:
            return []

        def is_of_text(shape: Graphic) -> bool:
            reaches_text = shape.top < start - size or shape.bottom > end + size
            return reaches_text or _is_full_of_text(column, shape.top, shape.bottom)

        return [
            part
            for part in self._pages[column.page].graphics
            # By its middle: an image may have blank edges that lie under the text.
            if max(start, highest - size) < (part.top + part.bottom) / 2 < min(end, lowest + size)
            if column.left <= (part.left + part.right) / 2 < column.right
            if part.is_placed or not is_of_text(part)
        ]

    def _picture(self, column: _Column, start: float, end: float) -> tuple[Block, bool] | None:
        """The one between two heights, with its labels and caption, and whether it is a table or a box."""
        size, parts = self._size, self._parts(column, start, end)
        is_table = not any(
            part.bottom - part.top > 1.5 * size and part.right - part.left > 0.2 * size for part in parts
        )
        if is_table and len(parts) < 8:
            parts = [part for part in parts if part.right - part.left > 8 * size]
        if not parts:
            return None
        top, bottom = max(start, min(part.top for part in parts)), min(end, max(part.bottom for part in parts))
        if bottom - top < _LOWEST * size:
            return None
        for line in reversed(column.lines):
            if top - size < line.baseline and start < line.top < top:
                top = line.top
        for line in column.lines:
            if line.top < bottom + 0.8 * size and bottom < line.bottom < end:
                bottom = line.bottom
        is_table = is_table or (not any(part.is_placed for part in parts) and _is_full_of_text(column, top, bottom))
        bottom = self._end_of_caption([line for line in column.lines if line.baseline > bottom], bottom)
        lines = [line for line in column.lines if top < line.baseline <= bottom]
        return Block(column.page, column.left, top - 1, column.right, bottom + 1, lines), is_table

    def _end_of_caption(self, below: list[Line], bottom: float) -> float:
        """A few lines close under a picture, and set apart from the text after them, are its caption."""
        caption = self._paragraph(below)
        if not caption or len(caption) > _LONGEST_CAPTION or not self._area.headings.isdisjoint(caption):
            return bottom
        following = below[len(caption)] if len(below) > len(caption) else None
        under = following.top - caption[-1].bottom if following else 2 * self._size
        over = caption[0].top - bottom
        is_apart = max(over, 1.3 * self._size) < under and over < 2 * self._size
        if following is None or following in self._area.headings:  # Any paragraph would have a gap there.
            is_apart = is_apart and len(caption) <= 2
        else:
            is_apart = is_apart and self._is_prose(following)
        is_centred = not any(map(self._area.is_text, caption)) and over < 3 * self._size and under > self._size
        return caption[-1].bottom if is_apart or is_centred else bottom

    def _paragraph(self, lines: list[Line]) -> list[Line]:
        """The first ones, up to a gap."""
        step = 1.15 * self._body.leading * self._size
        ends = (at for at, (one, other) in enumerate(pairwise(lines), 1) if abs(other.baseline - one.baseline) > step)
        return lines[: next(ends, None)]

    def _without_notes(self, lines: list[Line]) -> list[Line]:
        last = max((at for at, line in enumerate(lines) if line.size > 0.95 * self._size), default=-1)
        return lines[: last + 1]

    def _sign(self, before: list[Line], after: list[Line], is_table: bool) -> _Sign:
        """From the lines on either side of it."""
        last = before[-1] if before else None
        if last and after and all(map(self._is_prose, (last, after[0]))) and _OPEN_SENTENCE.search(last.text):
            runs_on = (
                len(after[0].text) > 40 and last.right - last.left >= after[0].right - after[0].left - 2 * self._size
            )
            if len(last.text) > 30 and self._area.is_at_margin(after[0]) and (runs_on or after[0].text[0].islower()):
                return _Sign.CUTS_A_SENTENCE
        follows_on = last and (last.text.endswith((":", "：")) or _CODE_FONT.search(last.style.font))
        return _Sign.FOLLOWS_ON if is_table or follows_on else _Sign.NONE

    def _is_prose(self, line: Line) -> bool:
        return line.style == self._body.style and self._area.is_text(line) and line not in self._area.headings


def _is_full_of_text(column: _Column, top: float, bottom: float) -> bool:
    """As the shade or frame of code or a theorem is."""
    sizes = [
        line.size for line in column.lines if top < line.baseline < bottom and line.right - line.left > 4 * line.size
    ]
    return bool(sizes) and sum(sizes) > 0.4 * (bottom - top - 2 * max(sizes))
