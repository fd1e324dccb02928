"""A translation memory as a database of examples: for each pair of languages, sentences aligned word by word."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np
import regex

from crossbook.errors import InputError
from crossbook.glossaries.types import TranslationUnit
from crossbook.linking.default.arrays import Positions
from crossbook.translation.alignment import UNALIGNED, Sentences, align
from crossbook.translation.tokens import TOKEN, nearest_word, tokenize

UNKNOWN = -1
MAX_SENTENCE_TOKENS = 120
MAX_CELLS = 60_000_000
"""The products of the lengths of all pairs of sentences: about 200,000 usual pairs."""
MAX_LANGUAGE_PAIRS = 100
_SENTENCE_END = regex.compile(r"(?<=[\w)\"”»]{2}[.!?])\s+(?=[\p{Lu}¿¡])|(?<=[。！？])(?=\S)")


@dataclass(frozen=True)
class Side:
    """The examples in one language. Tokens are numbered through all of them."""

    language: str
    text: str
    keys: list[str]
    """Each word, folded."""
    sentences: Sentences
    spans: Positions
    """In `text`. (token x 2)"""
    partners: Positions
    """The token of the other side that translates this one, or `UNALIGNED`. (token)"""

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {key: number for number, key in enumerate(self.keys)}

    def number(self, key: str) -> int:
        """Of the word itself or else of one spelt nearly like it, or `UNKNOWN`."""
        known = key if key in self.numbers else nearest_word(key, self.keys)
        return UNKNOWN if known is None else self.numbers[known]

    def places(self, word: int) -> Positions:
        order, starts = self._inverted
        return order[starts[word] : starts[word + 1]] if word != UNKNOWN else order[:0]

    @cached_property
    def sentence_of(self) -> Positions:
        """(token)"""
        sizes = np.diff(self.sentences.bounds)
        return np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)

    def tokens_of(self, sentence: int) -> range:
        return range(*self.sentences.bounds[sentence : sentence + 2].tolist())

    def words_of(self, tokens: range) -> list[int]:
        return list(self.sentences.words[tokens.start : tokens.stop].tolist())

    def spelling(self, tokens: range) -> str:
        return self.text[self.spans[tokens.start, 0] : self.spans[tokens.stop - 1, 1]] if tokens else ""

    def spellings(self) -> Iterator[str]:
        """Each word as it first stands."""
        order, starts = self._inverted
        return (self.text[start:end] for start, end in self.spans[order[starts[:-1]]].tolist())

    @cached_property
    def _inverted(self) -> tuple[Positions, Positions]:
        words = self.sentences.words
        return np.argsort(words, kind="stable").astype(np.int32), np.cumsum([0, *np.bincount(words)], dtype=np.int32)


@dataclass(frozen=True)
class Examples:
    source: Side
    target: Side

    def reversed(self) -> "Examples":
        return Examples(self.target, self.source)

    def counterpart(self, tokens: range) -> range | None:
        """The target tokens that translate these tokens of one sentence and nothing else."""
        whole = self.target.tokens_of(sentence := int(self.source.sentence_of[tokens.start]))
        around = self.source.tokens_of(sentence)
        if tokens == around:
            return whole
        forth = self.source.partners[around.start : around.stop].tolist()
        back = self.target.partners[whole.start : whole.stop].tolist()
        links = [(one, other) for one, other in zip(around, forth, strict=True) if other != UNALIGNED]
        links += [(one, other) for other, one in zip(whole, back, strict=True) if one != UNALIGNED]
        inside = [other for one, other in links if one in tokens]
        if not inside:
            return None
        found = range(min(inside), max(inside) + 1)
        return None if any(other in found and one not in tokens for one, other in links) else found


def build_examples(units: Iterable[TranslationUnit], name: str) -> list[Examples]:
    """One for each pair of languages that the units hold."""
    pairs: defaultdict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
    cells = 0
    for unit in units:
        for one, other in combinations(sorted(unit), 2):
            for example, size in _sentence_pairs(unit[one], unit[other]):
                pairs[one, other].append(example)
                cells += size
        if cells > MAX_CELLS or len(pairs) > MAX_LANGUAGE_PAIRS:
            raise InputError(
                f"{name} is too large: a memory holds about 200,000 pairs of sentences, counted over all its pairs of "
                f"languages, of which it may have {MAX_LANGUAGE_PAIRS}. Export only the languages that you need."
            )
    if not pairs:
        raise InputError(f"{name} has no sentence of {MAX_SENTENCE_TOKENS} words or fewer. Export it in sentences.")
    return [_aligned(languages, examples) for languages, examples in pairs.items()]


def _sentence_pairs(one: str, other: str) -> Iterator[tuple[tuple[str, str], int]]:
    """A paragraph is cut into sentences if its translation has as many."""
    ones, others = _SENTENCE_END.split(one), _SENTENCE_END.split(other)
    for example in zip(ones, others, strict=True) if len(ones) == len(others) else [(one, other)]:
        rows, columns = (len(TOKEN.findall(text)) for text in example)
        if 0 < rows <= MAX_SENTENCE_TOKENS and 0 < columns <= MAX_SENTENCE_TOKENS:
            yield example, rows * columns


def _aligned(languages: tuple[str, str], examples: list[tuple[str, str]]) -> Examples:
    one, other = map(_side, languages, zip(*examples, strict=True))
    forth, back = align(one.sentences, other.sentences)
    return Examples(replace(one, partners=forth), replace(other, partners=back))


def _side(language: str, sentences: Iterable[str]) -> Side:
    numbers: defaultdict[str, int] = defaultdict(lambda: len(numbers))
    rows, texts, offset = [], list(sentences), 0
    for text in texts:
        tokens = [(numbers[key], offset + start, offset + end) for key, start, end in tokenize(text)]
        rows.append(np.array(tokens, np.int32))
        offset += len(text)
    table = np.concatenate(rows)
    bounds = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    words = Sentences(table[:, 0].copy(), bounds)
    return Side(language, "".join(texts), list(numbers), words, table[:, 1:].copy(), np.empty(0, np.int32))
