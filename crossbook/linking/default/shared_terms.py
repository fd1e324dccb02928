"""The terms that explain a link: those that matter in both sections and translate each other."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from crossbook.linking.default.arrays import Floats, Positions, best_columns, blocks, raised, scale_columns, sparse_unit
from crossbook.linking.default.vectors import Vectors, once_per_book
from crossbook.linking.types import NONE, TERMS_PER_LINK

_SURE = 0.6
_TRIED = 40
"""Terms of each source section."""
_FAINTEST = 0.12
"""Of the link's best term."""


class SharedTerms:
    def __init__(self, a: Vectors, b: Vectors, lexicon: sparse.csr_array) -> None:
        entries = lexicon.tocoo()
        kept = entries.data >= _SURE
        in_a, in_b, sure = entries.row[kept], entries.col[kept], entries.data[kept]
        self._pairs = np.stack([in_a, in_b], axis=1).astype(np.int32)
        self._telling = sure**3 * np.sqrt(_telling(a)[in_a] * _telling(b)[in_b])
        self._weights = _prominence(a)[:, in_a], _prominence(b)[:, in_b]
        words = sparse.hstack([a.vocabulary.end_words[in_a], b.vocabulary.end_words[in_b]], format="csr")
        self._share_a_word = (words @ words.T).astype(bool).toarray()

    def from_a(self, targets: Positions) -> Positions:
        """(source x rank x TERMS_PER_LINK x 2)"""
        return self._explain(*self._weights, targets, self._pairs)

    def from_b(self, targets: Positions) -> Positions:
        return self._explain(*self._weights[::-1], targets, self._pairs[:, ::-1])

    def _explain(
        self, source: sparse.csr_array, target: sparse.csr_array, targets: Positions, pairs: Positions
    ) -> Positions:
        chosen = np.full((*targets.shape, TERMS_PER_LINK), NONE)
        for rows in blocks(len(targets) if len(pairs) else 0):
            in_source = source[rows].toarray() * self._telling
            tried = best_columns(in_source, _TRIED)
            linked, places = np.unique(targets[rows], return_inverse=True)
            in_target = target[linked].toarray()[places[:, :, None], tried[:, None, :]]
            chosen[rows] = self._distinct(tried, np.take_along_axis(in_source, tried, axis=1)[:, None, :] * in_target)
        return np.take(np.vstack([pairs, [NONE, NONE]]), chosen, axis=0).astype(np.int32)

    def _distinct(self, tried: Positions, worth: Floats) -> NDArray[np.int32]:
        """The best pairs that repeat no word: "null hypothesis" hides "hypothesis". (source x rank x term)"""
        sources, ranks = np.arange(len(worth))[:, None], np.arange(worth.shape[1])
        floor = _FAINTEST * worth.max(axis=2)
        chosen = []
        for _ in range(TERMS_PER_LINK):
            best = worth.argmax(axis=2)
            pairs = tried[sources, best]
            chosen.append(np.where(worth[sources, ranks, best] > floor, pairs, NONE))
            worth *= ~self._share_a_word[pairs[:, :, None], tried[:, None, :]]
        return np.stack(chosen, axis=2)


@once_per_book
def _prominence(book: Vectors) -> sparse.csr_array:
    """(section x term)"""
    return sparse_unit(scale_columns(raised(book.subtree_mentions, 0.6), np.sqrt(book.vocabulary.idf)))


@once_per_book
def _telling(book: Vectors) -> Floats:
    """Technical terms are in the glossary, in titles, or of several words, and come again where they come once."""
    vocabulary = book.vocabulary
    sections = np.bincount(vocabulary.mentions.indices, minlength=len(vocabulary.stems))
    repetition = np.clip(vocabulary.mentions.sum(axis=0) / np.maximum(sections, 1), 1, 3)
    is_concept = np.diff(vocabulary.concepts.indptr) > 0
    is_letter = np.array([len(stem) == 1 and stem < "\u2e80" for stem in vocabulary.stems], bool)
    bonus = (1 + 0.5 * is_concept) * (1 + vocabulary.is_in_a_title) * (1 + 2 * vocabulary.is_phrase)
    return np.asarray(repetition * bonus * ~is_letter, np.float32)
