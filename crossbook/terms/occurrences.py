"""Every place where a book uses one of its terms, and what stands around it."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from crossbook.linking.default.arrays import Floats
from crossbook.linking.default.vocabulary import TokenStream, Vocabulary
from crossbook.terms.arrays import floats
from crossbook.terms.cues import cues_of
from crossbook.text.analysis import Analyzer

Flags = NDArray[np.bool_]
Indexes = NDArray[np.intp]

_BETWEEN_TEXTS = "\n\n"
_SENTENCE_END = re.compile(r"[.!?](?=\s)|[。！？]|\n\n")
_HYPHENS = [ord(hyphen) for hyphen in "-‐‑–_"]
_NAMING_REACH, _SUBJECT_REACH, _HEADING_REACH = 2, 2, 6
"""In tokens, which leave out stop words and formulas."""
_LONGEST_ENDING = 2


class Occurrences:
    """Arrays are over occurrences, ordered by term and then by place."""

    def __init__(self, texts: Sequence[str], language: str, vocabulary: Vocabulary) -> None:
        self.tokens = tokens = TokenStream(texts, Analyzer(language))
        self._spellings = vocabulary.spellings
        self._cues = cues_of(language)
        self._whole = _BETWEEN_TEXTS.join(texts) + _BETWEEN_TEXTS
        offsets = np.cumsum([0, *(len(text) + len(_BETWEEN_TEXTS) for text in texts)])[tokens.text]
        self._starts, self._ends = offsets + tokens.start, offsets + tokens.end

        runs = [stems.split(" ") for stems in vocabulary.stems]
        found = _find(tokens, runs)
        self.term: Indexes = np.repeat(np.arange(len(runs)), [len(firsts) for firsts in found])
        self.words: Indexes = np.array([len(run) for run in runs], np.intp)[self.term]
        self.first: Indexes = np.concatenate([np.empty(0, np.intp), *found])
        self.last: Indexes = self.first + self.words - 1
        self.text, self.start, self.end = tokens.text[self.first], tokens.start[self.first], tokens.end[self.last]

    @cached_property
    def follows_a_word(self) -> Flags:
        """With no stop word or punctuation between them."""
        return self._touches_next[self.first - 1]

    @cached_property
    def precedes_a_word(self) -> Flags:
        return self._touches_next[self.last]

    @cached_property
    def is_hyphenated(self) -> Flags:
        """To a word that is not part of the term."""
        characters = np.frombuffer(self._whole.encode("utf-32-le", "replace"), np.uint32)
        around = characters[self._starts[self.first] - 1], characters[self._ends[self.last]]
        return np.asarray(np.isin(around, _HYPHENS).any(axis=0))

    @cached_property
    def opens_a_sentence(self) -> Flags:
        return np.asarray(self._sentence[self.first] != self._sentence[self.first - 1])

    @cached_property
    def is_spelt_as_usual(self) -> Flags:
        """A stem also covers other words: "variability" is not the term "variable". A phrase leaves no doubt."""
        places = zip(self.term.tolist(), self._starts[self.first].tolist(), self._ends[self.last].tolist(), strict=True)
        pairs = [(self._spellings[term], self._whole[start:end]) for term, start, end in places]
        verdicts = {pair: _differ_in_ending_only(*map(str.casefold, pair)) for pair in set(pairs)}
        return np.asarray(np.array([verdicts[pair] for pair in pairs], bool) | (self.words > 1))

    @cached_property
    def is_named(self) -> Flags:
        """As in "is called the median"."""
        cues = self._places(self._cues.naming)
        return self._has_before(cues, _NAMING_REACH, self._sentence) | self._has_after(cues, _NAMING_REACH)

    @cached_property
    def is_the_name(self) -> Flags:
        """All of it: "is called the sample mean" names neither "sample" nor "mean"."""
        cues = self._places(self._cues.naming)
        is_after = self._has_before(cues, 1, self._sentence) & ~self.precedes_a_word
        return is_after | (self._has_after(cues, 1) & ~self.follows_a_word)

    @cached_property
    def is_described(self) -> Flags:
        """As in "The median is the"."""
        return self.opens_a_sentence & self._has_after(self._places(self._cues.copula), _SUBJECT_REACH)

    @cached_property
    def is_in_a_definition(self) -> Flags:
        return self._has_before(self._places(self._cues.heading), _HEADING_REACH, self.tokens.text)

    @cached_property
    def share_of_topic(self) -> Floats:
        """For one in a title: 1 for "median" in "Mean and median", and 1/2 in "The sample median"."""
        topic = np.searchsorted(self._places(self._cues.title_break), self._starts, "right") + self.tokens.text
        return floats(np.minimum(self.words / np.bincount(topic)[topic[self.first]], 1))

    def lies_inside(self, longer: Flags) -> Flags:
        """Whether each is part of one of these occurrences that has more words."""
        reach = np.zeros(len(self.tokens.word), np.intp)
        for step in range(int(self.words.max(initial=0))):
            covering = longer & (self.words > step)
            np.maximum.at(reach, self.first[covering] + step, self.words[covering])
        return np.asarray(np.minimum(reach[self.first], reach[self.last]) > self.words)

    @cached_property
    def _touches_next(self) -> Flags:
        return np.append(self._starts[1:] - self._ends[:-1] <= 1, False)

    @cached_property
    def _sentence(self) -> Indexes:
        """(token)"""
        return np.asarray(np.searchsorted(self._sentence_ends, self._starts))

    @cached_property
    def _sentence_ends(self) -> Indexes:
        return self._places(_SENTENCE_END)

    def _places(self, pattern: re.Pattern[str]) -> Indexes:
        return np.array([match.start() for match in pattern.finditer(self._whole)], np.intp)

    def _has_before(self, cues: Indexes, reach: int, unit: NDArray[np.integer]) -> Flags:
        """Whether a cue stands at most `reach` tokens before, in the same sentence or text."""
        at = np.append(-reach - 1, np.searchsorted(self._starts, cues))
        nearest = at[np.searchsorted(at, self.first) - 1]
        return np.asarray((self.first - nearest <= reach) & (unit[np.maximum(nearest, 0)] == unit[self.first]))

    def _has_after(self, cues: Indexes, reach: int) -> Flags:
        nearest = np.append(cues, len(self._whole))[np.searchsorted(cues, self._ends[self.last])]
        is_near = np.searchsorted(self._starts, nearest) - self.last <= reach
        return np.asarray(is_near & (np.searchsorted(self._sentence_ends, nearest) == self._sentence[self.last]))


def _find(tokens: TokenStream, runs: list[list[str]]) -> list[Indexes]:
    """For each run of stems, the tokens at which it starts."""
    number = {stem: at for at, stem in enumerate(tokens.stems)}
    order = np.argsort(tokens.word, kind="stable")
    places = np.split(order, np.cumsum(np.bincount(tokens.word)))
    found = []
    for run in runs:
        firsts = places[number.get(run[0], -1)]
        firsts = firsts[firsts + len(run) <= len(order)]
        for step, stem in enumerate(run[1:]):
            firsts = firsts[tokens.word[firsts + step + 1] == number.get(stem, -1)]
            firsts = firsts[tokens.joined(firsts + step)]
        found.append(firsts)
    return found


def _differ_in_ending_only(usual: str, spelling: str) -> bool:
    shorter, longer = sorted((usual, spelling), key=len)
    return len(longer) - len(shorter) <= _LONGEST_ENDING and longer.startswith(shorter[:-1])
