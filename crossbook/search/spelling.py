"""Tells a query's language, and writes it as the collection would. That is why accents and case do not matter."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from babel import Locale

from crossbook.books.language_model import language_model
from crossbook.text.analysis import analyzer_for
from crossbook.text.stop_words import stop_words
from crossbook.translation.tokens import TOKEN, fold, nearest_word, tokenize

_LEAST_KNOWN = 0.25
"""The share of a query's letters that a language must know."""
_FUNCTION_WORD = 3
"""Counts as so many more letters: it may be all that is known of a language."""
_FUNCTION_RANK, _GLOSSARY_RANK, _UNKNOWN_RANK = 30, 2_000, 100_000
"""A word's frequency is the inverse of its rank (Zipf's law). These stand in where the books give none as good."""
_MENDED = 0.5
"""How much a word counts that a language knows only after mending."""
_FOREIGN = 4
"""Taken from the evidence for a language that the collection does not have."""
_GENERAL_MODEL = 0.35
"""The weight of a general model of letter sequences, which knows nothing of the subject."""
_MOST_WORDS_MENDED = 4
"""A longer query survives a typing error, and has more sound words that the books happen to lack."""
_CAPITAL_AFTER_A_WORD = re.compile(r"\b(\w+) ([A-Z])\b")
_CODE = re.compile(r"[A-Za-z]{1,2}\d[A-Za-z\d]*")

ByLanguage = Mapping[str, Sequence[str]]


def script_of(text: str) -> str:
    """Of most of its letters, by the first word of their Unicode names: "LATIN", "CYRILLIC", "CJK"."""
    scripts = Counter(unicodedata.name(letter, "").partition(" ")[0] for letter in text if letter.isalpha())
    return max(scripts, key=scripts.__getitem__, default="")


class _Fit(NamedTuple):
    is_term: bool
    evidence: float
    letters: int
    """Of the words that are known."""


class _Words:
    """Those of one language, by their folded keys."""

    def __init__(self, language: str, words: Sequence[str], terms: Sequence[str], phrases: Sequence[str]) -> None:
        self.language = language
        self.capitals = {
            (fold(word), fold(letter))
            for name in chain(terms, phrases)
            for word, letter in _CAPITAL_AFTER_A_WORD.findall(name)
        }
        """Letters that are something else after other words: the I of "World War I"."""
        self._function_words = set(map(fold, stop_words(language)))
        self.terms = {" ".join(_keys(term)) for term in terms}
        self.spellings: dict[str, str] = {}
        self.accented: dict[str, str] = {}
        """For words that only an accent tells apart: "zählen" is not "Zahlen"."""
        of_terms = TOKEN.findall(" ".join(terms))
        for written in chain(stop_words(language), words, of_terms):
            word = unicodedata.normalize("NFKC", written)
            if self.spellings.setdefault(key := fold(word), word) != word and key != word.casefold():
                self.accented.setdefault(word.casefold(), word)
        self.keys = list(self.spellings)
        self.evidence: dict[str, float] = {}
        """The logarithm of how much commoner a word is than one that the language is not known to have."""
        for rank, word in chain(
            enumerate(words, _FUNCTION_RANK),
            ((_FUNCTION_RANK, word) for word in stop_words(language)),
            ((_GLOSSARY_RANK, word) for word in of_terms),
        ):
            key = fold(word)
            self.evidence[key] = max(self.evidence.get(key, 1), math.log(_UNKNOWN_RANK / rank))

    def fit(self, keys: list[str], strange: set[str]) -> _Fit:
        bases = self.bases(keys, strange)
        read = [bases.get(key, key) for key in keys]
        known = [(key, word) for key, word in zip(keys, read, strict=True) if _is_word(key) and word in self.evidence]
        return _Fit(
            is_term=" ".join(read) in self.terms,
            evidence=sum(self.evidence[word] * (1 if word == key else _MENDED) for key, word in known),
            letters=sum(len(key) + _FUNCTION_WORD * (key in self._function_words) for key, _ in known),
        )

    def spelling(self, word: str) -> str:
        usual = self.spellings[fold(word)]
        return usual if usual.casefold() == word.casefold() else self.accented.get(word.casefold(), usual)

    def bases(self, keys: list[str], strange: set[str]) -> dict[str, str]:
        """The known words of which the `strange` ones are inflections or mistypings."""
        bases = {}
        for key in strange:
            if near := nearest_word(key, self.keys):
                shorter = (base for base in (key[:-1], key[:-2]) if base in self.spellings)
                bases[key] = next((base for base in shorter if self.is_inflection(key, base)), near)
        known = [key in bases or key in self.spellings for key in keys if _is_word(key)]
        # Otherwise it is likelier a related language: "mínimo común múltiplo" has no error for "multiply".
        return bases if sum(known) > len(known) / 2 else {}

    def is_inflection(self, key: str, base: str) -> bool:
        stem = analyzer_for(self.language).stem
        return stem(key) in (stem(base), stem(self.spellings[base]))


class Speller:
    def __init__(self, words: ByLanguage, terms: ByLanguage, phrases: ByLanguage) -> None:
        """The words of the books as they are spelt, the commonest first; the glossary's terms; the books' terms."""
        own = dict.fromkeys([*words, *terms])
        languages = dict.fromkeys([*own, *filter(stop_words, sorted(Locale("en").languages))])
        self._languages = {
            code: _Words(code, words.get(code, ()), terms.get(code, ()), phrases.get(code, ())) for code in languages
        }
        self._in_collection = [self._languages[code] for code in own]
        self._general = language_model()

    def language_of(self, text: str) -> str | None:
        """One in which it is a term of the glossary, and then the one in which its words and letters are commonest.

        Merely knowing the words says little: books quote other languages, and program code.
        """
        keys = _keys(text)
        strange = self._strange(keys)
        fits = {code: fit for code, known in self._languages.items() if (fit := known.fit(keys, strange)).letters}
        if max((fit.letters for fit in fits.values()), default=0) <= _LEAST_KNOWN * sum(
            map(str.isalpha, "".join(keys))
        ):
            return None
        likelihoods = dict(self._general.rank(f" {' '.join(keys)} "))
        best = max(likelihoods.get(code, -math.inf) for code in fits)

        def worth(code: str) -> tuple[bool, float]:
            behind = best - likelihoods[code] if code in likelihoods else 0
            is_foreign = self._languages[code] not in self._in_collection
            return fits[code].is_term, fits[code].evidence - _GENERAL_MODEL * behind - _FOREIGN * is_foreign

        return max(fits, key=worth)

    def respell(self, text: str, language: str | None) -> str:
        """Known words get their usual accents and case, and lose a typing error. Others go to lower case.

        Codes such as B12 and H2O go to capitals.
        """
        text = unicodedata.normalize("NFC", text)
        own, keys = self._languages.get(language or ""), _keys(text)
        bases = own.bases(keys, self._strange(keys)) if own else {}

        before = {token.start: previous.key for previous, token in pairwise(tokenize(text))}

        def usual(word: str, start: int) -> str:
            key = fold(word)
            if not _is_word(word):
                return word
            if own and (before.get(start), key) in own.capitals:
                return word.upper()
            if own and key in own.spellings:
                return own.spelling(word)
            if others := [known for known in self._in_collection if key in known.spellings]:
                return max(others, key=lambda known: known.evidence[key]).spelling(word)
            # Another ending is no error, and the stemmer's business.
            if own and key in bases and not own.is_inflection(key, bases[key]):
                return own.spellings[bases[key]]
            return word.upper() if _CODE.fullmatch(word) else word.lower()

        return TOKEN.sub(lambda word: usual(word[0], word.start()), text)

    def _strange(self, keys: list[str]) -> set[str]:
        """The words that may be typing errors."""
        if len(keys) > _MOST_WORDS_MENDED:
            return set()
        return {key for key in keys if not any(key in known.spellings for known in self._in_collection)}


def _is_word(key: str) -> bool:
    """As "CO2" is."""
    return any(map(str.isalpha, key))


def _keys(text: str) -> list[str]:
    """Of its words and numbers."""
    return [token.key for token in tokenize(text) if token.key[:1].isalnum()]
