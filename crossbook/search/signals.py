"""What speaks for each section of a shelf as the answer to a query."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from crossbook.linking.default.arrays import Floats, unit
from crossbook.search.expansion import Expansion
from crossbook.search.query import Query
from crossbook.search.shelf import Shelf
from crossbook.search.spelling import script_of

SIGNALS = (
    "passage",
    "passage below",
    "passage, for a long query",
    "topic, for a long query",
    "title",
    "words",
    "best word",
    "words covered",
    "pairs",
    "concepts",
    "words in the title",
    "title is unique",
    "has text",
    "is not huge",
    "is no chapter",
    "title is very like",
    "Okapi, for a long query",
    "words covered below",
    "has sections below",
    "has nearly every word of a long query",
    "is one of few with the very words",
)
EVIDENCE = (
    "passage",
    "title",
    "words covered",
    "is one of few with the very words",
    "the query is like the shelf",
    "the query is long",
    "the query is in another script",
)

_SHORT_QUERY, _LONG_QUERY = 2, 20
_TITLE_MENTIONS = 5
_SMOOTHING = 800
"""Dirichlet's μ, in tokens."""
_LEAST_TOKENS = 60_000
"""A smaller shelf is scored as if other words made up the rest, so that scores keep their scale."""
_FULL_TEXT, _HUGE_TEXT = 400, 1500
_LIKE_TITLE = 0.4
_K1, _B = 1.2, 0.75
_SURE_MENTION = 0.3
_QUOTED, _WORDS_OF_A_QUOTE = 0.85, (6, 12)


@dataclass(frozen=True, slots=True)
class Signals:
    values: Floats
    """(signal x section)"""
    evidence: Floats
    """That a section answers the query at all, rather than being the least bad. (evidence x section)"""
    has_grounds: NDArray[np.bool_]
    """Without a model, a section needs one of the query's words, or a link from a leader. (section)"""

    def scores(self, weights: Sequence[float]) -> Floats:
        """Minus infinity for a section that nothing speaks for. (section)"""
        return np.where(self.has_grounds, np.array(weights, np.float32) @ self.values, np.float32(-np.inf))


def gather_signals(query: Query, expansion: Expansion, shelf: Shelf) -> Signals:
    passage, title, title_apart, topic = np.zeros((4, len(shelf)), np.float32)
    if query.vector is not None:
        passage = np.maximum.reduceat(shelf.passages.vectors @ query.vector, shelf.first_passages)
        title = shelf.titles.vectors @ query.vector
        [title_apart] = shelf.titles.compare(query.vector[None])
        topic = shelf.topics @ unit((query.vector - shelf.passages.mean)[None])[0]
    below = _best_child(passage, shelf)
    is_long = np.interp(np.log(max(len(query.words), 1)), np.log([_SHORT_QUERY, _LONG_QUERY]), [0, 1])
    counts, in_title = mentions(expansion.terms, shelf)
    prominent = prominence(counts, shelf)
    words, pairs, concepts = expansion.words, expansion.pairs, expansion.concepts
    sureness = expansion.sureness

    def mean_prominence(pieces: slice) -> Floats:
        return sureness[pieces] @ prominent[pieces] / np.float32(max(pieces.stop - pieces.start, 1))

    rarity = np.log((len(shelf) + 1) / (np.count_nonzero(counts[words], axis=1) + 0.5)).astype(np.float32)
    rarity /= max(rarity.sum(), 1e-6)
    covered = (rarity * sureness[words]) @ np.minimum(counts[words], 1)
    share_of_title = np.minimum(in_title[words].sum(axis=0) / np.maximum(shelf.title_lengths, 1), 1)
    outline = shelf.outline
    length = outline.own_length + 10
    has_children = outline.end > outline.positions + 1
    covered_below = _best_child(covered, shelf)
    literal = _literal_matches(query, shelf)
    values = [
        passage,
        below,
        passage * is_long,
        topic * is_long,
        title,
        mean_prominence(words),
        prominent[words].max(axis=0, initial=0),
        covered,
        mean_prominence(pairs),
        mean_prominence(concepts),
        rarity @ in_title[words] * share_of_title,
        -np.log(shelf.title_repeats),
        np.log(np.minimum(length / _FULL_TEXT, 1)),
        -np.log(np.maximum(length / _HUGE_TEXT, 1)),
        -1.0 * ((outline.depth == 0) & has_children),
        np.maximum(title_apart - _LIKE_TITLE, 0),
        _okapi(counts[words], sureness[words], shelf) * is_long,
        covered_below,
        has_children,
        np.interp(covered, [_QUOTED, 1], [0, 1]) * np.interp(len(query.words), _WORDS_OF_A_QUOTE, [0, 1]),
        literal,
    ]
    evidence = [
        np.maximum(passage, below),
        title,
        np.maximum(covered, covered_below),
        literal,
        np.full(len(shelf), 0 if query.vector is None else unit(shelf.passages.mean[None])[0] @ query.vector),
        np.full(len(shelf), is_long),
        # The model puts a word further from its translation if the two share no letters.
        np.full(len(shelf), query.vector is not None and script_of(query.text) != shelf.script),
    ]
    has_words = outline.within @ (outline.own_length + shelf.title_lengths) > 0
    has_grounds = np.asarray(counts[words].any(axis=0) if query.vector is None else has_words)
    return Signals(np.array(values, np.float32), np.array(evidence, np.float32), has_grounds)


def mentions(terms: sparse.csr_array, shelf: Shelf) -> tuple[Floats, Floats]:
    """From (piece x term): how often each piece is mentioned, and whether in the title. (piece x section)"""
    in_title = np.minimum((terms @ shelf.title_counts).toarray(), 1)
    return (terms @ shelf.counts).toarray() + _TITLE_MENTIONS * in_title, in_title


def prominence(counts: Floats, shelf: Shelf) -> Floats:
    """Query likelihood without its length term: high where a section has many of all mentions. (piece x section)"""
    tokens = max(float(shelf.outline.own_length.sum()), _LEAST_TOKENS)
    return np.asarray(np.log1p(counts * (tokens / _SMOOTHING / (counts.sum(axis=1, keepdims=True) + 1))))


def _literal_matches(query: Query, shelf: Shelf) -> Floats:
    """1 if a section alone has all of the query's words, less if others do too. The model knows few rare words."""
    terms = [shelf.term(word.text) for word in query.words]
    if None in terms:
        return np.zeros(len(shelf), np.float32)
    counts = (shelf.counts[terms] + shelf.title_counts[terms]).toarray().min(axis=0)
    return np.asarray(np.sqrt(counts / max(counts.sum(), 1)))


def _okapi(counts: Floats, sureness: Floats, shelf: Shelf) -> Floats:
    """BM25 as a share of the most that the words could score."""
    sections = np.count_nonzero(counts > _SURE_MENTION, axis=1)
    worth = np.log((len(shelf) + 1) / (sections + 0.5)) * (sections > 0) * sureness
    lengths = shelf.outline.own_length / max(shelf.outline.own_length.mean(), 1)
    return np.asarray(worth @ (counts / (counts + _K1 * (1 - _B + _B * lengths))) / max(worth.sum(), 1e-6))


def _best_child(values: Floats, shelf: Shelf) -> NDArray[np.float32]:
    """A section without children keeps its own."""
    outline = shelf.outline
    children = np.flatnonzero(outline.parent != outline.positions)
    best = np.where(outline.end > outline.positions + 1, np.float32(-1), values)
    np.maximum.at(best, outline.parent[children], values[children])
    return best
