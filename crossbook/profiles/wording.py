"""What profiles, the map and the health report need of a book's vectors: small enough to load for a whole library."""

import sys
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from crossbook.linking.default.arrays import Floats, raised, sparse_unit, tally, unit
from crossbook.linking.default.outline import Outline
from crossbook.linking.default.similarity import topics
from crossbook.linking.default.vectors import Vectors

_HASHED_DIMENSIONS = 512
_COGNATE_LETTERS = 5
_CONCEPT_WEIGHT = 2
_MAIN_SECTIONS = 4
_PATH_WEIGHT = np.float32(0.5)


@dataclass(frozen=True)
class Wording:
    language: str
    outline: Outline
    stems: list[str]
    """Those of a phrase are joined by spaces."""
    spellings: list[str]
    counts: sparse.csr_array
    """In each section's own text and title. (section x term)"""
    title_counts: sparse.csr_array
    """(section x term)"""
    concepts: sparse.csr_array
    """1 where the term names the concept. (term x concept)"""
    meaning: NDArray[np.float16]
    """Unit vectors that are comparable across languages. (section x dimension)"""
    with_model: bool

    def __post_init__(self) -> None:
        # The books of a collection have most of their words in common, and all are in memory at once.
        for words in (self.stems, self.spellings):
            words[:] = map(sys.intern, words)

    @classmethod
    def of(cls, vectors: Vectors) -> "Wording":
        terms = vectors.vocabulary
        with_model = terms.encodings.values.shape[1] > 0
        meaning = _encoded_meaning(vectors) if with_model else _hashed_meaning(vectors)
        return cls(
            language=vectors.language,
            outline=vectors.outline,
            stems=terms.stems,
            spellings=terms.spellings,
            counts=terms.counts + terms.title_counts,
            title_counts=terms.title_counts,
            concepts=terms.concepts,
            meaning=meaning.astype(np.float16),
            with_model=with_model,
        )

    @cached_property
    def is_phrase(self) -> NDArray[np.bool_]:
        return np.array([" " in stem for stem in self.stems], bool)

    @cached_property
    def is_concept(self) -> NDArray[np.bool_]:
        return np.asarray(np.diff(self.concepts.indptr) > 0)

    @cached_property
    def is_symbol(self) -> NDArray[np.bool_]:
        """Letters that stand for a variable or number a list. In Chinese, one or two characters are a word."""
        return np.array(
            [max(map(len, text.split()), default=0) < 3 and text < "\u2e80" for text in self.spellings], bool
        )

    @cached_property
    def gist(self) -> Floats:
        """The mean meaning of its sections."""
        return np.asarray(self.meaning.mean(axis=0, dtype=np.float32))

    def contexts(self) -> Floats:
        """What sets the sections that use each term apart from the rest of the book. (term x dimension)"""
        uses = sparse_unit(raised(self.counts + 2 * self.title_counts, 0.75))
        return unit(uses.T @ unit(self.meaning - self.gist))

    def main_sections(self, term: int, among: range) -> list[int]:
        """The few whose own text uses the term most."""
        stretch = slice(*self._by_term.indptr[term : term + 2])
        sections, uses = self._by_term.indices[stretch], self._by_term.data[stretch]
        inside = slice(*np.searchsorted(sections, [among.start, among.stop]))
        return [int(at) for at in sections[inside][np.argsort(-uses[inside], kind="stable")[:_MAIN_SECTIONS]]]

    @cached_property
    def _by_term(self) -> sparse.csc_array:
        return self.counts.tocsc()


class SharedStems:
    """One numbering for the terms of the books of a language."""

    def __init__(self, books: Sequence[Wording]) -> None:
        stems = dict.fromkeys(stem for book in books for stem in book.stems)
        self.numbers = {stem: number for number, stem in enumerate(stems)}

    def of(self, book: Wording) -> sparse.csr_array:
        """1 where the two are the same. (term of the book x shared stem)"""
        numbers = np.array([self.numbers.get(stem, -1) for stem in book.stems], int)
        known = np.flatnonzero(numbers >= 0)
        return tally(known, numbers[known], (len(book.stems), len(self.numbers)))


def _encoded_meaning(vectors: Vectors) -> Floats:
    """The passages tell what is said, and the path of titles what it is an example of."""
    passages = unit(vectors.passages.of_sections @ vectors.passages.encodings.vectors)
    return unit(passages + _PATH_WEIGHT * vectors.paths.vectors)


def _hashed_meaning(vectors: Vectors) -> Floats:
    """Without a model, languages meet in the glossary's concepts and in words that begin alike."""
    terms = vectors.vocabulary
    named = terms.concepts.tocoo()
    beginnings = [zlib.crc32(stem[:_COGNATE_LETTERS].replace("k", "c").encode()) for stem in terms.stems]
    concepts = [zlib.crc32(b"%d" % concept) for concept in named.col]
    rows, hashes = np.append(np.arange(len(beginnings)), named.row), np.array(beginnings + concepts, np.int64)
    weights = np.append(np.ones(len(beginnings)), np.full(len(concepts), _CONCEPT_WEIGHT))
    # Random signs let the terms that share a dimension cancel out.
    signed = np.where(hashes >> 31, weights, -weights).astype(np.float32)
    hashed = sparse.csr_array((signed, (rows, hashes % _HASHED_DIMENSIONS)), (len(beginnings), _HASHED_DIMENSIONS))
    return unit((topics(vectors) @ hashed).toarray())
