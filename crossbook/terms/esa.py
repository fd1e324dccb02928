"""Cross-lingual explicit semantic analysis. Each pair of confidently linked sections is one concept.

A term of either book is a vector of its weights in that book's half of each concept, and a text is the sum of its
terms. Vectors of the two books can then be compared with no dictionary.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from crossbook.linking.default.arrays import Floats, Positions, raised, unit
from crossbook.linking.default.similarity import topics
from crossbook.linking.default.vectors import Vectors
from crossbook.linking.types import Links

_MOST_CONCEPTS = 512

Alignment = NDArray[np.int32]
"""Positions of sections that are linked with confidence. (link x 2: in the source book, in the target book)"""


@dataclass(frozen=True, slots=True)
class Meanings:
    """Unit vectors over the concepts."""

    terms: Floats
    """(term x concept)"""
    sections: Floats
    """(section x concept)"""


def confident_links(links: Links) -> Alignment:
    sources = np.flatnonzero(~links.weak[:, 0])
    return np.column_stack([sources, links.targets[sources, 0]]).astype(np.int32)


def interpret(a: Vectors, b: Vectors, there: Alignment, back: Alignment) -> tuple[Meanings, Meanings]:
    """`there` holds the links from a to b, and `back` those from b to a."""
    concepts = np.unique(np.concatenate([there, back[:, ::-1]]), axis=0)
    concepts = concepts[:: len(concepts) // _MOST_CONCEPTS + 1]
    return _meanings(a, concepts[:, 0]), _meanings(b, concepts[:, 1])


def _meanings(book: Vectors, halves: Positions) -> Meanings:
    weights = topics(book)
    sections = weights @ weights[halves].T.toarray(order="C")
    # Every section resembles the broad concepts; what tells sections apart is the rest.
    return Meanings(unit(raised(weights[halves], 0.5).T.toarray(order="C")), unit(sections - sections.mean(axis=0)))
