"""What the sections that came first, in every language, say about the others.

A query may say little to the model, but the section that it finds in any one book says a lot: linking has already
compared its whole text with every other book.
"""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from scipy.special import softmax

from crossbook.linking.default.arrays import Floats, best_columns
from crossbook.search.shelf import Place, Shelf
from crossbook.search.signals import Signals

FEEDBACK = (
    "some leaders link to it",
    "most leaders link to it",
    "some leaders link to its parent",
    "is like the leaders",
    "its parent is like the leaders",
)
LEAST_CONFIDENCE = 0.02
"""Of a link that is worth reading."""

LinksOf = Callable[[list[Place]], Iterable[tuple[Place, Place, float]]]
"""The links from some sections: source, target and confidence. Those into hidden sections are ignored."""

_LEADERS = 24
_SOFTNESS = 1.6
_FAINT_LINKS = 0.05
"""A leader passes on half of its vote to a language if the squares of its links into it add up to this."""
_FAINT_VOTE = 0.01


def with_feedback(
    shelves: Sequence[Shelf], signals: Sequence[Signals], weights: Sequence[float], links_of: LinksOf
) -> list[Signals]:
    """`weights` choose the leaders, on whichever shelf.

    The signals gain `FEEDBACK`. The evidence gains the leaders' mean of each kind, their best, and their vote.
    """
    scores = np.concatenate([found.scores(weights) for found in signals])
    best = best_columns(scores[None], _LEADERS)[0]
    best = best[np.isfinite(scores[best])]
    shares = softmax(scores[best] / _SOFTNESS) if len(best) else scores[:0]
    starts = np.cumsum([0, *map(len, shelves)])
    homes = np.searchsorted(starts, best, side="right") - 1
    leaders = [(shelves[home], section) for home, section in zip(homes, best - starts[homes], strict=True)]
    topic = np.zeros(shelves[0].topics.shape[1], np.float32)
    topic += sum(share * shelf.topics[section] for share, (shelf, section) in zip(shares, leaders, strict=True))
    evidence = np.hstack([found.evidence for found in signals])[:, best]
    of_leaders = np.concatenate([evidence @ shares, evidence.max(axis=1, initial=0)])
    links = _links([shelf.places[section] for shelf, section in leaders], shelves, links_of)
    completed = []
    for shelf, found, confidence in zip(shelves, signals, links, strict=True):
        strengths = confidence**2
        votes = shares / (strengths.sum(axis=1) + _FAINT_LINKS) @ strengths
        linked, likeness, parent = np.log1p(votes / _FAINT_VOTE), shelf.topics @ topic, shelf.outline.parent
        values = np.vstack([found.values, linked, np.sqrt(votes), linked[parent], likeness, likeness[parent]])
        evidence = np.vstack([found.evidence, of_leaders[:, None].repeat(len(shelf), axis=1), np.sqrt(votes)])
        completed.append(Signals(values, evidence, found.has_grounds | (votes > _FAINT_VOTE)))
    return completed


def _links(sources: list[Place], shelves: Sequence[Shelf], links_of: LinksOf) -> list[Floats]:
    """For each shelf, the confidence of the links into it. (source x section)"""
    rows = {source: row for row, source in enumerate(sources)}
    tables = [np.zeros((len(sources), len(shelf)), np.float32) for shelf in shelves]
    homes = {book: (shelf, table) for shelf, table in zip(shelves, tables, strict=True) for book in shelf.book_ids}
    for source, target, confidence in links_of(sources):
        if target[0] in homes:
            shelf, table = homes[target[0]]
            if (section := shelf.numbers.get(target)) is not None:
                table[rows[source], section] = confidence
    return tables
