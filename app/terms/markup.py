"""Finds stretches of a section's text in its sanitised HTML, and wraps them."""

import html
import re
from bisect import bisect_right
from dataclasses import dataclass

from rapidfuzz.distance import Prefix

from crossbook.text.formulas import blank_formulas

_TAG = re.compile(r"""(<(?:[^>"]|"[^"]*")*>)""")
_NAME = re.compile(r"<(/?)(\w+)")
_LEFT_ALONE = frozenset(["a", "code", "h2", "h3", "h4", "h5", "h6", "kbd", "math", "pre", "samp", "summary", "var"])
_CONTEXT = 60


@dataclass(frozen=True, slots=True)
class Span:
    """Of a page's text."""

    start: int
    end: int


class Page:
    """HTML as its text and its tags. Sanitised HTML has `<` only where a tag starts, and closes what it opens."""

    def __init__(self, markup: str) -> None:
        pieces = _TAG.split(markup)
        self._tags = [*pieces[1::2], ""]
        self._nodes = [html.unescape(piece) for piece in pieces[::2]]
        self._starts: list[int] = []
        self._is_free: list[bool] = []
        prose, length = [], 0
        depth = dict.fromkeys(_LEFT_ALONE, 0)
        for node, tag in zip(self._nodes, self._tags, strict=True):
            self._starts.append(length)
            self._is_free.append(not any(depth.values()))
            prose.append(" " * len(node) if depth["math"] else node)
            length += len(node)
            if (name := _NAME.match(tag)) and name[2] in depth:
                depth[name[2]] += -1 if name[1] else 1
        self.text = "".join(prose)

    def find(self, text: str, start: int, end: int) -> Span | None:
        """Where `text[start:end]` stands here, told from its repetitions by the letters around it.

        None if it is missing, runs across tags, or lies in maths, code, a heading or a link.
        """
        wanted = _surroundings(text, start, end)

        def likeness(match: re.Match[str]) -> int:
            around = _surroundings(self.text, *match.span())
            return sum(map(Prefix.similarity, wanted, around))

        pattern = r"\s+".join(map(re.escape, text[start:end].split()))
        best = max(re.finditer(pattern, self.text), key=likeness, default=None)
        if best is None:
            return None
        node = self._node_at(best.start())
        return Span(*best.span()) if self._is_free[node] and node == self._node_at(best.end() - 1) else None

    def wrapped(self, opening_tags: dict[Span, str], closing_tag: str) -> str:
        """The spans come from `find`, and do not overlap."""
        pieces, spans = [], sorted(opening_tags, key=lambda span: -span.start)
        for start, node, tag in zip(self._starts, self._nodes, self._tags, strict=True):
            done = 0
            while spans and spans[-1].start < start + len(node):
                span = spans.pop()
                before, within = node[done : span.start - start], node[span.start - start : span.end - start]
                pieces += [_escaped(before), opening_tags[span], _escaped(within), closing_tag]
                done = span.end - start
            pieces += [_escaped(node[done:]), tag]
        return "".join(pieces)

    def _node_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1


def _surroundings(text: str, start: int, end: int) -> tuple[str, str]:
    """The letters before and after, both read away from the stretch."""
    before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
    return _letters(before)[::-1], _letters(after)


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, blank_formulas(text)))


def _escaped(text: str) -> str:
    return html.escape(text, quote=False)
