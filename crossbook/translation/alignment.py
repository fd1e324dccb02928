"""Which word translates which, learnt from the examples alone.

IBM Model 1 with a preference for the diagonal, trained in both directions at once so that they agree.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from crossbook.linking.default.arrays import Floats, Positions

UNALIGNED = -1
_ROUNDS = 5
_PULL_OF_THE_DIAGONAL = 3.0
_NO_PARTNER = 2e-4
_LEAST_BELIEF = 0.35
_CELLS_AT_ONCE = 1 << 20


@dataclass(frozen=True, slots=True)
class Sentences:
    words: Positions
    """End to end. (token)"""
    bounds: Positions
    """Sentence `i` is `words[bounds[i] : bounds[i + 1]]`."""


@dataclass(frozen=True, slots=True)
class _Cells:
    """Every pairing of a token with a token of its sentence's translation, for a run of sentences."""

    a: NDArray[np.integer]
    b: NDArray[np.integer]
    nearness: Floats


def align(a: Sentences, b: Sentences) -> tuple[Positions, Positions]:
    """For each token of `a`, and then of `b`, the token of the other side that translates it, or `UNALIGNED`."""
    width = int(b.words.max()) + 1

    def keys(cells: _Cells) -> NDArray[np.int64]:
        return np.asarray(a.words[cells.a].astype(np.int64) * width + b.words[cells.b])

    pairs = np.empty(0, np.int64)
    for cells in _blocks(a, b):
        pairs = np.union1d(pairs, keys(cells))
    pairs_of_blocks = [np.searchsorted(pairs, keys(cells)).astype(np.int32) for cells in _blocks(a, b)]
    word_a, word_b = (words.astype(np.int32) for words in np.divmod(pairs, width))

    def beliefs(counts: Floats) -> Iterator[tuple[_Cells, Positions, Floats, Floats]]:
        """That a cell explains its token of `a`, and that it explains its token of `b`."""
        a_given_b, b_given_a = (counts / (np.bincount(word, counts)[word] + 0.1) for word in (word_b, word_a))
        for cells, pair in zip(_blocks(a, b), pairs_of_blocks, strict=True):
            of_a = _shares(a_given_b[pair] * cells.nearness, cells.a)
            yield cells, pair, of_a, _shares(b_given_a[pair] * cells.nearness, cells.b)

    counts = np.zeros(len(pairs), np.float32)
    for cells, pair in zip(_blocks(a, b), pairs_of_blocks, strict=True):
        np.add.at(counts, pair, _shares(cells.nearness, cells.a))
    for _ in range(_ROUNDS):
        previous, counts = counts, np.zeros_like(counts)
        for _, pair, of_a, of_b in beliefs(previous):
            np.add.at(counts, pair, np.sqrt(of_a * of_b))

    partners_a, partners_b = (np.full(len(side.words), UNALIGNED, np.int32) for side in (a, b))
    for cells, _, of_a, of_b in beliefs(counts):
        belief = np.sqrt(of_a * of_b)
        sure = np.flatnonzero(belief > _LEAST_BELIEF)
        sure = sure[np.argsort(belief[sure], kind="stable")]  # The last to be written stays.
        partners_a[cells.a[sure]], partners_b[cells.b[sure]] = cells.b[sure], cells.a[sure]
    return partners_a, partners_b


def _shares(weights: Floats, tokens: NDArray[np.integer]) -> Floats:
    tokens = tokens - tokens[0]
    return np.asarray(weights / (np.bincount(tokens, weights)[tokens] + _NO_PARTNER), np.float32)


def _blocks(a: Sentences, b: Sentences) -> Iterator[_Cells]:
    rows, columns = np.diff(a.bounds), np.diff(b.bounds)
    sizes = rows * columns
    cuts = np.flatnonzero(np.diff(np.cumsum(sizes) // _CELLS_AT_ONCE)) + 1
    for some in np.split(np.arange(len(sizes)), cuts):
        sentence = np.repeat(some, sizes[some])
        cell = np.arange(len(sentence)) - np.repeat(np.cumsum(sizes[some]) - sizes[some], sizes[some])
        row, column = np.divmod(cell, columns[sentence])
        apart = np.abs((row + 0.5) / rows[sentence] - (column + 0.5) / columns[sentence]).astype(np.float32)
        yield _Cells(a.bounds[sentence] + row, b.bounds[sentence] + column, np.exp(-_PULL_OF_THE_DIAGONAL * apart))
