"""Words as translation sees them: function words, numbers and punctuation count, accents and case do not."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import regex
from rapidfuzz import process
from rapidfuzz.distance import OSA

from crossbook.text.analysis import without_accents

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
TOKEN = regex.compile(rf"[\w--[{_UNSPACED}]]+|\X(?<!\s)", regex.VERSION1)
"""A word or number, a mark of punctuation, or one character of a script that has no spaces."""
_LETTERS_PER_EDIT = 8
_MOST_EDITS = 2


class Token(NamedTuple):
    key: str
    start: int
    end: int


def tokenize(text: str) -> list[Token]:
    return [Token(fold(match[0]), *match.span()) for match in TOKEN.finditer(text)]


@lru_cache(maxsize=50_000)
def fold(word: str) -> str:
    return without_accents(unicodedata.normalize("NFKC", word).casefold()).replace("’", "'")


def capitals(term: str) -> list[str]:
    """Its letters and acronyms in capitals. The capital of any other word may only open a sentence."""
    return [token.key for token in tokenize(term) if term[token.start : token.end].isupper()]


def nearest_word(key: str, known: Sequence[str]) -> str | None:
    """The known word that a typing error or an ending would explain. Short words are too easily taken for others."""
    edits = min(len(key) // _LETTERS_PER_EDIT, _MOST_EDITS)
    if not edits or not key.isalpha():
        return None
    found = process.extract(key, known, scorer=OSA.distance, score_cutoff=edits, limit=5)
    # A different beginning is more often a different meaning: "dependent" and "independent".
    return next((word for word, _, _ in found if word[:2] == key[:2]), None)
