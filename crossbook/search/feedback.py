"""What the sections that came first, in every language, say about the others.

A query may say little to the model, but the section that it finds in any one book says a lot.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from crossbook.linking.default.arrays import Floats, best_columns
from crossbook.search.shelf import Shelf

FEEDBACK = (
    "counterpart of the best in other languages, by trust",
    "its parent is",
    "counterpart of the best in other languages, each alike",
    "counterpart of the best in another book of its language",
    "its parent is like the best in other languages",
)

_LEADERS = 12
_LEADER_SOFTNESS, _LANGUAGE_SOFTNESS, _COUNTERPART_SOFTNESS = 1.5, 2.0, 0.05
_FAINT_VOTE = 0.003


def gather_feedback(shelves: Sequence[Shelf], scores: Sequence[Floats]) -> list[Floats]:
    """From the first pass's scores. For each shelf, (feedback x section)."""
    leaders = [best_columns(score[None], _LEADERS)[0] for score in scores]
    topics = np.concatenate([shelf.topics[best] for shelf, best in zip(shelves, leaders, strict=True)])
    homes = np.repeat(np.arange(len(shelves)), list(map(len, leaders)))
    shares = np.concatenate(
        [softmax(score[best] / _LEADER_SOFTNESS) for score, best in zip(scores, leaders, strict=True)]
    )
    # A language is trusted as far as it has the better answer.
    votes = shares * softmax(np.array([score.max() for score in scores]) / _LANGUAGE_SOFTNESS)[homes]
    found = []
    for number, (shelf, best) in enumerate(zip(shelves, leaders, strict=True)):
        likeness, own = topics @ shelf.topics.T, homes == number
        abroad, at_home = likeness[~own], likeness[own] * (shelf.books[best, None] != shelf.books)
        by_trust = _counterparts(votes[~own], abroad)
        values = [
            by_trust,
            by_trust[shelf.outline.parent],
            _counterparts(shares[~own] / max(len(shelves) - 1, 1), abroad),
            _counterparts(shares[own], at_home),
            (votes[~own] @ abroad)[shelf.outline.parent],
        ]
        found.append(np.array(values, np.float32))
    return found


def _counterparts(votes: Floats, likeness: Floats) -> Floats:
    """Each leader passes its vote on to the few sections that are most like it."""
    return np.asarray(np.log1p(votes @ softmax(likeness / _COUNTERPART_SOFTNESS, axis=1) / _FAINT_VOTE))
