"""The vector space of a corpus of books: a row per section, and a column per concept and interpretation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from crossbook.linking.default.arrays import Positions
from crossbook.linking.thesis.config import ThesisMethod
from crossbook.linking.thesis.vectors import ThesisVectors
from crossbook.vsm.documents import Documents
from crossbook.vsm.interpretations import Interpretation
from crossbook.vsm.phrases import CompiledGlossary, Phrases
from crossbook.vsm.scoring import Index, SparseIndex, concept_scores

Engine = Callable[[Phrases, Documents], Index]


def sparse_engine(phrases: Phrases, documents: Documents) -> Index:
    return SparseIndex(phrases, documents.count(phrases))


@dataclass(frozen=True)
class Space:
    values: sparse.csc_array
    """(section x term)"""
    origins: NDArray[np.str_]
    """The interpretation, or the label of the transformation, that gave each term."""

    def without(self, chosen: NDArray[np.bool_]) -> "Space":
        return Space(self.values[:, ~chosen], self.origins[~chosen]) if chosen.any() else self

    def plus(self, values: sparse.csc_array, origin: str) -> "Space":
        origins = np.append(self.origins, np.full(values.shape[1], origin))
        return Space(sparse.hstack([self.values, values], format="csc"), origins)


class Corpus:
    """Books whose sections are numbered through. Neighbouring books of one language share their idf."""

    def __init__(self, books: Sequence[ThesisVectors], glossary: CompiledGlossary, engine: Engine) -> None:
        self.books = books
        self._engine = engine
        self._languages = [
            (glossary.phrases(language), list(group)) for language, group in groupby(books, lambda book: book.language)
        ]
        self._indexes: dict[bool, list[tuple[Phrases, Index]]] = {}
        self._scores: dict[tuple[Interpretation, bool], sparse.csc_array] = {}

    def space(self, method: ThesisMethod) -> Space:
        weights: dict[Interpretation, float] = {
            "find_any": method.find_any,
            "find_all": method.find_all,
            "find_phrase": method.find_phrase,
        }
        space = Space(sparse.csc_array((len(self.parents), 0), dtype=np.float32), np.array([], str))
        for interpretation, weight in weights.items():
            if weight:
                scores = self.scores(interpretation)
                if method.title_boost:
                    scores = scores + method.title_boost * self.scores(interpretation, titles=True)
                space = space.plus(weight * scores, interpretation)
        return space

    def scores(self, interpretation: Interpretation, *, titles: bool = False) -> sparse.csc_array:
        """Of the bodies or the titles. Kept, so that variants can be compared cheaply. (section x concept)"""
        if titles not in self._indexes:
            self._indexes[titles] = [
                (phrases, self._engine(phrases, Documents.joined([b.titles if titles else b.bodies for b in books])))
                for phrases, books in self._languages
            ]
        if (interpretation, titles) not in self._scores:
            parts = [concept_scores(phrases, index, interpretation) for phrases, index in self._indexes[titles]]
            self._scores[interpretation, titles] = sparse.vstack(parts).tocsc()
        return self._scores[interpretation, titles]

    @cached_property
    def parents(self) -> Positions:
        """Equal for siblings. The chapters of a book have a negative number of their own."""
        parts, first = [], 0
        for number, book in enumerate(self.books, 1):
            parent = book.outline.parent
            parts.append(np.where(parent == book.outline.positions, -number, parent + first))
            first += len(parent)
        return np.concatenate(parts, dtype=np.int32)
