"""A glossary's terms in one language, compiled for matching. A word is a stem; a phrase is a term's run of words."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from crossbook.glossaries.types import Glossary
from crossbook.text.analysis import analyzer_for
from crossbook.text.designators import Pairs, pairs_in

OTHER = -1
"""The number of any word that the glossary lacks."""


@dataclass(frozen=True, slots=True)
class Occurrences:
    """Each one is the phrase `phrase[i]` at `tokens[start[i]:end[i]]`. Ordered by start, then longest first."""

    start: NDArray[np.intp]
    end: NDArray[np.intp]
    phrase: NDArray[np.intp]

    def without_overlaps(self) -> "Occurrences":
        """Read from the left, the longest wins: "standard normal distribution" hides "normal distribution"."""
        kept, free_from = [], 0
        for i, (start, end) in enumerate(zip(self.start.tolist(), self.end.tolist(), strict=True)):
            if start >= free_from:
                kept.append(i)
                free_from = end
        return Occurrences(self.start[kept], self.end[kept], self.phrase[kept])


class Phrases:
    """Concepts are numbered as in the glossary. Terms with the same stems are one phrase, which concepts may share."""

    def __init__(self, synonyms: Iterable[Sequence[str]], stems: Callable[[str], Sequence[str]]) -> None:
        """`synonyms` holds each concept's terms."""
        self.words: dict[str, int] = {}
        self.spellings: list[str] = []
        """The first term that gave each phrase."""
        numbers: dict[tuple[int, ...], int] = {}
        phrases_of_concepts = []
        in_lower_case = set()
        for terms in synonyms:
            own = []
            for term in terms:
                if phrase := tuple(self.words.setdefault(stem, len(self.words)) for stem in stems(term)):
                    if phrase not in numbers:
                        numbers[phrase] = len(numbers)
                        self.spellings.append(term)
                    own.append(numbers[phrase])
                    if not term.isupper():
                        in_lower_case.add(numbers[phrase])
            phrases_of_concepts.append(own)
        # Some thesauri are in capitals throughout.
        self._acronyms = set(numbers.values()) - in_lower_case if 2 * len(in_lower_case) >= len(numbers) else set()
        self.word_runs = list(numbers)
        """The words of each phrase, in order."""
        self.phrase_word_counts = _counts(self.word_runs, len(self.words))
        """How often the phrase holds the word. (phrase x word)"""
        self.phrase_words = self.phrase_word_counts.sign()
        """1 where the phrase holds the word. (phrase x word)"""
        self.concept_phrases = _counts(phrases_of_concepts, len(numbers)).sign()
        """1 where the phrase names the concept. (concept x phrase)"""
        self._trie = _Trie(self.word_runs, len(self.words))

    @cached_property
    def pairs(self) -> Pairs:
        """What the analyzer needs to keep the designators of these phrases in a text."""
        stems = list(self.words)
        return pairs_in(([stems[word] for word in run] for run in self.word_runs), self.spellings)

    @cached_property
    def concept_words(self) -> sparse.csr_array:
        """1 where any of the concept's phrases holds the word. (concept x word)"""
        return (self.concept_phrases @ self.phrase_words).sign()

    @cached_property
    def concepts_of_phrases(self) -> list[list[int]]:
        return list(self.concept_phrases.T.tolil().rows)

    def may_be_spelt(self, phrase: int, spelling: str) -> bool:
        """An acronym needs its capitals: "aid" is not "AID"."""
        return phrase not in self._acronyms or spelling.removesuffix("s").isupper()

    def number(self, stems: Iterable[str]) -> NDArray[np.int32]:
        """Each stem's number in `words`, or `OTHER`."""
        return np.fromiter(map(self.words.get, stems, repeat(OTHER)), np.int32)

    def find(self, words: NDArray[np.int32]) -> Occurrences:
        """Every occurrence in numbered words, nested and overlapping ones too."""
        return self._trie.find(words)


class CompiledGlossary:
    """Compiles each language on first use. Keep one for as long as the glossary is in use; threads may share it."""

    def __init__(self, glossary: Glossary) -> None:
        self.concepts = glossary.concepts
        self._compiled: dict[str, Phrases] = {}

    def phrases(self, language: str) -> Phrases:
        if language not in self._compiled:
            synonyms = (concept.terms.get(language, ()) for concept in self.concepts)
            self._compiled[language] = Phrases(synonyms, analyzer_for(language).name_stems)
        return self._compiled[language]


class _Trie:
    """Walked from all positions of a text at once, so that a step is an array operation."""

    def __init__(self, phrases: Sequence[tuple[int, ...]], words: int) -> None:
        # One place more than there are words, so that a step by OTHER leads nowhere.
        self._width = words + 1
        edges: dict[int, int] = {}
        last_states = []
        for phrase in phrases:
            state = 0
            for word in phrase:
                state = edges.setdefault(state * self._width + word, len(edges) + 1)
            last_states.append(state)
        keys = np.array([*edges, np.iinfo(np.int64).max], np.int64)
        order = np.argsort(keys)
        self._keys, self._next_state = keys[order], order + 1
        self._phrase_at = np.full(len(edges) + 1, -1, np.intp)
        self._phrase_at[last_states] = np.arange(len(phrases))
        self._first_state = np.array([edges.get(word, 0) for word in range(self._width)], np.int64)

    def find(self, words: NDArray[np.int32]) -> Occurrences:
        words = np.append(words, np.int32(OTHER))
        states = self._first_state[words]
        starts = np.flatnonzero(states)
        states, length = states[starts], 1
        found = [np.empty((3, 0), np.intp)]
        while len(starts):
            phrases = self._phrase_at[states]
            found.append(np.stack([starts, starts + length, phrases])[:, phrases >= 0])
            keys = states * self._width + words[starts + length]
            places = np.searchsorted(self._keys, keys)
            goes_on = self._keys[places] == keys
            starts, states, length = starts[goes_on], self._next_state[places[goes_on]], length + 1
        longest_first = np.concatenate(found[::-1], axis=1)
        return Occurrences(*longest_first[:, np.argsort(longest_first[0], kind="stable")])


def _counts(rows: Sequence[Sequence[int]], columns: int) -> sparse.csr_array:
    indices = np.fromiter(chain.from_iterable(rows), np.int32)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    counts = sparse.csr_array((np.ones(len(indices), np.float32), indices, starts), shape=(len(rows), columns))
    counts.sum_duplicates()
    return counts
