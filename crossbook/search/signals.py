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
)
FEEDBACK = ("like the best in other languages", "its parent is", "like the best in its own language")
EVIDENCE = ("passage", "passage stands out", "title stands out", "topic", "words covered", "the query is long")

_SHORT_QUERY, _LONG_QUERY = 2, 20
_TITLE_MENTIONS = 5
_SMOOTHING = 800
"""Dirichlet's μ, in tokens."""
_LEAST_TOKENS = 60_000
"""A smaller shelf is scored as if other words made up the rest, so that scores keep their scale."""
_FULL_TEXT, _HUGE_TEXT = 400, 1500
_NO_LEAD = 60.0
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
        -1.0 * ((outline.depth == 0) & (outline.end > outline.positions + 1)),
    ]
    covered = np.maximum(covered, _best_child(covered, shelf))
    nearest = np.maximum(passage, below)
    evidence = [
        nearest,
        nearest - np.median(passage),
        title - np.median(title),
        topic,
        covered,
        np.full(len(shelf), is_long),
    ]
    return Signals(np.array(values, np.float32), np.array(evidence, np.float32))


def gather_feedback(shelves: Sequence[Shelf], scores: Sequence[Floats]) -> list[Floats]:
    """How much each section is like those that came first. For each shelf, (feedback x section).

    A short query says little to the model, but the section that it finds in any one language says a lot.
    """
    bests = np.array([score.max() for score in scores])
    topics = np.zeros((len(shelves), shelves[0].topics.shape[1]), np.float32)
    for topic, shelf, score, best in zip(topics, shelves, scores, bests, strict=True):
        near = np.flatnonzero(score > best - _FEEDBACK_WITHIN)
        topic += np.exp(score[near] - best) @ shelf.topics[near]
    found = []
    for number, shelf in enumerate(shelves):
        # Another language is trusted as far as it has the better answer.
        lead = np.where(np.arange(len(shelves)) == number, -_NO_LEAD, bests - bests[number])
        trust = 1 / (1 + np.exp(-lead.max() / 2))
        both = np.array([np.exp(lead - lead.max()) @ topics, topics[number]], np.float32)
        like_others, like_own = unit(both) @ shelf.topics.T
        found.append(np.array([trust * like_others, trust * like_others[shelf.outline.parent], like_own], np.float32))
    return found


def mentions(terms: sparse.csr_array, shelf: Shelf) -> tuple[Floats, Floats]:
    """From (piece x term): how often each piece is mentioned, and whether in the title. (piece x section)"""
    in_title = np.minimum((terms @ shelf.title_counts).toarray(), 1)
    return (terms @ shelf.counts).toarray() + _TITLE_MENTIONS * in_title, in_title


def prominence(counts: Floats, shelf: Shelf) -> Floats:
    """Query likelihood without its length term: high where a section has many of all mentions. (piece x section)"""
    tokens = max(float(shelf.outline.own_length.sum()), _LEAST_TOKENS)
    return np.asarray(np.log1p(counts * (tokens / _SMOOTHING / (counts.sum(axis=1, keepdims=True) + 1))))


def _best_child(values: Floats, shelf: Shelf) -> NDArray[np.float32]:
    """A section without children keeps its own."""
    outline = shelf.outline
    children = np.flatnonzero(outline.parent != outline.positions)
    best = np.where(outline.end > outline.positions + 1, np.float32(-1), values)
    np.maximum.at(best, outline.parent[children], values[children])
    return best
