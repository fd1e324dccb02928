"""Where a book sets its prose, and which lines are prose."""

from collections import Counter

from crossbook.books.pdf.body import Body
from crossbook.books.pdf.types import Block, Heading, Line, Page

_ENOUGH_PAGES = 12
SHORT_PAGE = 5
"""In font sizes. A page with this much room left was ended by something that did not fit."""


class TextArea:
    def __init__(self, body: Body, pages: list[Page], headings: list[Heading]) -> None:
        self._style = body.style
        self._pages = pages
        self.headings = {line for heading in headings for line in body.lines[heading.start : heading.end]}
        prose = [line for line in body.lines if line.style == body.style and len(line.text) > 30] or body.lines
        lefts = Counter(round(line.left) for line in prose)
        self.margins = {left + step for left, count in lefts.items() if count > 0.1 * len(prose) for step in (-1, 0, 1)}
        self.top, self.bottom = min(line.top for line in prose), max(line.bottom for line in prose)
        ends = sorted(max(line.bottom for line in page.lines) for page in pages if page.lines)
        self.foot = ends[len(ends) * 3 // 4]
        """Where a full page ends."""

    def span(self, page: int) -> tuple[float, float]:
        """The heights between which a picture is no decoration of the margin. A few pages do not show them."""
        height = self._pages[page].height
        return (self.top, self.bottom) if len(self._pages) >= _ENOUGH_PAGES else (0.08 * height, 0.92 * height)

    def was_pushed(self, block: Block) -> bool:
        """Whether it opens its page because it did not fit on the last. Text would have filled the room of a float."""
        page, size = self._pages[block.page], self._style.size
        others = [line for line in page.lines if line not in block.lines]
        # Before a heading, or alone, it may be a float that was let out at a forced break.
        if not others or others[0] in self.headings or any(line.baseline < block.top for line in others):
            return False
        if block.left or not block.page or not (before := self._pages[block.page - 1].lines):
            return False
        end, least = max(line.bottom for line in before), SHORT_PAGE * size
        if not least < self.foot - end < block.bottom - max(block.top, self.top) + 2 * least:
            return False
        return not any(
            end < part.bottom - least and part.top < self.foot for part in self._pages[block.page - 1].graphics
        )

    def is_at_margin(self, line: Line) -> bool:
        return line.style == self._style and round(line.left) in self.margins

    def is_text(self, line: Line) -> bool:
        """A heading or prose. A table's row has wide gaps."""
        size = self._style.size
        is_dense = len(line.text) > 50 and line.right - line.left < 0.55 * size * len(line.text)
        return line in self.headings or self.is_at_margin(line) or (is_dense and abs(line.size - size) < 0.3)

    def gutter(self, lines: list[Line], width: float) -> float:
        """Where the second column of a page with these lines starts, or 0."""
        prose = [line for line in lines if self.is_at_margin(line)]
        own = [line.left for line in prose if line.left > 0.4 * width]
        usual = min((left + 1 for left in self.margins if left > 0.4 * width), default=0)
        # The second may hold only floats.
        return min(own, default=usual if 0 < max((line.right for line in prose), default=0) < usual else 0)
