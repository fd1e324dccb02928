"""Tells a query's language, and writes it as the collection would. That is why accents and case do not matter."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain

from babel import Locale

from crossbook.text.stop_words import stop_words
from crossbook.translation.tokens import TOKEN, fold, nearest_word, tokenize

_LEAST_KNOWN = 0.25
"""The share of a query's letters that a language must explain."""
_FUNCTION_WORD = 3
"""Counts as so many more letters: content words are often shared between languages."""
_MOST_WORDS_MENDED = 4
"""A longer query survives a typing error, and has more sound words that the books happen to lack."""


def script_of(text: str) -> str:
    """Of most of its letters, by the first word of their Unicode names: "LATIN", "CYRILLIC", "CJK"."""
    scripts = Counter(unicodedata.name(letter, "").partition(" ")[0] for letter in text if letter.isalpha())
    return max(scripts, key=scripts.__getitem__, default="")


class _Words:
    def __init__(self, language: str, words: Iterable[str]) -> None:
        self.spellings: dict[str, str] = {}
        self.accented: dict[str, str] = {}
        """For words that only an accent tells apart: "zählen" is not "Zahlen"."""
        for word in chain(stop_words(language), words):
            if self.spellings.setdefault(key := fold(word), word) != word and key != word.casefold():
                self.accented.setdefault(word.casefold(), word)
        self.keys = list(self.spellings)
        # The fraction only settles ties, for the language in which the word is commoner.
        self.evidence = {key: len(key) - rank / len(self.keys) / 2 for rank, key in enumerate(self.keys)}
        self.evidence |= {key: len(key) + _FUNCTION_WORD for key in map(fold, stop_words(language))}


class Speller:
    def __init__(self, words: Mapping[str, Iterable[str]]) -> None:
        """`words` has the spellings that each language is known to have, the commonest first."""
        languages = dict.fromkeys([*words, *filter(stop_words, sorted(Locale("en").languages))])
        self._languages = {language: _Words(language, words.get(language, ())) for language in languages}
        self._in_collection = list(words)

    def language_of(self, text: str) -> str | None:
        """The one that knows most of its words."""
        keys = [token.key for token in tokenize(text) if token.key.isalpha()]
        evidence = {code: sum(known.evidence.get(key, 0) for key in keys) for code, known in self._languages.items()}
        best = max(evidence, key=evidence.__getitem__)
        return best if evidence[best] > _LEAST_KNOWN * sum(map(len, keys)) else None

    def respell(self, text: str, language: str | None) -> str:
        """Known words get their usual accents and case, and lose a typing error. Others go to lower case."""
        languages = [self._languages[code] for code in (language, *self._in_collection) if code in self._languages]

        mends = len(text.split()) <= _MOST_WORDS_MENDED

        def usual(word: str) -> str:
            key = fold(word)
            for known in languages:
                if (spelling := known.spellings.get(key)) is not None:
                    return (
                        spelling
                        if spelling.casefold() == word.casefold()
                        else known.accented.get(word.casefold(), spelling)
                    )
            for known in languages[: 1 if language else None] if mends else ():
                # Another ending is no error, and the stemmer's business.
                if key[:-1] in known.spellings or key[:-2] in known.spellings:
                    break
                if (near := nearest_word(key, known.keys)) and not near.startswith(key[:-2]):
                    return known.spellings[near]
            return word.lower()

        return TOKEN.sub(lambda word: usual(word[0]), unicodedata.normalize("NFC", text))
