"""Dunning's log-likelihood test: how much more often a part of a corpus uses a word than the rest does."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import xlogy

from crossbook.linking.default.arrays import Floats, with_values

_PRIOR_TOKENS, _PRIOR_USES = 2000, 0.5
"""Added to the rest, so that a part that is most or all of its corpus still has something to be compared with."""


def log_likelihood(counts: sparse.csr_array, lengths: Floats, totals: Floats, total_length: float) -> sparse.csr_array:
    """G² of each count against the rest of the corpus; 0 where the part uses the word less. (part x word)"""
    used = counts.data.astype(np.float64)
    length = np.maximum(np.repeat(lengths, np.diff(counts.indptr)), used)
    rest_used = np.maximum(totals[counts.indices] - used, 0) + _PRIOR_USES
    rest_length = np.maximum(total_length - length, 0) + _PRIOR_TOKENS
    rate = (used + rest_used) / (length + rest_length)
    keyness = 2 * (xlogy(used, used / (length * rate)) + xlogy(rest_used, rest_used / (rest_length * rate)))
    return with_values(counts, np.where(used > length * rate, keyness, 0))


def best_of_row(rows: sparse.csr_array, row: int, count: int, least: float = 0) -> tuple[NDArray[np.int32], Floats]:
    """The columns and values above `least`, best first."""
    stretch = slice(rows.indptr[row], rows.indptr[row + 1])
    columns, values = rows.indices[stretch], rows.data[stretch]
    above = np.flatnonzero(values > least)
    order = above[np.lexsort((columns[above], -values[above]))[:count]]
    return columns[order], values[order]


def best_per_row(rows: sparse.csr_array, count: int, least: float = 0) -> sparse.csr_array:
    """Only the greatest values of each row."""
    best = [best_of_row(rows, row, count, least) for row in range(rows.shape[0])]
    starts = np.cumsum([0, *(len(columns) for columns, _ in best)])
    columns = np.concatenate([np.empty(0, np.int32), *(columns for columns, _ in best)])
    values = np.concatenate([np.empty(0, np.float32), *(values for _, values in best)])
    return sparse.csr_array((values, columns, starts), shape=rows.shape)
