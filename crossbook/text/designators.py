"""The numbers and letters that tell terms apart: "type 2 error", "vitamin A", "m-statistic".

A letter that is also a stop word is one before a hyphen, or as a capital after a word. Elsewhere such letters, and all
numbers, are mostly nothing of the kind, so they count only beside a word that some name has them with.
"""

import re
import unicodedata
from bisect import bisect
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from crossbook.books.numbering import roman

Span = tuple[int, int]
Tokens = tuple[list[str], list[Span]]
"""Their stems and their places."""
Pairs = frozenset[tuple[str, str]]
"""The stems of a designator and of its word, in the order of the text."""

NO_PAIRS: Pairs = frozenset()
# "X" and "XX" are as often chromosomes.
NUMERALS = {roman(value): str(value) for value in range(1, 40) if value % 10}
_DIGITS = r"\d²³¹\u2070\u2074-\u2079\u2080-\u2089"
_NUMBER = re.compile(rf"[{_DIGITS}\u2160-\u217f][{_DIGITS}]*+(?:[.,/]\d+)*+")
_APOSTROPHES = frozenset("'’‘´`")
_HYPHENS = frozenset("-‐‑–")
_AFTER_A_WORD = re.compile(r"[-‐‑–]|\s?(?:[^\W\d]{1,3}\s)?")
_BEFORE_A_WORD = re.compile(r"(?:\.|\s?[%′°])?\s?[-‐‑–]?")


class Finder:
    """For one language. It finds what cutting into words and dropping stop words leaves out."""

    def __init__(self, stop_words: Iterable[str], elided: str) -> None:
        """`elided` are the letters that are stop words only beside an apostrophe."""
        letters = [word for word in stop_words if len(word) == 1 and word.islower()]
        self.letters = frozenset([*letters, *map(str.upper, letters)])
        self._elided = elided + elided.upper()

    def find(self, text: str, letters: Iterable[Span], tokens: Tokens, pairs: Pairs | None) -> Tokens:
        """The tokens with the designators among them. Without `pairs`, the text is itself a name."""
        tokens = _joined(text, tokens, [span for span in letters if self._is_one(text, span, tokens, pairs)])
        if pairs is not None and not pairs:
            return tokens
        wanted = None if pairs is None else _stems_in(pairs)
        numbers = (match.span() for match in _NUMBER.finditer(text) if wanted is None or stem_of(match[0]) in wanted)
        return _joined(text, tokens, [span for span in numbers if _goes_with_a_word(text, span, tokens, pairs)])

    def _is_one(self, text: str, span: Span, tokens: Tokens, pairs: Pairs | None) -> bool:
        (start, end), (stems, spans) = span, tokens
        before, letter, after = text[start - 1 : start], text[start], text[end : end + 1]
        if before in _APOSTROPHES or after in _APOSTROPHES:
            return False
        at = bisect(spans, span)
        follows_a_word = at > 0 and spans[at - 1][1] == start - 1 and (before.isspace() or before in _HYPHENS)
        if (after in _HYPHENS and before not in _HYPHENS) or (letter.isupper() and (follows_a_word or after.isdigit())):
            return True
        if letter in self._elided:
            return _goes_with_a_word(text, span, tokens, pairs)
        if not (follows_a_word or (letter.isupper() and at > 0)):
            return False
        if pairs is None:
            return not after
        return (stems[at - 1], stem_of(letter)) in pairs and bool(
            _AFTER_A_WORD.fullmatch(text, spans[at - 1][1], start)
        )


def _goes_with_a_word(text: str, span: Span, tokens: Tokens, pairs: Pairs | None) -> bool:
    (start, end), (stems, spans) = span, tokens
    stem, at = stem_of(text[start:end]), bisect(spans, span)
    may_follow = at > 0 and (pairs is None or (stems[at - 1], stem) in pairs)
    if may_follow and _AFTER_A_WORD.fullmatch(text, spans[at - 1][1], start):
        return True
    may_lead = at < len(spans) and (pairs is None or (stem, stems[at]) in pairs)
    return may_lead and bool(_BEFORE_A_WORD.fullmatch(text, end, spans[at][0]))


def _joined(text: str, tokens: Tokens, designators: list[Span]) -> Tokens:
    if not designators:
        return tokens
    stems: list[str] = []
    spans: list[Span] = []
    done = 0
    for start, end in designators:
        at = bisect(tokens[1], (start, end))
        stems += [*tokens[0][done:at], stem_of(text[start:end])]
        spans += [*tokens[1][done:at], (start, end)]
        done = at
    return stems + tokens[0][done:], spans + tokens[1][done:]


@lru_cache(maxsize=16)
def _stems_in(pairs: Pairs) -> frozenset[str]:
    return frozenset(chain.from_iterable(pairs))


@lru_cache(maxsize=10_000)
def stem_of(designator: str) -> str:
    """2, II and ₂ have the same."""
    plain = unicodedata.normalize("NFKC", designator).lower()
    return NUMERALS.get(plain, plain)


def is_number(stem: str) -> bool:
    return stem[:1].isdigit()


def pairs_in(names: Iterable[Sequence[str]]) -> Pairs:
    """Of names that are given as stems. A designator goes with the word before it; a leading one, with the next."""
    return frozenset(
        (name[max(at - 1, 0)], name[max(at, 1)])
        for name in names
        if len(name) > 1
        for at, stem in enumerate(name)
        if len(stem) == 1 or is_number(stem)
    )


def signatures(terms: Sequence[str]) -> NDArray[np.int64]:
    """Of terms that are given as joined stems: a bit for each Latin letter and each number. (term)

    Other letters say nothing across languages: the "α-Fehler" is the "type I error".
    """

    def bit(stem: str) -> int:
        if is_number(stem):
            return 1 << (26 + int("".join(filter(str.isdecimal, stem[:9])) or 0) % 37)
        return 1 << (ord(stem) - ord("a")) if len(stem) == 1 and "a" <= stem <= "z" else 0

    return np.array([sum(set(map(bit, term.split(" ")))) for term in terms], np.int64)


def contradict(some: NDArray[np.int64], others: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Of signatures: each has a designator that the other lacks. One alone may be spelt out, as in "erster Art"."""
    return np.asarray(((some & ~others) != 0) & ((others & ~some) != 0))
