"""A dictionary between two books' terms, induced from the books themselves."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from crossbook.linking.default.arrays import Floats, blocks, raised, scale_columns, sparse_unit, tally
from crossbook.linking.default.similarity import standard, topics, translated_cosines
from crossbook.linking.default.vectors import Vectors
from crossbook.linking.default.vocabulary import Vocabulary

_LEAST_LIKENESS = 0.35
_SURE_LIKENESS = 0.75
_MOST_BEHIND_THE_BEST = 0.4
_SOFTNESS = 0.25
_LEAST_WEIGHT = 0.03
_SAME_STEM, _SAME_CONCEPT, _SAME_PLACES = 0.15, 0.3, 1.0
"""What each adds to the likeness of two terms."""
_CHANCE_OF_SAME_PLACES = 0.15
_TRIGRAM_BUCKETS = 1 << 14
_SOUND_ALIKE = str.maketrans("kzy", "cci")


@dataclass(frozen=True, slots=True)
class _Candidates:
    """Term `rows[i]` of one book may be term `columns[i]` of the other."""

    rows: NDArray[np.int32]
    columns: NDArray[np.int32]
    shape: tuple[int, int]

    def behind(self, likeness: Floats) -> Floats:
        """How far each pair is behind the best pair of its one term, plus how far behind that of its other."""
        best_of_row, best_of_column = (np.zeros(size, np.float32) for size in self.shape)
        np.maximum.at(best_of_row, self.rows, likeness)
        np.maximum.at(best_of_column, self.columns, likeness)
        return best_of_row[self.rows] + best_of_column[self.columns] - 2 * likeness

    def table(self, likeness: Floats) -> sparse.csr_array:
        sure = np.clip((likeness - _LEAST_LIKENESS) / (_SURE_LIKENESS - _LEAST_LIKENESS), 0, 1)
        weights = sure * np.exp(-self.behind(likeness) / _SOFTNESS)
        kept = weights > _LEAST_WEIGHT
        return sparse.csr_array((weights[kept], (self.rows[kept], self.columns[kept])), shape=self.shape)


def induce_lexicon(a: Vectors, b: Vectors) -> sparse.csr_array:
    """How surely two terms mean the same, up to 1 for those that are each other's best. (term of a x term of b)

    A first dictionary aligns the sections roughly. Terms that then turn out to stand in the same places gain, which
    settles words that the model knows only in their everyday sense.
    """
    found = _likeness(a.vocabulary, b.vocabulary).tocoo()
    close = _Candidates(found.row, found.col, found.shape).behind(found.data) < 2 * _MOST_BEHIND_THE_BEST
    candidates, likeness = _Candidates(found.row[close], found.col[close], found.shape), found.data[close]
    topics_a, topics_b = topics(a), topics(b)
    _, rough = translated_cosines(topics_a, topics_b, candidates.table(likeness))
    places = _same_places(candidates, topics_a, topics_b, _alignment(standard(rough)))
    return candidates.table(likeness + _SAME_PLACES * (places - _CHANCE_OF_SAME_PLACES))


def _likeness(a: Vocabulary, b: Vocabulary) -> sparse.csr_array:
    """From the terms alone: their meaning to the model, or else their spelling, and the glossary."""
    shape = len(a.stems), len(b.stems)
    if 0 in shape:
        return sparse.csr_array(shape, dtype=np.float32)
    number_in_b = {stem: number for number, stem in enumerate(b.stems)}
    in_b = np.array([number_in_b.get(stem, -1) for stem in a.stems])
    same = tally(np.flatnonzero(in_b >= 0), in_b[in_b >= 0], shape)
    parts = (a.concept_parts @ b.concept_parts.T).tocoo()
    parts.data /= a.concept_parts.sum(axis=1)[parts.row] + b.concept_parts.sum(axis=1)[parts.col] + 1
    has_model = a.encodings.values.size > 0
    # Without a model, the glossary has to carry a pair over the threshold by itself.
    glossary = (parts + (a.concepts @ b.concepts.T).sign() * np.float32(_SAME_CONCEPT)) * (1 if has_model else 2)
    evidence = (glossary + same * np.float32(_SAME_STEM)).tocsr()

    def likeliest() -> Iterator[sparse.csr_array]:
        for rows, block in _meanings(a, b) if has_model else _spellings(a, b):
            more = evidence[rows].tocoo()
            block[more.row, more.col] += more.data
            floor = np.maximum(block.max(axis=1, keepdims=True) - _MOST_BEHIND_THE_BEST, _LEAST_LIKENESS)
            kept = np.flatnonzero(block > floor).astype(np.int32)
            yield sparse.csr_array((block.ravel()[kept], np.divmod(kept, shape[1])), shape=block.shape)

    return sparse.vstack(list(likeliest()), format="csr")


def _meanings(a: Vocabulary, b: Vocabulary) -> Iterator[tuple[slice, Floats]]:
    for rows in blocks(len(a.stems)):
        yield rows, a.encodings.centred[rows] @ b.encodings.centred.T


def _spellings(a: Vocabulary, b: Vocabulary) -> Iterator[tuple[slice, Floats]]:
    left, right = _trigrams(a), _trigrams(b).T.tocsr()
    for rows in blocks(len(a.stems)):
        yield rows, (left[rows] @ right).toarray()


def _trigrams(vocabulary: Vocabulary) -> sparse.csr_array:
    """(term x hashed run of three letters)"""
    spelt = [f" {stem.replace('ph', 'f').translate(_SOUND_ALIKE)} " for stem in vocabulary.stems]
    rows = np.repeat(np.arange(len(spelt)), [len(stem) - 2 for stem in spelt])
    runs = np.array([zlib.crc32(stem[at : at + 3].encode()) for stem in spelt for at in range(len(stem) - 2)])
    counts = tally(rows, runs % _TRIGRAM_BUCKETS, (len(spelt), _TRIGRAM_BUCKETS))
    return sparse_unit(scale_columns(counts, np.sqrt(np.log((len(spelt) + 2) / (counts.sign().sum(axis=0) + 1)))))


def _alignment(scores: Floats) -> sparse.csr_array:
    """Near 1 for two sections that are much alike and each other's best. (section of a x section of b)"""
    behind = (scores.max(axis=1, keepdims=True) + scores.max(axis=0)) / 2 - scores
    weights = np.exp(-behind) * np.clip(scores / 5, 0, 1) ** 2
    return sparse.csr_array(np.where(weights > 0.01, weights, 0))


def _same_places(pairs: _Candidates, a: sparse.csr_array, b: sparse.csr_array, aligned: sparse.csr_array) -> Floats:
    """The cosine of two terms' weights over the aligned pairs of sections."""
    together = np.zeros(len(pairs.rows), np.float32)
    roots_a, roots_b = raised(a, 0.5), raised(b, 0.5)
    for sections in blocks(b.shape[0]):
        left = roots_a.T @ aligned[:, sections].toarray()
        right = roots_b[sections].T.toarray(order="C")
        for some in blocks(len(together)):
            together[some] += np.einsum("ij,ij->i", left[pairs.rows[some]], right[pairs.columns[some]])
    lengths_a, lengths_b = np.sqrt(aligned.sum(axis=1) @ a + 1e-3), np.sqrt(aligned.sum(axis=0) @ b + 1e-3)
    return np.asarray(together / lengths_a[pairs.rows] / lengths_b[pairs.columns], np.float32)
