"""FindPhrase, FindAll and FindAny (Dietz 2015, 3.2 and 4.1.2) under the classic scoring of Lucene 4.10.

    score(q, d) = coord(q, d) * queryNorm(q) * sum over t in q of tf(t, d) * idf(t)^2 * norm(d)

A concept's query is a disjunction of one clause per phrase. The interpretations differ in that clause.
"""

from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from crossbook.vsm.documents import Counts
from crossbook.vsm.interpretations import Interpretation
from crossbook.vsm.phrases import Phrases


class Index(Protocol):
    """One field of a corpus in one language."""

    @property
    def idf(self) -> NDArray[np.float32]:
        """(word)"""

    def clause_scores(self, interpretation: Interpretation) -> sparse.csr_array:
        """Before the query norm. (document x phrase)"""


def concept_scores(phrases: Phrases, index: Index, interpretation: Interpretation) -> sparse.csr_array:
    """The VSM. (document x concept)"""
    if interpretation == "find_phrase":
        squares = (phrases.phrase_word_counts @ index.idf) ** 2
    else:
        squares = phrases.phrase_words @ index.idf**2
    scores, matched = _sum_and_count(index.clause_scores(interpretation), phrases.concept_phrases)
    divisor = _sizes(phrases.concept_phrases) * np.sqrt(phrases.concept_phrases @ squares)
    scores.data *= matched / divisor[scores.indices]
    return scores


def inverse_document_frequency(frequencies: NDArray[np.integer], documents: int) -> NDArray[np.float32]:
    return (1 + np.log(max(documents, 1) / (frequencies + 1))).astype(np.float32)


class SparseIndex:
    """Answers the queries of all concepts at once, as products of sparse matrices."""

    def __init__(self, phrases: Phrases, counts: Counts) -> None:
        self._phrases, self._counts = phrases, counts
        frequencies = np.bincount(counts.words.indices, minlength=len(phrases.words))
        self.idf = inverse_document_frequency(frequencies, len(counts.lengths))

    def clause_scores(self, interpretation: Interpretation) -> sparse.csr_array:
        if interpretation == "find_phrase":
            return self._weighted(self._counts.phrases, self._phrases.phrase_word_counts @ self.idf)
        sums, coord = self._word_sums
        scores = sums.copy()
        scores.data *= coord if interpretation == "find_any" else coord == 1
        scores.eliminate_zeros()
        return scores

    @cached_property
    def _word_sums(self) -> tuple[sparse.csr_array, NDArray[np.float32]]:
        """Over each phrase's words (document x phrase), and for each entry the share of them that were found."""
        words = self._phrases.phrase_words
        sums, matched = _sum_and_count(self._weighted(self._counts.words, self.idf), words)
        return sums, matched / _sizes(words)[sums.indices]

    def _weighted(self, counts: sparse.csr_array, idf: NDArray[np.float32]) -> sparse.csr_array:
        lengths = np.repeat(self._counts.lengths, np.diff(counts.indptr))
        scores = np.sqrt(counts.data / lengths) * idf[counts.indices] ** 2
        return sparse.csr_array((scores, counts.indices, counts.indptr), shape=counts.shape)


def _sum_and_count(scores: sparse.csr_array, groups: sparse.csr_array) -> tuple[sparse.csr_array, NDArray[np.float32]]:
    """The sum of each group's scores (document x group), and for each entry the number of scores in it."""
    # The imaginary part counts while the real part sums, so one product does for two.
    tagged = sparse.csr_array((scores.data + np.complex64(1j), scores.indices, scores.indptr), shape=scores.shape)
    both = tagged @ groups.T
    return sparse.csr_array((both.data.real.copy(), both.indices, both.indptr), shape=both.shape), both.data.imag


def _sizes(groups: sparse.csr_array) -> NDArray[np.float32]:
    return np.asarray(np.diff(groups.indptr), np.float32)
