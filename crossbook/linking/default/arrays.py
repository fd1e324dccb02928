"""Array types, and the few operations on rows that the whole method is written in."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.float32]
Positions = NDArray[np.int32]
_TINY = np.float32(1e-6)


def blocks(count: int, size: int = 512) -> Iterator[slice]:
    """For working through rows a few at a time, which bounds memory and stays in the processor's cache."""
    return (slice(start, start + size) for start in range(0, count, size))


def lengths(rows: Floats) -> Floats:
    """Never zero, so that they can divide."""
    return np.asarray(np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), _TINY))


def unit(rows: Floats) -> Floats:
    """Each row at length one; a row of zeros stays as it is."""
    return np.asarray(rows / lengths(rows)[:, None], np.float32)


def sparse_unit(rows: sparse.csr_array) -> sparse.csr_array:
    return scale_rows(rows, 1 / np.maximum(np.sqrt(raised(rows, 2).sum(axis=1)), _TINY))


def shares(rows: sparse.csr_array) -> sparse.csr_array:
    """Each row summing to one."""
    return scale_rows(rows, 1 / np.maximum(rows.sum(axis=1), _TINY))


def scale_rows(rows: sparse.csr_array, factors: Floats) -> sparse.csr_array:
    return with_values(rows, rows.data * np.repeat(factors, np.diff(rows.indptr)))


def scale_columns(rows: sparse.csr_array, factors: Floats) -> sparse.csr_array:
    return with_values(rows, rows.data * factors[rows.indices])


def with_values(rows: sparse.csr_array, values: Floats) -> sparse.csr_array:
    # SciPy sorts indices in place when it sees fit, so two arrays must not share them.
    places = rows.indices.copy(), rows.indptr
    return sparse.csr_array((values.astype(np.float32, copy=False), *places), shape=rows.shape)


def raised(rows: sparse.csr_array, power: float) -> sparse.csr_array:
    """SciPy's own `power` and `sqrt` sort their argument first, which is slow, and unsafe if threads share it."""
    return with_values(rows, rows.data**power)


def tally(rows: NDArray[np.integer], columns: NDArray[np.integer], shape: tuple[int, int]) -> sparse.csr_array:
    """How often each (row, column) occurs."""
    places = rows.astype(np.int32), columns.astype(np.int32)
    return sparse.csr_array((np.ones(len(rows), np.float32), places), shape=shape)


def best_columns(scores: Floats, count: int) -> Positions:
    """For each row, best first."""
    count = min(count, scores.shape[1])
    # From the other end, NumPy takes twenty times as long on rows that are mostly zero.
    best = np.sort(np.argpartition(-scores, count - 1, axis=1)[:, :count], axis=1)
    order = np.argsort(-np.take_along_axis(scores, best, axis=1), axis=1, kind="stable")
    return np.take_along_axis(best, order, axis=1).astype(np.int32)
