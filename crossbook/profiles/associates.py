"""Steinberger's thesaurus indexing: the words that go with each concept, and the concepts that a text's words suggest.

The paper learns from texts that people indexed. Here a section counts as indexed with its keywords' concepts.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from crossbook.linking.default.arrays import Floats, raised, scale_columns, sparse_unit, with_values
from crossbook.profiles.keyness import best_per_row, log_likelihood
from crossbook.profiles.keywords import SIGNIFICANT, keyness
from crossbook.profiles.wording import SharedStems, Wording

Formula = Literal["cosine", "okapi", "sum", "mix"]

_MIX: dict[Formula, float] = {"cosine": 0.61, "okapi": 0.21, "sum": 0.18}
_KEY_TERMS = 8
_FEWEST_SECTIONS = 2
_ASSOCIATES = 400
_REPETITION = 0.5


def key_concepts(book: Wording) -> sparse.csr_array:
    """1 for the concepts that each section's own text names markedly often. (section x concept)"""
    own_texts = sparse.eye_array(len(book.outline), format="csr", dtype=np.float32)
    named = scale_columns(keyness(book, own_texts), book.is_concept.astype(np.float32))
    return (best_per_row(named, _KEY_TERMS, SIGNIFICANT) @ book.concepts).sign()


@dataclass(frozen=True)
class Associates:
    """Of one language."""

    stems: SharedStems
    concepts: NDArray[np.intp]
    """The positions in the glossary of those that have a list."""
    sections: Floats
    """How many sections each list was learnt from. (list)"""
    in_a_title: NDArray[np.bool_]
    """Some section is named after the concept. (list)"""
    keyness: sparse.csr_array
    """(list x stem)"""

    @classmethod
    def learn(cls, books: Sequence[Wording]) -> "Associates":
        stems = SharedStems(books)
        # Counting sections, not uses, keeps the words of one long example out of the lists.
        texts = sparse.vstack([raised(book.counts, 0) @ stems.of(book) for book in books], format="csr")
        indexed = sparse.vstack([key_concepts(book) for book in books], format="csr")
        sections = indexed.sum(axis=0)
        concepts = np.flatnonzero(sections >= _FEWEST_SECTIONS)
        meta_texts = indexed[:, concepts].T.tocsr() @ texts
        meta_texts.data[meta_texts.data < 2] = 0
        meta_texts.eliminate_zeros()
        lengths = (texts.sum(axis=1) @ indexed)[concepts]
        scores = log_likelihood(meta_texts, lengths, texts.sum(axis=0), float(texts.sum()))
        titles = np.sum([book.title_counts.sum(axis=0) @ book.concepts for book in books], axis=0)
        return cls(stems, concepts, sections[concepts], titles[concepts] > 0, best_per_row(scores, _ASSOCIATES))

    def scores(self, book: Wording, counts: sparse.csr_array, formula: Formula) -> Floats:
        """`counts` are over the book's terms. (text x list)"""
        if formula == "mix":
            parts = ((share, self.scores(book, counts, name)) for name, share in _MIX.items())
            mixed = [share * part / part.max(axis=1, keepdims=True, initial=1e-9) for share, part in parts]
            return np.asarray(sum(mixed), np.float32)
        texts, lists = raised(counts, _REPETITION) @ self.stems.of(book), self.keyness
        total = max(lists.shape[0], 1)
        listing = np.maximum(np.bincount(lists.indices, minlength=lists.shape[1]), 1)
        if formula == "okapi":
            sizes = np.diff(lists.indptr)
            saturated = with_values(
                lists, lists.data / (lists.data + np.repeat(sizes, sizes) * total / max(lists.nnz, 1))
            )
            rarity = np.log(np.maximum((total - listing) / listing, 1))
            texts, lists = raised(texts, 0), scale_columns(saturated, rarity)
        else:
            idf = np.log2(total / listing) + 1
            texts, lists = scale_columns(texts, idf), scale_columns(lists, idf)
            if formula == "cosine":
                texts, lists = sparse_unit(texts), sparse_unit(lists)
        return np.asarray((texts @ lists.T).toarray(), np.float32)
