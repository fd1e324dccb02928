"""Figures and tables at the head or foot of a page, which is where a typesetter moves them. They have captions."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import takewhile

from crossbook.books.pdf.body import Body
from crossbook.books.pdf.text_area import TextArea
from crossbook.books.pdf.types import Block, Line, Page

_KINDS = (
    "fig|tab|abb|afb|ill|ilu|cua|qua|gra|grá|dia|cha|exh|pla|lis|alg|box|bil|kuv|tau|rys|ryc|obr|sli|şek|joo"
    "|рис|таб|фиг|σχή|εικ|πίν|شكل|جدو|איו|טבל|图|圖|図|表|그림|표"
)
_LABEL = rf"(?i:({_KINDS})[^\W\d]{{0,9}}\.?)\s?"
_NUMBER = r"(?:[A-Z]\.?)?\d+(?:[.-]\d+)*"
_CAPTION = re.compile(rf"{_LABEL}({_NUMBER}) ?([:.–—-]|$|(?<= )(?![a-zà-ÿа-я(]))")
_MENTION = re.compile(rf"{_LABEL}({_NUMBER}(?:[a-z]?(?:,\s|\s?–\s?|,?\s\w{{1,3}}\s){_NUMBER})*)")
_APART = 2.2
"""In font sizes: the least step from a float to the text beside it."""


@dataclass(frozen=True, slots=True)
class Float:
    kind: str
    """The start of its label, such as `fig`."""
    number: str
    caption: Line
    block: Block

    def is_named_in(self, text: str) -> bool:
        """As in `Fig. 3` or `figures 2 and 3`."""
        mentions = _MENTION.findall(text) if self.number in text else []
        return any(
            kind.lower() == self.kind and self.number in re.findall(_NUMBER, listed) for kind, listed in mentions
        )


@dataclass(frozen=True, slots=True)
class _Caption:
    kind: str
    number: str
    lines: list[Line]
    left: float
    right: float
    """Of its column."""
    above: list[Line]
    below: list[Line]
    """The other lines of its column, nearest first."""


def find_floats(body: Body, pages: list[Page], area: TextArea, dropped: set[int]) -> list[Float]:
    return _Finder(body, pages, area, dropped).floats()


class _Finder:
    def __init__(self, body: Body, pages: list[Page], area: TextArea, dropped: set[int]) -> None:
        self._body = body
        self._pages = pages
        self._area = area
        self._size = body.style.size
        self._captions = self._find_captions(dropped)
        self._in_captions = {line for caption in self._captions for line in caption.lines}

    def floats(self) -> list[Float]:
        """A book sets the captions of one kind on one side: the one opposite to where most of them have room."""
        votes = Counter[str]()
        for caption in self._captions:
            over = caption.lines[0].top - self._reach(caption, upwards=True, to_edge=True)[1]
            under = self._reach(caption, upwards=False, to_edge=True)[1] - caption.lines[-1].bottom
            over, under = (
                min(over, caption.lines[0].top - self._area.top),
                min(under, self._area.bottom - caption.lines[-1].bottom),
            )
            votes[caption.kind] += 1 if over > under else -1
        found = (self._float(caption, upwards=votes[caption.kind] > 0) for caption in self._captions)
        return [item for item in found if item]

    def _float(self, caption: _Caption, upwards: bool) -> Float | None:
        at_head, at_foot = (not any(map(self._is_text, lines)) for lines in (caption.above, caption.below))
        if not (at_head or at_foot):
            return None
        content, edge = self._reach(caption, upwards, to_edge=at_head if upwards else at_foot)
        first, last = caption.lines[0], caption.lines[-1]
        top, bottom = (edge, last.bottom) if upwards else (first.top, edge)
        if at_head and at_foot and self._in_captions.isdisjoint(caption.above + caption.below):
            # Alone on its page, it may be set sideways.
            content, top, bottom = caption.above + caption.below, 0, self._pages[first.page].height
        lines = {*content, *caption.lines}
        in_order = [
            line for position in self._body.on_page(first.page) if (line := self._body.lines[position]) in lines
        ]
        block = Block(first.page, caption.left, top, caption.right, bottom, in_order)
        return Float(caption.kind, caption.number, first, block)

    def _reach(self, caption: _Caption, upwards: bool, to_edge: bool) -> tuple[list[Line], float]:
        """The lines on one side that are the float's, and where it ends. Towards the text, a gap ends it too."""
        last = caption.lines[0 if upwards else -1]
        content: list[Line] = []
        for line in caption.above if upwards else caption.below:
            apart = abs(line.baseline - last.baseline) > (_APART if content else 2 * _APART) * self._size
            ends = line in self._in_captions or line in self._area.headings or self._area.is_at_margin(line)
            if ends or (apart and (self._is_text(line) if to_edge else abs(line.size - self._size) < 0.3)):
                return content, line.bottom if upwards else line.top
            content.append(last := line)
        return content, 0 if upwards else self._pages[last.page].height

    def _is_text(self, line: Line) -> bool:
        return line not in self._in_captions and self._area.is_text(line)

    def _find_captions(self, dropped: set[int]) -> list[_Caption]:
        """A sentence may start a line with `Figure 3.` too, but lacks the gap before it, or the book's usual sign."""
        lines = self._body.lines
        found = [
            (position, match)
            for position, line in enumerate(lines)
            if (match := _CAPTION.match(line.text)) and position not in dropped and line not in self._area.headings
            if not (self._body.continues(position) and self._area.is_at_margin(lines[position - 1]))
        ]
        signs = Counter((match[1].lower(), match[3]) for _, match in found)
        usual = dict(kind_and_sign for kind_and_sign, _ in reversed(signs.most_common()))
        return [self._caption(position, match) for position, match in found if usual[match[1].lower()] == match[3]]

    def _caption(self, position: int, match: re.Match[str]) -> _Caption:
        body = self._body
        first, on_page = body.lines[position], body.on_page(body.lines[position].page)

        def goes_on(at: int) -> bool:
            return body.continues(at) and body.lines[at].baseline - body.lines[at - 1].baseline < 1.4 * first.size

        own = [first, *(body.lines[at] for at in takewhile(goes_on, range(position + 1, on_page.stop)))]
        others = sorted(
            (line for line in body.lines[on_page.start : on_page.stop] if line not in own),
            key=lambda line: line.baseline,
        )
        width = self._pages[first.page].width
        gutter = self._area.gutter(others, width)
        left, right = 0.0, width
        if gutter and first.left >= gutter - 2:
            left = gutter - 2
        elif gutter and max(line.right for line in own) < gutter:
            right = gutter - 2
        column = [line for line in others if left <= line.left < right]
        above = [line for line in reversed(column) if line.baseline < first.baseline]
        below = [line for line in column if line.baseline >= first.baseline]
        return _Caption(match[1].lower(), match[2], own, left, right, above, below)
