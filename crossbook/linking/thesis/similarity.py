"""Cosine and the parent baseline: Dietz (2015), 3.4 and 3.5."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from crossbook.linking.default.outline import Outline

Similarity = NDArray[np.float64]
"""(section of the first book x section of the second)"""

_BLOCK = 1024
_GRID = 2.0**22
"""Products of unit vectors on this grid sum without rounding, so no BLAS or thread count can change a bit."""
_FLOOR = 1e-6
"""The least that a similarity counts for as a factor. Reduced spaces give negative ones."""


def cosine(values: sparse.csc_array, first_book: int) -> Similarity:
    """Between the first `first_book` rows and the rest."""
    lengths = np.sqrt(np.bincount(values.indices, values.data.astype(np.float64) ** 2, values.shape[0]))
    scale = _GRID / np.where(lengths > 0, lengths, 1)[:, None]
    products = np.zeros((first_book, values.shape[0] - first_book))
    for block in dense_columns(values):
        block *= scale
        np.rint(block, out=block)
        products += block[:first_book] @ block[first_book:].T
    return products / _GRID**2


def with_parent_baseline(own: Similarity, of_parents: Similarity, a: Outline, b: Outline, weight: float) -> Similarity:
    """own * baseline^weight, where the baseline is the same for the parents, and so on up to the chapters.

    The root of degree 1 + weight is taken, or each level's extra factor would put deep sections behind shallow ones.
    A chapter stands in for its own parent.
    """
    share = weight / (1 + weight)

    def blended(direct: Similarity, above: Similarity) -> Similarity:
        return (1 - share) * direct + share * above[np.ix_(a.parent, b.parent)]

    baseline = direct = np.log(np.maximum(of_parents, _FLOOR))
    for _ in range(max(a.depth.max(), b.depth.max()) - 1):
        baseline = blended(direct, baseline)
    return np.exp(blended(np.log(np.maximum(own, _FLOOR)), baseline))


def dense_columns(values: sparse.csc_array) -> Iterator[NDArray[np.float64]]:
    """A few at a time: dense products are far quicker, but all columns at once could be too large."""
    for start in range(0, values.shape[1], _BLOCK):
        yield values[:, start : start + _BLOCK].toarray().astype(np.float64)
