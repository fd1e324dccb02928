"""What speaks for each section of a shelf as the answer to a query."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from crossbook.linking.default.arrays import Floats, scale_rows, unit, with_values
from crossbook.search.expansion import Expansion
from crossbook.search.query import Query
from crossbook.search.shelf import Shelf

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
)
FEEDBACK = ("like the best in other languages", "its parent is", "like the best in its own language")
EVIDENCE = ("passage", "topic", "words covered", "the query is long")

_SHORT_QUERY, _LONG_QUERY = 2, 20
_TITLE_MENTIONS = 5
_SMOOTHING = 800
"""Dirichlet's μ, in tokens."""
_LEAST_TOKENS = 60_000
"""A smaller shelf is scored as if other words made up the rest, so that scores keep their scale."""
_FULL_TEXT, _HUGE_TEXT = 400, 1500
_FEEDBACK_WITHIN = 3.0
"""Sections this close to the best score lend their topic to the second pass."""


@dataclass(frozen=True, slots=True)
class Signals:
    values: Floats
    """(signal x section)"""
    evidence: Floats
    """That a section answers the query at all, rather than being the least bad. (evidence x section)"""

    @property
    def has_a_word(self) -> NDArray[np.bool_]:
        return np.asarray(self.values[SIGNALS.index("words")] > 0)


def gather_signals(query: Query, expansion: Expansion, shelf: Shelf) -> Signals:
    passage, title, topic = np.zeros((3, len(shelf)), np.float32)
    if query.vector is not None:
        passage = np.maximum.reduceat(shelf.passages.vectors @ query.vector, shelf.first_passages)
        title = shelf.titles @ query.vector
        topic = shelf.topics @ unit((query.vector - shelf.passages.mean)[None])[0]
    below = _best_child(passage, shelf)
    is_long = np.interp(np.log(max(len(query.words), 1)), np.log([_SHORT_QUERY, _LONG_QUERY]), [0, 1])
    words = mentions(expansion.words, shelf)
    prominent = prominence(words, shelf)
    best_word = np.zeros(len(shelf), np.float32)
    np.maximum.at(best_word, prominent.indices, prominent.data)
    rarity = np.log((len(shelf) + 1) / (np.diff(words.indptr) + 0.5)).astype(np.float32)
    rarity /= max(rarity.sum(), 1e-6)
    sureness = _sureness(expansion.words)
    covered = (rarity * sureness * len(sureness)) @ _at_most_one(words)
    in_title = _at_most_one(expansion.words @ shelf.title_counts)
    length = shelf.outline.own_length + 10
    values = [
        passage,
        below,
        passage * is_long,
        topic * is_long,
        title,
        sureness @ prominent,
        best_word,
        covered,
        _sureness(expansion.pairs) @ prominence(mentions(expansion.pairs, shelf), shelf),
        _sureness(expansion.concepts) @ prominence(mentions(expansion.concepts, shelf), shelf),
        (rarity @ in_title) * np.minimum(in_title.sum(axis=0) / np.maximum(shelf.title_lengths, 1), 1),
        -np.log(shelf.title_repeats),
        np.log(np.minimum(length / _FULL_TEXT, 1)),
        -np.log(np.maximum(length / _HUGE_TEXT, 1)),
    ]
    covered = np.maximum(covered, _best_child(covered, shelf))
    evidence = [np.maximum(passage, below), topic, covered, np.full(len(shelf), is_long)]
    return Signals(np.array(values, np.float32), np.array(evidence, np.float32))


def gather_feedback(shelves: Sequence[Shelf], scores: Sequence[Floats]) -> list[Floats]:
    """How much each section is like those that came first. For each shelf, (feedback x section).

    A short query says little to the model, but the section that it finds in any one language says a lot.
    """
    best = max(float(score.max()) for score in scores)
    topics = []
    for shelf, score in zip(shelves, scores, strict=True):
        near = np.flatnonzero(score > score.max() - _FEEDBACK_WITHIN)
        topics.append(np.exp(score[near] - best) @ shelf.topics[near])
    found = []
    for shelf, own in zip(shelves, topics, strict=True):
        others = [topic for topic in topics if topic is not own] or [own]
        both = np.array([np.sum(others, axis=0), own])
        like_others, like_own = unit(both / np.abs(both).max(axis=1, keepdims=True, initial=1e-30)) @ shelf.topics.T
        found.append(np.array([like_others, like_others[shelf.outline.parent], like_own]))
    return found


def mentions(pieces: sparse.csr_array, shelf: Shelf) -> sparse.csr_array:
    """From (piece x term) to (piece x section)."""
    return pieces @ shelf.counts + np.float32(_TITLE_MENTIONS) * _at_most_one(pieces @ shelf.title_counts)


def prominence(counts: sparse.csr_array, shelf: Shelf) -> sparse.csr_array:
    """Query likelihood without its length term: high where a section has many of all the mentions. (piece x section)"""
    tokens = max(float(shelf.outline.own_length.sum()), _LEAST_TOKENS)
    shares = scale_rows(counts, tokens / _SMOOTHING / (counts.sum(axis=1) + 1))
    return with_values(shares, np.log1p(shares.data))


def _sureness(pieces: sparse.csr_array) -> Floats:
    """Of each piece's best term, as weights of a mean."""
    best = np.zeros(pieces.shape[0], np.float32)
    np.maximum.at(best, np.repeat(np.arange(len(best)), np.diff(pieces.indptr)), pieces.data)
    return best / np.float32(max(len(best), 1))


def _at_most_one(counts: sparse.csr_array) -> sparse.csr_array:
    return with_values(counts, np.minimum(counts.data, 1))


def _best_child(values: Floats, shelf: Shelf) -> NDArray[np.float32]:
    """A section without children keeps its own."""
    outline = shelf.outline
    children = np.flatnonzero(outline.parent != outline.positions)
    best = np.where(outline.end > outline.positions + 1, np.float32(-1), values)
    np.maximum.at(best, outline.parent[children], values[children])
    return best
