"""Runs of words in a book, and what stands around them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from string import digits

import numpy as np
from numpy.typing import NDArray

from crossbook.linking.default.arrays import Floats
from crossbook.linking.default.vocabulary import TokenStream
from crossbook.terms.arrays import Flags, Indexes, floats
from crossbook.terms.cues import cues_of
from crossbook.text.analysis import analyzer_for
from crossbook.text.designators import Pairs

_BETWEEN_TEXTS = "\n\n"
_SENTENCE_END = re.compile(r"[.!?](?=\s)|[。！？]|\n\n")
_HYPHENS = "-‐‑–"
_OPENING_MARKS, _CLOSING_MARKS = '_*"“„«‘', '_*"”“»’'
_NAMING_REACH, _SUBJECT_REACH, _HEADING_REACH = 2, 2, 6
"""In tokens, which leave out stop words and formulas."""


class Prose:
    """Many texts end to end. Arrays are over tokens, and offsets count from the start of the first text."""

    def __init__(self, texts: Sequence[str], language: str, pairs: Pairs) -> None:
        self.tokens = tokens = TokenStream(texts, analyzer_for(language), pairs)
        self.cues = cues_of(language)
        self.whole = whole = _BETWEEN_TEXTS.join(texts) + _BETWEEN_TEXTS
        self.characters = np.frombuffer(whole.encode("utf-32-le", "replace"), np.uint32)
        offsets = np.cumsum([0, *(len(text) + len(_BETWEEN_TEXTS) for text in texts)])[tokens.text]
        self.starts, self.ends = offsets + tokens.start, offsets + tokens.end
        self.matches = cache(lambda pattern: np.array([match.start() for match in pattern.finditer(whole)], np.intp))
        self.sentence = np.searchsorted(self.matches(_SENTENCE_END), self.starts)
        self.topic = np.searchsorted(self.matches(self.cues.title_break), self.starts, "right") + tokens.text
        self.spellings = [whole[start:end] for start, end in zip(self.starts.tolist(), self.ends.tolist(), strict=True)]
        self.touches_next = np.append(self.starts[1:] - self.ends[:-1] <= 1, False)
        self.follows_an_article = np.isin(self.starts, [match.end() for match in self.cues.article.finditer(whole)])
        self.joins_next = np.append(tokens.joined(np.arange(len(tokens.word) - 1)), False)


@dataclass(frozen=True)
class Occurrences:
    prose: Prose
    first: Indexes
    """Its first token."""
    words: Indexes

    @cached_property
    def last(self) -> Indexes:
        return self.first + self.words - 1

    @cached_property
    def text(self) -> NDArray[np.int32]:
        return self.prose.tokens.text[self.first]

    @cached_property
    def start(self) -> NDArray[np.int32]:
        return np.asarray(self.prose.tokens.start[self.first])

    @cached_property
    def end(self) -> NDArray[np.int32]:
        return np.asarray(self.prose.tokens.end[self.last])

    @cached_property
    def spellings(self) -> list[str]:
        spans = zip(self.prose.starts[self.first].tolist(), self.prose.ends[self.last].tolist(), strict=True)
        return [self.prose.whole[start:end] for start, end in spans]

    @property
    def follows_a_word(self) -> Flags:
        """With no stop word or punctuation between them."""
        return self.prose.touches_next[self.first - 1]

    @property
    def precedes_a_word(self) -> Flags:
        return self.prose.touches_next[self.last]

    @property
    def follows_an_article(self) -> Flags:
        return self.prose.follows_an_article[self.first]

    @cached_property
    def is_hyphenated(self) -> Flags:
        """To a word that is not part of the term, or tied to one as in a program's names, or to its number."""
        before = self._follows("_.") & (self.follows_a_word | self._follows(digits, gap=1))
        after = self._precedes("_.(") & self.precedes_a_word
        is_cut = self.prose.tokens.cuts_a_name(self.first, self.words)
        return self._follows(_HYPHENS) | self._precedes(_HYPHENS) | before | after | is_cut

    @cached_property
    def is_set_off(self) -> Flags:
        """By quotation marks or emphasis."""
        return self._follows(_OPENING_MARKS) & self._precedes(_CLOSING_MARKS)

    @cached_property
    def is_a_label(self) -> Flags:
        """As in "Median: the middle" and "Definition (median)"."""
        opens = self.opens_a_sentence | self._follows("(\n")
        return opens & ~self.precedes_a_word & (self._precedes(":)\n") | self._precedes(":", gap=1))

    @cached_property
    def opens_a_sentence(self) -> Flags:
        return np.asarray(self.prose.sentence[self.first] != self.prose.sentence[self.first - 1])

    @cached_property
    def is_named(self) -> Flags:
        """As in "is called the median"."""
        cue = self.prose.cues.naming
        return self._has_before(cue, _NAMING_REACH, self.prose.sentence) | self._has_after(cue, _NAMING_REACH)

    @cached_property
    def is_the_name(self) -> Flags:
        """All of it: "is called the sample mean" names neither "sample" nor "mean"."""
        cue = self.prose.cues.naming
        is_after = self._has_before(cue, 1, self.prose.sentence) & ~self.precedes_a_word
        return is_after | (self._has_after(cue, 1) & ~self.follows_a_word)

    @cached_property
    def is_described(self) -> Flags:
        """As in "The median is the"."""
        return self.opens_a_sentence & self._has_after(self.prose.cues.copula, _SUBJECT_REACH)

    @cached_property
    def is_in_a_definition(self) -> Flags:
        return self._has_before(self.prose.cues.heading, _HEADING_REACH, self.prose.tokens.text)

    @cached_property
    def share_of_topic(self) -> Floats:
        """For one in a title: 1 for "median" in "Mean and median", and 1/2 in "The sample median"."""
        topic = self.prose.topic
        return floats(self.words / np.bincount(topic)[topic[self.first]] * ~self.is_a_list)

    @property
    def is_a_list(self) -> Flags:
        """As "mean and median" is."""
        return np.asarray(self.prose.topic[self.first] != self.prose.topic[self.last])

    def stickiness(self) -> Floats:
        """The logarithm of how often the book has its last word before the same word as here."""
        prose, word = self.prose, self.prose.tokens.word.astype(np.intp)
        _, pair = np.unique(word * len(word) + np.roll(word, -1), return_inverse=True)
        joins = prose.joins_next & (prose.topic == np.roll(prose.topic, -1))
        return floats(np.log(np.maximum(np.bincount(pair, joins)[pair] * joins, 1)))[self.last]

    def cover(self, strength: Floats) -> Floats:
        """For each, the greatest strength among the longer ones that hold it."""
        cover, most = np.zeros(len(self.first), np.float32), int(self.words.max(initial=0))
        for words in range(1, most):
            at_token = np.zeros(len(self.prose.starts), np.float32)
            for step in range(most - words + 1):
                longer = (self.words > words) & (self.words >= words + step)
                np.maximum.at(at_token, self.first[longer] + step, strength[longer])
            cover[self.words == words] = at_token[self.first[self.words == words]]
        return cover

    def _follows(self, characters: str, gap: int = 0) -> Flags:
        return np.isin(self.prose.characters[self.prose.starts[self.first] - 1 - gap], list(map(ord, characters)))

    def _precedes(self, characters: str, gap: int = 0) -> Flags:
        return np.isin(self.prose.characters[self.prose.ends[self.last] + gap], list(map(ord, characters)))

    def _has_before(self, cue: re.Pattern[str], reach: int, unit: NDArray[np.integer]) -> Flags:
        """Whether the cue stands at most `reach` tokens before, in the same sentence or text."""
        at = np.append(-reach - 1, np.searchsorted(self.prose.starts, self.prose.matches(cue)))
        nearest = at[np.searchsorted(at, self.first) - 1]
        return np.asarray((self.first - nearest <= reach) & (unit[np.maximum(nearest, 0)] == unit[self.first]))

    def _has_after(self, cue: re.Pattern[str], reach: int) -> Flags:
        prose, cues = self.prose, self.prose.matches(cue)
        nearest = np.append(cues, len(prose.whole))[np.searchsorted(cues, prose.ends[self.last])]
        is_near = np.searchsorted(prose.starts, nearest) - self.last <= reach
        return np.asarray(
            is_near & (np.searchsorted(prose.matches(_SENTENCE_END), nearest) == prose.sentence[self.last])
        )
