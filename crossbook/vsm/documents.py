"""The documents that concepts are looked for in, and how often each holds a word or phrase."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from crossbook.vsm.phrases import OTHER, Phrases


@dataclass(frozen=True, slots=True)
class Counts:
    words: sparse.csr_array
    """(document x word)"""
    phrases: sparse.csr_array
    """Whole phrases. (document x phrase)"""
    lengths: NDArray[np.float32]
    """Tokens, whether the glossary has them or not. (document)"""


@dataclass(frozen=True, slots=True)
class Documents:
    """One document per text. Document i spans the texts from i up to `ends[i]`, as a section does its subtree."""

    words: NDArray[np.int32]
    """The numbered words of all texts, end to end."""
    sizes: NDArray[np.int32]
    """Words per text."""
    ends: NDArray[np.int32]

    @classmethod
    def of(cls, phrases: Phrases, texts: Sequence[Sequence[str]], ends: Sequence[int] | None = None) -> Self:
        """`texts` are lists of stems. `ends` are the sections' `Node.end`; without them each text stands alone."""
        return cls(
            phrases.number(chain.from_iterable(texts)),
            np.array([len(text) for text in texts], np.int32),
            np.array(range(1, len(texts) + 1) if ends is None else ends, np.int32),
        )

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        firsts = np.cumsum([0, *(len(part.ends) for part in parts[:-1])], dtype=np.int32)
        return cls(
            np.concatenate([part.words for part in parts]),
            np.concatenate([part.sizes for part in parts]),
            np.concatenate([part.ends + first for part, first in zip(parts, firsts, strict=True)]),
        )

    def count(self, phrases: Phrases) -> Counts:
        """A phrase never runs from one text into the next."""
        texts = len(self.sizes)
        text_at = np.repeat(np.arange(texts, dtype=np.int32), self.sizes)
        known = self.words != OTHER
        found = phrases.find(self.words)
        unbroken = text_at[found.start] == text_at[found.end - 1]
        words = _tally(text_at[known], self.words[known], (texts, len(phrases.words)))
        whole = _tally(text_at[found.start[unbroken]], found.phrase[unbroken], (texts, len(phrases.word_runs)))
        spans = self._spans()
        return Counts(spans @ words, spans @ whole, spans @ self.sizes.astype(np.float32))

    def _spans(self) -> sparse.csr_array:
        """1 where the document holds the text. (document x text)"""
        firsts = np.arange(len(self.ends), dtype=np.int32)
        starts = np.cumsum(np.append(0, self.ends - firsts), dtype=np.int32)
        texts = np.arange(starts[-1], dtype=np.int32) + np.repeat(firsts - starts[:-1], self.ends - firsts)
        return sparse.csr_array((np.ones(len(texts), np.float32), texts, starts), shape=(len(firsts),) * 2)


def _tally(rows: NDArray[np.int32], columns: NDArray[np.integer], shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns.astype(np.int32))), shape=shape)
