"""The glossary concepts that both ends of a link name."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from crossbook.linking.default.arrays import Floats, Positions, scale_columns, sparse_unit
from crossbook.linking.thesis.vectors import ThesisVectors
from crossbook.linking.types import NONE, TERMS_PER_LINK
from crossbook.vsm.phrases import CompiledGlossary
from crossbook.vsm.scoring import inverse_document_frequency


@dataclass(frozen=True, slots=True)
class SharedTerms:
    best: NDArray[np.int32]
    """As `Links.terms`."""
    count: Floats
    """How many of the source's terms have a counterpart in the target. (source section x rank)"""
    weight: Floats
    """The cosine that they make up: near 1 if the sections name the same concepts equally often."""


def shared_terms(
    source: ThesisVectors, target: ThesisVectors, targets: Positions, glossary: CompiledGlossary
) -> SharedTerms:
    """For each link. `targets` is (source section x rank)."""
    source_concepts, target_concepts = (
        glossary.phrases(book.language).concept_phrases[:, book.term_phrases] for book in (source, target)
    )
    synonyms = np.stack((source_concepts.T @ target_concepts).nonzero(), axis=1)
    in_source, in_target = _weights(source)[:, synonyms[:, 0]], _weights(target)[:, synonyms[:, 1]]
    best = np.full((*targets.shape, TERMS_PER_LINK, 2), NONE, np.int32)
    count, weight = np.zeros((2, *targets.shape), np.float32)
    for rank, chosen in enumerate(targets.T):
        both = in_source.multiply(in_target[chosen]).tocoo()
        order = np.lexsort((both.col, -both.data, both.row))
        # A term with several synonyms on the other side is cited once, with the weightiest.
        for side, book in enumerate((source, target)):
            keys = both.row[order].astype(np.int64) * len(book.terms) + synonyms[both.col[order], side]
            order = order[np.sort(np.unique(keys, return_index=True)[1])]
        sections = both.row[order]
        places = np.arange(len(order)) - np.searchsorted(sections, sections)
        cited = places < TERMS_PER_LINK
        best[sections[cited], rank, places[cited]] = synonyms[both.col[order[cited]]]
        count[:, rank] = np.bincount(sections, minlength=len(targets))
        weight[:, rank] = np.bincount(sections, both.data[order], len(targets))
    return SharedTerms(best, count, weight)


def _weights(book: ThesisVectors) -> sparse.csr_array:
    """tf-idf at unit length, children included. (section x term)"""
    frequencies = np.bincount(book.term_counts.indices, minlength=len(book.terms))
    idf = inverse_document_frequency(frequencies, len(book.outline))
    return sparse_unit(scale_columns((book.outline.within @ book.term_counts).sqrt(), idf))
