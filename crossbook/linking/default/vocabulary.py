"""The terms of a book: its words, and the phrases that it uses as if they were words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from crossbook.books.numbering import split_number
from crossbook.linking.default.arrays import Floats, Positions, tally
from crossbook.linking.default.encodings import Encodings
from crossbook.text.analysis import Analyzer
from crossbook.text.counting_words import COUNTING_WORDS
from crossbook.text.designators import Pairs, is_number, pairs_in
from crossbook.vsm.phrases import Phrases

TITLE_WEIGHT = 3
_USUAL_COUNT = 4
_FEWEST_WORDS, _MOST_WORDS = 600, 6000
"""A small book keeps its rare words too, and a huge one only its commoner words."""
_MOST_GLOSSARY_TERMS = 6000
_PHRASES_PER_WORD = 0.35
_PHRASE_COUNT = 4
_PHRASE_COHESION = 0.08
_TRIPLE_SHARE = 0.7
_WORDS_PER_OVERLAPPING_TOKEN = 0.25
"""In scripts without spaces every character starts a token."""
_SPELLINGS_SAMPLED = 15
_MOST_NUMBERS = 12
"""A word that titles have with more numbers only counts them, though `COUNTING_WORDS` lacks it."""
# What may stand inside a phrase: a space, a hyphen, a short stop word as in "écart à la moyenne", or the sign after a
# number in "Fehler 1. Art".
_JOINT = re.compile(r"[-–]?|(?:['’]s)?\s| ?(?:[^\W\d]{1,3}[ '’]){1,2}|(?<=[\dI])(?:\.| ?[%′°])[-\s]?")


@dataclass(frozen=True)
class Vocabulary:
    stems: list[str]
    """Those of a phrase are joined by spaces."""
    spellings: list[str]
    """The commonest in the book."""
    counts: sparse.csr_array
    """In each section's own text. A word also counts where it is part of a phrase. (section x term)"""
    title_counts: sparse.csr_array
    """(section x term)"""
    concepts: sparse.csr_array
    """1 where the term names the concept. (term x concept)"""
    concept_parts: sparse.csr_array
    """1 where the term is a word of one of the concept's names. (term x concept)"""
    encodings: Encodings
    """Of the spellings."""

    @cached_property
    def is_phrase(self) -> NDArray[np.bool_]:
        return np.array([" " in stem for stem in self.stems], bool)

    @cached_property
    def end_words(self) -> sparse.csr_array:
        """Each term's first word and its last. (term x word)"""
        numbers: dict[str, int] = {}
        ends = [stem.partition(" ")[0] for stem in self.stems] + [stem.rpartition(" ")[2] for stem in self.stems]
        words = np.array([numbers.setdefault(word, len(numbers)) for word in ends], np.int32)
        return tally(np.tile(np.arange(len(self.stems)), 2), words, (len(self.stems), len(numbers)))

    @cached_property
    def is_in_a_title(self) -> NDArray[np.bool_]:
        return np.bincount(self.title_counts.indices, minlength=len(self.stems)) > 0

    @cached_property
    def mentions(self) -> sparse.csr_array:
        """Counts in text and title together. (section x term)"""
        return self.counts + np.float32(TITLE_WEIGHT) * self.title_counts

    @cached_property
    def idf(self) -> Floats:
        sections = np.bincount(self.mentions.indices, minlength=len(self.stems))
        return np.asarray(np.log((self.counts.shape[0] + 1) / (sections + 0.5)), np.float32)


class TokenStream:
    """The tokens of many texts, end to end."""

    def __init__(self, texts: Sequence[str], analyzer: Analyzer, pairs: Pairs) -> None:
        self.texts, self._pairs = texts, pairs
        numbers: defaultdict[str, int] = defaultdict(lambda: len(numbers))
        rows = [
            np.column_stack([np.fromiter(map(numbers.__getitem__, stems), np.int32), _as_array(spans)])
            for stems, spans in (analyzer.stems_and_spans(text, pairs, cased=True) for text in texts)
        ]
        self.stems = list(numbers)
        self.sizes = np.array([len(row) for row in rows], np.int32)
        self.text = np.repeat(np.arange(len(texts), dtype=np.int32), self.sizes)
        self.word, self.start, self.end = np.concatenate(rows).T.copy()
        overlaps = (self.start < np.roll(self.end, 1)) & (self.start > np.roll(self.start, 1))
        self._is_number = np.array(list(map(is_number, self.stems)), bool)[self.word]
        doubtful = np.flatnonzero(~self._is_number & (self.end - self.start == 1))
        self.is_word = ~self._is_number
        """Not a number or a stop word that was kept as a designator."""
        self.is_word[doubtful] = list(map(analyzer.is_word, self.spellings(doubtful, 1)))
        words = np.where(overlaps, _WORDS_PER_OVERLAPPING_TOKEN, self.is_word)
        self.lengths = np.bincount(self.text, words, len(texts)).astype(np.float32)
        """Of each text, in words."""

    def spellings(self, firsts: NDArray[np.intp], words: int) -> list[str]:
        ends = self.end[firsts + (words - 1)].tolist()
        spans = zip(self.text[firsts].tolist(), self.start[firsts].tolist(), ends, strict=True)
        if words == 1:
            return [self.texts[text][start:end] for text, start, end in spans]
        return [" ".join(self.texts[text][start:end].split()) for text, start, end in spans]

    def joined(self, firsts: NDArray[np.intp]) -> NDArray[np.bool_]:
        """Whether each of these tokens may form a phrase with the next."""
        gaps = zip(self.text[firsts].tolist(), self.end[firsts].tolist(), self.start[firsts + 1].tolist(), strict=True)
        found = [start <= end or bool(_JOINT.fullmatch(self.texts[text], end, start)) for text, end, start in gaps]
        return np.asarray(np.array(found, bool) & (self.text[firsts] == self.text[firsts + 1]))

    def cuts_a_name(self, firsts: NDArray[np.intp], words: NDArray[np.intp] | int) -> NDArray[np.bool_]:
        """Whether each run parts a number from its word, as "2 diabetes" and "Diabetes Typ" do."""
        bound = self._bound_to_next
        return np.asarray(bound[firsts - 1] | bound[firsts + words - 1] | (self._is_number[firsts] & ~bound[firsts]))

    @cached_property
    def _bound_to_next(self) -> NDArray[np.bool_]:
        firsts = np.flatnonzero(self._is_number[:-1] | self._is_number[1:])
        both = zip(self.word[firsts].tolist(), self.word[firsts + 1].tolist(), strict=True)
        firsts = firsts[np.array([(self.stems[left], self.stems[right]) in self._pairs for left, right in both], bool)]
        bound = np.zeros(len(self.word), bool)
        bound[firsts] = self.joined(firsts)
        return bound


def pairs_in_titles(titles: Sequence[str], analyzer: Analyzer) -> Pairs:
    """Those of "Type 2 diabetes", but not of "3 Cells", "Chapter 3" or "Method 2: Division"."""
    pairs: set[tuple[str, str]] = set()
    for title in titles:
        title = split_number(title).title if title[:1].isdigit() else title
        tokens = analyzer.tokens(title, None)
        if len(tokens) > 1 and title[tokens[1].end :].lstrip().startswith((":", "- ", "– ")):
            tokens = tokens[2:]
        # A label may have several parts, as in "Exercise B2".
        kept, in_a_label = [], False
        for token in tokens:
            if in_a_label := in_a_label and (len(token.stem) == 1 or is_number(token.stem)):
                continue
            kept.append(token.stem)
            in_a_label = token.spelling.lower() in COUNTING_WORDS or bool(split_number(token.spelling).division)
        pairs |= pairs_in([kept], [title])
    numbers = Counter(word for word, other in pairs if is_number(other))
    return frozenset(pair for pair in pairs if numbers[pair[0]] <= _MOST_NUMBERS)


def _as_array(spans: list[tuple[int, int]]) -> Positions:
    return np.fromiter(chain.from_iterable(spans), np.int32).reshape(-1, 2)


@dataclass(frozen=True, slots=True)
class Term:
    words: tuple[int, ...]
    firsts: NDArray[np.intp]
    """The token at which each occurrence starts."""


def find_terms(tokens: TokenStream, weight_of_text: Positions, glossary: Phrases | None) -> list[Term]:
    """The frequent words, the runs of words that stick together, and the glossary's phrases."""
    weights = weight_of_text[tokens.text]
    counts = np.bincount(tokens.word, weights, len(tokens.stems))
    as_words = np.bincount(tokens.word, weights * tokens.is_word, len(tokens.stems))
    size = np.clip(np.count_nonzero(as_words >= _USUAL_COUNT), _FEWEST_WORDS, _MOST_WORDS)
    kept = np.isin(tokens.word, np.argsort(-as_words, kind="stable")[:size]) & tokens.is_word
    words = _grouped(tokens.word[kept], np.flatnonzero(kept))
    terms: dict[tuple[int, ...], NDArray[np.intp]] = {(word,): firsts for word, firsts in words}
    phrases = _collocations(tokens, weights, counts, int(size * _PHRASES_PER_WORD))
    for term in chain(phrases, _glossary_phrases(tokens, glossary) if glossary else ()):
        terms[term.words] = term.firsts
    return [Term(words, firsts) for words, firsts in terms.items()]


def commonest_spelling(tokens: TokenStream, term: Term) -> str:
    sample = term.firsts[:: max(1, len(term.firsts) // _SPELLINGS_SAMPLED)]
    spellings = Counter(tokens.spellings(sample, len(term.words)))
    return max(spellings, key=spellings.__getitem__).replace("$", "")


def count_terms(tokens: TokenStream, terms: list[Term]) -> sparse.csr_array:
    """(text x term)"""
    firsts = np.concatenate([np.empty(0, np.intp), *(term.firsts for term in terms)])
    columns = np.repeat(np.arange(len(terms)), [len(term.firsts) for term in terms])
    return tally(tokens.text[firsts], columns, (len(tokens.texts), len(terms)))


def _collocations(tokens: TokenStream, weights: Positions, counts: NDArray[np.number], most: int) -> Iterator[Term]:
    """Pairs of words that often stand together, and triples that account for most of one of their pairs."""
    left, right = tokens.word[:-1], tokens.word[1:]
    _, pair = np.unique(left.astype(np.int64) * len(counts) + right, return_inverse=True)

    def cohesive(firsts: NDArray[np.intp]) -> NDArray[np.intp]:
        together = np.bincount(pair[firsts], weights[firsts])[pair[firsts]]
        chance = np.sqrt(counts[left[firsts]] * counts[right[firsts]])
        return np.extract(together >= np.maximum(_PHRASE_COUNT, _PHRASE_COHESION * chance), firsts)

    # Looking between the words is slow, so it is done only for pairs that would pass otherwise.
    firsts = cohesive(np.flatnonzero(left != right))
    firsts = cohesive(firsts[tokens.joined(firsts)])
    pairs = dict(_grouped(pair[firsts], firsts))
    found = [(2, group) for group in pairs.values()]
    overlapping = firsts[np.isin(firsts + 1, firsts)]
    for _, group in _grouped(pair[overlapping] * len(pair) + pair[overlapping + 1], overlapping):
        rarer = min(len(pairs[pair[group[0]]]), len(pairs[pair[group[0] + 1]]))
        if weights[group].sum() >= _PHRASE_COUNT and len(group) > _TRIPLE_SHARE * rarer:
            found.append((3, group))
    for length, group in sorted(found, key=lambda phrase: -weights[phrase[1]].sum())[:most]:
        if 2 * np.count_nonzero(tokens.cuts_a_name(group, length)) <= len(group):
            yield Term(tuple(tokens.word[group[0] : group[0] + length].tolist()), group)


def _glossary_phrases(tokens: TokenStream, glossary: Phrases) -> Iterator[Term]:
    found = glossary.find(glossary.number(tokens.stems)[tokens.word])
    unbroken = np.ones(len(found.start), bool)
    for step in range(int((found.end - found.start).max(initial=1)) - 1):
        longer = found.start + step + 1 < found.end
        unbroken[longer] &= tokens.joined(found.start[longer] + step)
    groups = _grouped(found.phrase[unbroken], found.start[unbroken])
    for phrase, firsts in sorted(groups, key=lambda group: -len(group[1]))[:_MOST_GLOSSARY_TERMS]:
        words = tokens.word[firsts[0] : firsts[0] + len(glossary.word_runs[phrase])]
        yield Term(tuple(words.tolist()), firsts)


def _grouped(keys: NDArray[np.integer], values: NDArray[np.intp]) -> Iterator[tuple[int, NDArray[np.intp]]]:
    order = np.argsort(keys, kind="stable")
    distinct, starts = np.unique(keys[order], return_index=True)
    return zip(distinct.tolist(), np.split(values[order], starts)[1:], strict=True)
