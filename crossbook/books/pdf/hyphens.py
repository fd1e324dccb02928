"""Joining lines whose last word is broken. The book's own spelling elsewhere decides whether the hyphen stays."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

_PUNCTUATION = ".,;:!?()[]{}\"'“”„‘’«»*"
_LAST_WORD = re.compile(r"\w*$")
_FIRST_WORD = re.compile(r"\w*")
_ELISION = re.compile(r"^\w{1,2}['’]")
_CONJUNCTION = re.compile("und|oder|bzw|sowie|bis|als|noch|and|or|nor|to|et|ou|en|of|och|eller|og|ja|tai|és")
_UNSPACED = re.compile("[\u0e00-\u0eff\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]{2}")
"""Scripts that put no spaces between words."""


class Spelling:
    """The words of one book."""

    def __init__(self, lines: list[str]) -> None:
        self._words = Counter[str]()
        self._compounds = Counter[tuple[str, str]]()
        breaks = [(above, below) for above, below in pairwise(lines) if _is_broken(above)]
        tokens = Counter(" ".join(lines).lower().split())
        # The halves of broken words are no evidence of how the book spells.
        tokens.subtract(half.lower() for a, b in breaks for half in (a.rpartition(" ")[2], b.partition(" ")[0]))
        for token, count in tokens.items():
            if count > 0:
                parts = (token if token.isalpha() else _ELISION.sub("", token.strip(_PUNCTUATION))).split("-")
                for part in parts:
                    self._words[part] += count
                for pair in pairwise(parts):
                    self._compounds[pair] += count
        self._prefixes = Counter(left for left, right in self._compounds if right)
        joined = sum("".join(_halves(above, below)).lower() in self._words for above, below in breaks)
        self._breaks_words = len(breaks) < 10 or joined > 0.15 * len(breaks)
        """Word processors by default break a line only at a hyphen that is there anyway."""

    def join(self, lines: Iterable[str]) -> str:
        pieces: list[str] = []
        for line in lines:
            if pieces and _is_broken(pieces[-1]):
                pieces[-1] = pieces[-1][:-1] + self._joint(*_halves(pieces[-1], line))
            elif pieces and not _UNSPACED.match(pieces[-1][-1:] + line[:1]):
                pieces.append(" ")
            pieces.append(line)
        return "".join(pieces)

    def _joint(self, left: str, right: str) -> str:
        """What stands between the two halves in running text."""
        a, b = left.lower(), right.lower()
        closed, hyphenated = self._words[a + b], self._compounds[a, b]
        if not right:
            return "- "
        if _CONJUNCTION.fullmatch(right) and not closed and not hyphenated and (len(right) > 2 or self._words[b] > 20):
            return "- "
        if len(left) < 2 or not (left[-1].isalpha() and right[0].isalpha()):
            return "-"
        changes_case = not right.isupper() if left.isupper() else right[0].isupper()
        if changes_case and closed <= hyphenated:
            return "-"
        if closed or hyphenated:
            return "" if closed >= hyphenated else "-"
        both_words = min(len(a), len(b)) > 2 and a in self._words and b in self._words
        return "-" if not self._breaks_words or (both_words and self._prefixes[a] and left.islower()) else ""


def _is_broken(line: str) -> bool:
    return line.endswith("-") and line[-2:-1].isalnum()


def _halves(above: str, below: str) -> tuple[str, str]:
    left, right = _LAST_WORD.search(above[-60:-1]), _FIRST_WORD.match(below)
    return left[0] if left else "", right[0] if right else ""
