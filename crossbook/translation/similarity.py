"""How alike two sentences are, in words. Each is a sequence of word numbers."""

import math
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein


def angle_of_similarity(x: Sequence[int], y: Sequence[int]) -> float:
    """In radians; 0 when one sentence holds the whole of the other, however much longer it is.

    As Vertan gives it: sin(θ/2) = (δ(x, y) − |δ(x, ∅) − δ(y, ∅)|) / (2 min(δ(x, ∅), δ(y, ∅))), where δ is the edit
    distance. Neither sentence may be empty.
    """
    return 2 * math.asin((Levenshtein.distance(x, y) - abs(len(x) - len(y))) / (2 * min(len(x), len(y))))
