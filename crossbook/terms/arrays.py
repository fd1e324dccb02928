"""Operations on tables: dataclasses whose fields are arrays of one length."""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from crossbook.linking.default.arrays import Floats, blocks

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Table = TypeVar("Table", bound="DataclassInstance")
Flags = NDArray[np.bool_]
Indexes = NDArray[np.intp]
Features = dict[str, NDArray[Any]]
"""By the names that the weights have."""


def floats(values: ArrayLike) -> Floats:
    return np.asarray(values, np.float32)


def pick(table: Table, rows: NDArray[np.integer] | NDArray[np.bool_]) -> Table:
    return replace(table, **{field.name: getattr(table, field.name)[rows] for field in fields(table)})


def stack(tables: Sequence[Table]) -> Table:
    names = [field.name for field in fields(tables[0])]
    return replace(tables[0], **{name: np.concatenate([getattr(table, name) for table in tables]) for name in names})


def best_of_each(groups: NDArray[np.integer], merit: NDArray[np.number], count: int) -> NDArray[np.intp]:
    """The rows of each group's best, by group and then best first. Of equals, the earlier row wins."""
    order = np.lexsort((-merit, groups))
    ordered = groups[order]
    return order[np.arange(len(order)) - np.searchsorted(ordered, ordered) < count]


def join(left: NDArray[np.integer], right: NDArray[np.integer]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The rows of every pair with equal keys. `right` is sorted."""
    starts = np.searchsorted(right, left)
    sizes = np.searchsorted(right, left, "right") - starts
    rows = np.repeat(np.arange(len(left)), sizes)
    return rows, np.arange(len(rows)) + np.repeat(starts - np.cumsum(sizes) + sizes, sizes)


def cosines(left: Floats, rows: NDArray[np.integer], right: Floats, columns: NDArray[np.integer]) -> Floats:
    """Of `left[rows[i]]` with `right[columns[i]]`."""
    products = np.empty(len(rows), np.float32)
    for some in blocks(len(rows)):
        products[some] = np.einsum("ij,ij->i", left[rows[some]], right[columns[some]])
    return products
