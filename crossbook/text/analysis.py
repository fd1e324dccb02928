"""Cuts text into words and reduces each to a stem that its other forms share."""

import re
import threading
import unicodedata
from functools import cache, lru_cache
from itertools import compress
from operator import methodcaller
from typing import NamedTuple

import regex
import Stemmer

from crossbook.text.formulas import blank_formulas
from crossbook.text.stop_words import stop_words

_SYLLABIC = r"\p{Han}\p{Hangul}"
_UNSPACED = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_KANA = r"\p{Katakana}\p{Hiragana}ー"
_ALPHABETIC = rf"[\p{{L}}--[{_SYLLABIC}{_UNSPACED}{_KANA}]]"
_CLUSTER = rf"(?:[\p{{L}}&&[{_UNSPACED}]]\p{{M}}*+)"
# Scripts that mark no word boundaries give overlapping runs of two characters, or of three where a character is a
# sound rather than a syllable. Hiragana is mostly grammar, and is skipped.
_ANY_WORD = regex.compile(
    rf"(?|({_ALPHABETIC}(?:{_ALPHABETIC}|[\p{{M}}\xad\u200c\u200d])*+)"
    rf"|(?=([{_SYLLABIC}]{{2}})).|(?<![{_SYLLABIC}])([{_SYLLABIC}])"
    r"|(\p{Katakana}[\p{Katakana}ー\p{M}]*+)"
    rf"|(?=({_CLUSTER}{{3}})){_CLUSTER}|(?<![{_UNSPACED}])({_CLUSTER}{{1,2}}))",
    regex.VERSION1,
)
# Finds the same words several times faster in text that has none of those scripts and no combining marks.
_PLAIN_WORD = re.compile(r"([^\W\d_²³¹¼½¾\u2070-\u218f\u2460-\u24ff\u2776-\u2793]+)")
_NOT_PLAIN = re.compile(r"[\xad\u0300-\u036f\u0483-\u0489\u0590-\u1dff\u200c\u200d\u2e80-\ufaff\U00020000-\U0003ffff]")
_INVISIBLE = re.compile(r"[\xad\u200c\u200d]")
_ACCENTS = re.compile(r"[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]")
_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "ı": "i"})
_SPELLING_VARIANTS = {
    "de": [("ph", "f"), (r"(?<=n)ti(?=al|ell)", "zi"), (r"(.)\1\1", r"\1\1")],
    "en": [
        (r"(?<=the|aly|cri|gno|pha)ses$", "sis"),
        (r"(?<=matr|pend)ices$", "ix"),
        (r"(?<=ind|ert)ices$", "ex"),
        (r"^(maxim|minim|extrem|optim|suprem|spectr|strat|quant)a$", r"\1um"),
        (r"^(criteri|phenomen)a$", r"\1on"),
        (r"(?<=\w{3}[iy])s(?=e[drs]?$|ing$|ations?$)", "z"),
        (r"(?<=\w{3})our", "or"),
        (r"(?<=\w\w[tb])re(s?)$", r"er\1"),
    ],
}
_LONGEST_WORD = 60
_PREFIX_AS_STEM = 7
"""Without a stemmer, the first letters of a word stand for its stem."""


class Token(NamedTuple):
    stem: str
    spelling: str
    start: int
    end: int
    """`text[start:end]` is the spelling."""


class Analyzer:
    """Thread-safe. Drops formulas, numbers and stop words; folds case, accents and variant spellings."""

    def __init__(self, language: str) -> None:
        self.language = language
        try:
            self._stemmer = Stemmer.Stemmer(language, 0)
        except KeyError:
            self._stemmer = None
        self._stemmer_lock = threading.Lock()
        self._variants = [(re.compile(old), new) for old, new in _SPELLING_VARIANTS.get(language, [])]
        self._stop_words = frozenset(map(self._lower, stop_words(language)))
        self.stem = lru_cache(maxsize=200_000)(self._stem)
        """The stem of one of `words`; empty for a stop word."""

    def words(self, text: str) -> list[str]:
        """Every word as it is spelt, stop words included."""
        text = blank_formulas(text)
        return _pattern_for(text).findall(text)

    def stems(self, text: str) -> list[str]:
        return list(filter(None, map(self.stem, self.words(text))))

    def tokens(self, text: str) -> list[Token]:
        """The same stems, each with its place in the text."""
        stems, spans = self.stems_and_spans(text)
        return [Token(stem, text[start:end], start, end) for stem, (start, end) in zip(stems, spans, strict=True)]

    def stems_and_spans(self, text: str) -> tuple[list[str], list[tuple[int, int]]]:
        """`tokens` for whole books, without a Python call for each word."""
        text = blank_formulas(text)
        matches = list(_pattern_for(text).finditer(text))
        stems = list(map(self.stem, map(methodcaller("group", 1), matches)))
        return list(filter(None, stems)), list(map(methodcaller("span", 1), compress(matches, stems)))

    def _lower(self, word: str) -> str:
        word = unicodedata.normalize("NFKC", _INVISIBLE.sub("", word))
        if self.language in ("tr", "az"):
            word = word.replace("I", "ı").replace("İ", "i")
        return word.casefold()

    def _stem(self, word: str) -> str:
        word = self._lower(word)
        if word in self._stop_words or len(word) > _LONGEST_WORD:
            return ""
        for old, new in self._variants:
            word = old.sub(new, word)
        if self._stemmer is None:
            return without_accents(word)[:_PREFIX_AS_STEM]
        # Stemmers know their suffixes by their accents, so these go last.
        with self._stemmer_lock:
            return without_accents(self._stemmer.stemWord(word))


analyzer_for = cache(Analyzer)
"""Shared, because an analyzer remembers its stems."""


def _pattern_for(text: str) -> "re.Pattern[str] | regex.Pattern[str]":
    return _ANY_WORD if _NOT_PLAIN.search(text) else _PLAIN_WORD


def without_accents(word: str) -> str:
    if word.isascii():
        return word
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", word))).translate(_LIGATURES)
