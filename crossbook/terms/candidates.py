"""Every link that one book's anchors might have into another book, with the features that rank it."""

from collections.abc import Iterator
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from crossbook.linking.default.arrays import Floats, Positions, best_columns
from crossbook.linking.default.lexicon import induce_lexicon
from crossbook.linking.default.vectors import Vectors
from crossbook.linking.types import NONE
from crossbook.terms.arrays import best_of_each, floats, join
from crossbook.terms.esa import Alignment, Meanings, interpret
from crossbook.terms.survey import Anchors, Places, Survey, Terms

_TRANSLATIONS_PER_TERM = 3
_LEAST_WEIGHT = 0.25
_LEAST_ESA = 0.6
_ROWS_AT_ONCE = 2048


@dataclass(frozen=True, slots=True)
class Surveyed:
    vectors: Vectors
    survey: Survey


@dataclass(frozen=True, slots=True)
class Evidence:
    """Features that many candidates share."""

    values: dict[str, Floats]
    rows: NDArray[np.integer]
    """Where each candidate finds its own. (candidate)"""


@dataclass(frozen=True, slots=True)
class Candidates:
    anchor: NDArray[np.intp]
    """Rows of the source's anchors."""
    place: NDArray[np.intp]
    """Rows of the target's places."""
    evidence: list[Evidence]


def gather_candidates(
    a: Surveyed, b: Surveyed, there: Alignment, back: Alignment, *, discover: bool = False
) -> tuple[Candidates, Candidates]:
    """From a into b, and from b into a. `there` and `back` are the confident links between their sections.

    `discover` adds the translations that only ESA suggests. They are too often a neighbouring term: see docs/terms.md.
    """
    # Sums of floats depend on their order, so a pair is always worked out the same way round.
    if b.vectors.digest < a.vectors.digest:
        return gather_candidates(b, a, back, there, discover=discover)[::-1]
    lexicon = induce_lexicon(a.vectors, b.vectors)
    of_a, of_b = interpret(a.vectors, b.vectors, there, back)
    return _one_way(a, b, lexicon, of_a, of_b, discover), _one_way(b, a, lexicon.T.tocsr(), of_b, of_a, discover)


def _one_way(
    source: Surveyed, target: Surveyed, lexicon: sparse.csr_array, ours: Meanings, theirs: Meanings, discover: bool
) -> Candidates:
    anchors, places = source.survey.anchors, target.survey.places
    words, their_words = source.vectors.vocabulary, target.vectors.vocabulary
    same_concept = (words.concepts @ their_words.concepts.T).tocsr()
    pairs = [
        _translations(lexicon, same_concept, places),
        *(_discovered(source, target, ours, theirs) if discover else ()),
    ]
    term, translation = np.unique(np.concatenate(pairs), axis=0).astype(np.int32).T
    weight = _entries(lexicon, term, translation)
    of_translation = {
        "in_lexicon": weight,
        "behind_best_translation": _row_maxima(lexicon)[term] - weight,
        "same_concept": floats(_entries(same_concept, term, translation) > 0),
        "likeness": _cosines(words.encodings.centred, term, their_words.encodings.centred, translation),
        "esa_translation": _cosines(ours.terms, term, theirs.terms, translation),
    }
    # A route is a term with one of its translations and one of the places that introduce that.
    translated, place = join(translation, places.term)
    routed, section = term[translated], places.section[place]
    home, alike = _homes(source)[routed], ours.sections @ theirs.sections.T
    of_route = {
        "esa_home": alike[home, section] * (home != NONE),
        "esa_target": _cosines(ours.terms, routed, theirs.sections, section),
        "title_likeness": _cosines(words.encodings.centred, routed, target.vectors.titles.centred, section),
    }
    anchor, route = join(anchors.term, routed)
    evidence = [
        Evidence(_features("anchor", anchors), anchor),
        Evidence(_features("term", source.survey.terms), routed[route]),
        Evidence(_features("translation", target.survey.terms), translation[translated[route]]),
        Evidence(_features("place", places), place[route]),
        Evidence(of_translation, translated[route]),
        Evidence(of_route, route),
        Evidence({"esa_context": alike[anchors.section[anchor], section[route]]}, np.arange(len(route))),
    ]
    return Candidates(anchor, place[route], evidence)


def _translations(lexicon: sparse.csr_array, same_concept: sparse.csr_array, places: Places) -> NDArray[np.intp]:
    """Terms of the source, with terms that the target introduces and that may mean the same. (pair x 2)"""
    known = (lexicon + same_concept.sign() * np.float32(_LEAST_WEIGHT)).tocoo()
    kept = np.flatnonzero((known.data >= _LEAST_WEIGHT) & np.isin(known.col, places.term))
    kept = kept[best_of_each(known.row[kept], known.data[kept], _TRANSLATIONS_PER_TERM)]
    return np.column_stack([known.row[kept], known.col[kept]])


def _discovered(source: Surveyed, target: Surveyed, ours: Meanings, theirs: Meanings) -> Iterator[NDArray[np.intp]]:
    """Pairs of terms from titles and indexes that stand in the same concepts, whatever any dictionary says."""
    titled, their_titled = (np.flatnonzero(book.survey.terms.titled >= 0.5) for book in (source, target))
    if len(their_titled):
        for start in range(0, len(titled), _ROWS_AT_ONCE):
            terms = titled[start : start + _ROWS_AT_ONCE]
            cosines = ours.terms[terms] @ theirs.terms[their_titled].T
            pairs = np.column_stack([terms, their_titled[best_columns(cosines, 1)[:, 0]]])
            yield pairs[cosines.max(axis=1) >= _LEAST_ESA]


def _homes(book: Surveyed) -> Positions:
    """Where the book itself introduces each term, or `NONE`. (term)"""
    places, homes = book.survey.places, np.full(len(book.vectors.terms), NONE, np.int32)
    best = best_of_each(places.term, -places.behind_best, 1)
    homes[places.term[best]] = places.section[best]
    return homes


def _features(prefix: str, table: Anchors | Terms | Places) -> dict[str, Floats]:
    columns = {f"{prefix}.{field.name}": getattr(table, field.name) for field in fields(table)}
    return {name: column for name, column in columns.items() if column.dtype == np.float32}


def _entries(matrix: sparse.csr_array, rows: Positions, columns: Positions) -> Floats:
    return floats(matrix[rows, columns] if len(rows) else [])


def _row_maxima(matrix: sparse.csr_array) -> Floats:
    maxima, entries = np.zeros(matrix.shape[0], np.float32), matrix.tocoo()
    np.maximum.at(maxima, entries.row, entries.data)
    return maxima


def _cosines(left: Floats, rows: Positions, right: Floats, columns: Positions) -> Floats:
    cosines = np.empty(len(rows), np.float32)
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        some = slice(start, start + _ROWS_AT_ONCE)
        cosines[some] = np.einsum("ij,ij->i", left[rows[some]], right[columns[some]])
    return cosines
