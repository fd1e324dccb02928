"""Cuts text into words and reduces each to a stem that its other forms share."""

import re
import threading
import unicodedata
from functools import cache, lru_cache
from itertools import accumulate, compress
from typing import NamedTuple

import regex
import Stemmer

from crossbook.text.designators import NO_PAIRS, Finder, Pairs, Tokens, is_number
from crossbook.text.formulas import blank_formulas
from crossbook.text.stop_words import ELIDED, stop_words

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
    """Thread-safe. Drops formulas, numbers and stop words; folds case, accents and variant spellings.

    It keeps designators, such as the letter of "vitamin A", and the numbers that `pairs` allow.
    """

    def __init__(self, language: str) -> None:
        self.language = language
        try:
            self._stemmer = Stemmer.Stemmer(language, 0)
        except KeyError:
            self._stemmer = None
        self._stemmer_lock = threading.Lock()
        self._variants = [(re.compile(old), new) for old, new in _SPELLING_VARIANTS.get(language, [])]
        self._stop_words = frozenset(map(self._lower, stop_words(language)))
        self._designators = Finder(self._stop_words, ELIDED.get(language, ""))
        self.stem = lru_cache(maxsize=200_000)(self._stem)
        """The stem of one of `words`; empty for a stop word."""

    def words(self, text: str) -> list[str]:
        """Every word as it is spelt, stop words included."""
        text = blank_formulas(text)
        return _pattern_for(text).findall(text)

    def is_word(self, spelling: str) -> bool:
        """Of a token: it is not a number or a stop word that was kept as a designator."""
        return not is_number(spelling) and bool(self.stem(spelling))

    def stems(self, text: str) -> list[str]:
        return self.stems_and_spans(text)[0]

    def name_stems(self, name: str) -> list[str]:
        """Of a term by itself, in which every number counts."""
        return self.stems_and_spans(name, None)[0]

    def tokens(self, text: str, pairs: Pairs | None = NO_PAIRS, *, cased: bool = False) -> list[Token]:
        """The same stems, each with its place in the text.

        A book is `cased`: its "la vitamine a un effet" is not about vitamin A, though a student's "vitamine a" is.
        """
        stems, spans = self.stems_and_spans(text, pairs, cased=cased)
        return [Token(stem, text[start:end], start, end) for stem, (start, end) in zip(stems, spans, strict=True)]

    def stems_and_spans(self, text: str, pairs: Pairs | None = NO_PAIRS, *, cased: bool = False) -> Tokens:
        """`tokens` for whole books, without a Python call for each word."""
        text = blank_formulas(text)
        words, starts, ends = _cut(text)
        stems = list(map(self.stem, words))
        tokens = list(filter(None, stems)), list(zip(compress(starts, stems), compress(ends, stems), strict=True))
        doubtful = compress(zip(starts, ends, strict=True), map(self._designators.candidates.__contains__, words))
        return self._designators.find(text, doubtful, tokens, pairs, cased)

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
    return _ANY_WORD if not text.isascii() and _NOT_PLAIN.search(text) else _PLAIN_WORD


def _cut(text: str) -> tuple[list[str], list[int], list[int]]:
    """The words, their starts and their ends."""
    if _pattern_for(text) is _ANY_WORD:
        matches = list(_ANY_WORD.finditer(text))
        return [m[1] for m in matches], [m.start(1) for m in matches], [m.end(1) for m in matches]
    # Much quicker than an object for each match.
    gaps_and_words = _PLAIN_WORD.split(text)
    ends = list(accumulate(map(len, gaps_and_words)))
    return gaps_and_words[1::2], ends[:-1:2], ends[1::2]


def without_accents(word: str) -> str:
    if word.isascii():
        return word
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", word))).translate(_LIGATURES)
