"""The chance that a link is a match. The thesis has none: it only ranks.

Similarities change their scale with every transformation, so the estimate rests on what does not: ranks, and the
terms that the two sections share. `python -m benchmarks.thesis` fits the weights and prints them.
"""

import numpy as np
from scipy import special, stats

from crossbook.linking.default.arrays import Floats, Positions
from crossbook.linking.thesis.shared_terms import SharedTerms
from crossbook.linking.thesis.similarity import Similarity

WEIGHTS = np.array([-3.46, -0.59, -0.53, 0.15, 4.52], np.float32)
WEAK_BELOW = 0.15


def evidence(similarity: Similarity, targets: Positions, shared: SharedTerms) -> Floats:
    """(source section x rank x feature)"""
    rank = np.arange(1, targets.shape[1] + 1)
    rank_the_other_way = np.take_along_axis(stats.rankdata(-similarity, "max", axis=0), targets, axis=1)
    features = 1, np.log(rank), np.log(rank_the_other_way), np.log1p(shared.count), np.sqrt(shared.weight)
    return np.stack(np.broadcast_arrays(*features), axis=-1, dtype=np.float32)


def confidence(features: Floats) -> Floats:
    """Never rises with rank. (source section x rank)"""
    return np.minimum.accumulate(special.expit((features * WEIGHTS).sum(axis=-1)), axis=1)
