"""The numbers and letters that tell terms apart: "type 2 error", "vitamin A", "m-statistic".

A letter that is also a stop word is one before a hyphen, or as a capital after a word. Elsewhere such letters, and all
numbers, are mostly nothing of the kind, so they count only beside a word that some name has them with. A Roman
numeral stands for its number on the same terms, and is otherwise a word.
"""

import re
import unicodedata
from bisect import bisect, bisect_left
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from crossbook.books.numbering import roman

Span = tuple[int, int]
Tokens = tuple[list[str], list[Span]]
"""Their stems and their places."""
Pairs = frozenset[tuple[str, str]]
"""The stems of a designator and of its word, in the order of the text. See also `_small`."""

NO_PAIRS: Pairs = frozenset()
# "X" and "XX" are as often chromosomes.
NUMERALS = {roman(value): str(value) for value in range(1, 40) if value % 10}
_ALSO_WORDS = frozenset(["vi", "xi"])
_DIGITS = r"\d²³¹\u2070\u2074-\u2079\u2080-\u2089"
_NUMBER = re.compile(rf"[{_DIGITS}\u2160-\u217f][{_DIGITS}]*+(?:[.,/]\d+)*+")
_APOSTROPHES = frozenset("'’‘´`")
_HYPHENS = frozenset("-‐‑–")
_AFTER_A_WORD = re.compile(r"[-‐‑–]|['’]s\s|\s?(?:[^\W\d]{1,3}\s)?")
_BEFORE_A_WORD = re.compile(r"(?:\.|\s?[%′°])?\s?[-‐‑–]?")
_LAST_WORD = re.compile(r"(?<=[-‐‑–\s])\w{1,2}$")
_THOUSANDS = re.compile(r"[.,](?=\d{3}\b)")


class Finder:
    """For one language. It finds what cutting into words and dropping stop words leaves out."""

    def __init__(self, stop_words: Collection[str], elided: str) -> None:
        """`elided` are the letters that are stop words only beside an apostrophe."""
        letters = [word for word in stop_words if len(word) == 1 and word.islower()]
        self._letters = frozenset([*letters, *map(str.upper, letters)])
        self._elided = frozenset(elided + elided.upper())
        self.candidates = self._letters.union(
            map(str.upper, NUMERALS), NUMERALS.keys() - stop_words, map(str.title, NUMERALS.keys() - _ALSO_WORDS)
        )
        """The words that may be designators."""

    def find(self, text: str, candidates: Iterable[Span], tokens: Tokens, pairs: Pairs | None, cased: bool) -> Tokens:
        """The tokens with the designators among them. Without `pairs`, the text is itself a name."""
        tokens = _joined(text, tokens, [span for span in candidates if self._is_one(text, span, tokens, pairs, cased)])
        if pairs is not None and not pairs:
            return tokens
        wanted = None if pairs is None else _stems_in(pairs)
        numbers = (match.span() for match in _NUMBER.finditer(text) if wanted is None or stem_of(match[0]) in wanted)
        return _joined(text, tokens, [span for span in numbers if _goes_with_a_word(text, span, tokens, pairs)])

    def _is_one(self, text: str, span: Span, tokens: Tokens, pairs: Pairs | None, cased: bool) -> bool:
        (start, end), (stems, spans) = span, tokens
        before, word, after = text[start - 1 : start], text[start:end], text[end : end + 1]
        if len(word) == 1 and (before in _APOSTROPHES or after in _APOSTROPHES):
            return False
        if len(word) == 1 and after in _HYPHENS and before not in _HYPHENS:
            # The V of "V-statistic" is no 5, and "a-t-il" is a verb.
            return word in self._letters and not text.startswith("t-", end + 1)
        at = bisect_left(spans, span)
        follows_a_word = at > 0 and spans[at - 1][1] == start - 1 and (before.isspace() or before in _HYPHENS)
        if word.isupper() and (follows_a_word or (after.isdigit() and word in self._letters)):
            return True
        if word in self._elided or (len(word) > 1 and word not in _ALSO_WORDS):
            return _goes_with_a_word(text, span, tokens, pairs)
        if not (follows_a_word or (word.isupper() and at > 0)):
            return False
        stem = _small(word) if cased and word.islower() else stem_of(word)
        is_named = not after if pairs is None else (stems[at - 1], stem) in pairs
        return is_named and bool(_AFTER_A_WORD.fullmatch(text, spans[at - 1][1], start))


def _goes_with_a_word(text: str, span: Span, tokens: Tokens, pairs: Pairs | None) -> bool:
    (start, end), (stems, spans) = span, tokens
    stem, before, after = stem_of(text[start:end]), bisect_left(spans, span) - 1, bisect(spans, span)
    may_follow = before >= 0 and (pairs is None or (stems[before], stem) in pairs)
    if may_follow and _AFTER_A_WORD.fullmatch(text, spans[before][1], start):
        return True
    may_lead = after < len(spans) and (pairs is None or (stem, stems[after]) in pairs)
    return may_lead and bool(_BEFORE_A_WORD.fullmatch(text, end, spans[after][0]))


def _joined(text: str, tokens: Tokens, designators: list[Span]) -> Tokens:
    """A numeral takes the place of the word that it was read as."""
    if not designators:
        return tokens
    stems: list[str] = []
    spans: list[Span] = []
    done = 0
    for start, end in designators:
        at = bisect_left(tokens[1], (start, end))
        stems += [*tokens[0][done:at], stem_of(text[start:end])]
        spans += [*tokens[1][done:at], (start, end)]
        done = bisect(tokens[1], (start, end))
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


def pairs_in(names: Iterable[Sequence[str]], spellings: Iterable[str] = ()) -> Pairs:
    """Of names that are given as stems. A designator goes with the word before it; a leading one, with the next.

    Their `spellings` tell which end in a small letter, as "chlorophyll a" does and "vitamin A" does not.
    """
    names = list(names)
    ends = (_LAST_WORD.search(spelling) for spelling in spellings)
    return frozenset(
        (name[max(at - 1, 0)], name[max(at, 1)])
        for name in names
        if len(name) > 1
        for at, stem in enumerate(name)
        if len(stem) == 1 or is_number(stem)
    ).union(
        (name[-2], _small(end[0]))
        for name, end in zip(names, ends, strict=False)
        if len(name) > 1 and end and end[0].islower() and stem_of(end[0]) == name[-1]
    )


def _small(designator: str) -> str:
    """In a pair, it says that a name has the designator in lower case. No stem looks like it."""
    return f"small {designator}"


def signatures(terms: Sequence[str]) -> NDArray[np.str_]:
    """Of terms that are given as joined stems: their Latin letters and their numbers, joined likewise. (term)

    Other letters say nothing across languages: the "α-Fehler" is the "type I error".
    """
    return np.array([" ".join(filter(None, map(_in_any_language, term.split(" ")))) for term in terms], np.str_)


def _in_any_language(stem: str) -> str:
    if is_number(stem):
        return "".join(str(unicodedata.decimal(sign, sign)) for sign in _THOUSANDS.sub("", stem).replace(",", "."))
    # The V is a letter in "V de Cramér" and a numeral in "Cramérs V".
    return NUMERALS.get(stem, stem) if len(stem) == 1 and "a" <= stem <= "z" else ""


def contradict(some: NDArray[np.str_], others: NDArray[np.str_]) -> NDArray[np.bool_]:
    """Of signatures: each has a designator that the other lacks. One alone may be spelt out, as in "erster Art"."""
    (ours, rows), (theirs, columns) = (np.unique(side, return_inverse=True) for side in (some, others))
    our_sets, their_sets = ([set(signature.split()) for signature in side] for side in (ours, theirs))
    table = np.array([not (one <= other or other <= one) for one in our_sets for other in their_sets], bool)
    return np.asarray(table[rows.reshape(some.shape) * len(theirs) + columns.reshape(others.shape)])
