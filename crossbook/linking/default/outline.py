"""A book's tree as arrays over its sections in reading order."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from crossbook.linking.default.arrays import Floats, Positions, tally


@dataclass(frozen=True)
class Outline:
    parent: Positions
    """A chapter is its own parent."""
    end: Positions
    """A section and all below it hold the positions up to, not including, this one."""
    own_length: Floats
    """Words of the section's own text, without stop words."""

    def __len__(self) -> int:
        return len(self.parent)

    @cached_property
    def positions(self) -> Positions:
        return np.arange(len(self), dtype=np.int32)

    @cached_property
    def within(self) -> sparse.csr_array:
        """1 where the column is the row's section or lies below it. (section x section)"""
        sizes = self.end - self.positions
        rows = np.repeat(self.positions, sizes)
        steps = np.arange(len(rows)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        return tally(rows, rows + steps, (len(self), len(self)))

    @cached_property
    def size(self) -> Floats:
        """The logarithm of the words in the section and all below it."""
        return np.asarray(np.log(self.within @ self.own_length + 10), np.float32)

    @cached_property
    def chapter(self) -> Positions:
        return np.maximum.accumulate(np.where(self.depth == 0, self.positions, 0))

    @cached_property
    def depth(self) -> Positions:
        return np.asarray(self.within.sum(axis=0) - 1, np.int32)

    @cached_property
    def previous(self) -> Positions:
        """The sibling before, else the parent."""
        previous = self.parent.copy()
        followed = self.positions[self._has_next]
        previous[self.end[followed]] = followed
        return previous

    @cached_property
    def next(self) -> Positions:
        """The sibling after, else the parent."""
        return np.where(self._has_next, self.end, self.parent)

    def best_below(self, scores: Floats) -> Floats:
        """For each row, the greatest of the rows below its section; a section without children keeps its own."""
        best = scores.copy()
        for section in np.flatnonzero(self.end > self.positions + 1):
            best[section] = scores[section + 1 : self.end[section]].max(axis=0)
        return best

    def best_of_siblings(self, scores: Floats) -> Floats:
        """For each row, the greatest of the rows with the same parent, itself included. Chapters are siblings."""
        family = np.where(self.depth == 0, -1, self.parent)
        order = np.argsort(family, kind="stable")
        families, starts = np.unique(family[order], return_index=True)
        return np.maximum.reduceat(scores[order], starts)[np.searchsorted(families, family)]

    @property
    def _has_next(self) -> NDArray[np.bool_]:
        return np.asarray(np.append(self.depth, -1)[self.end] == self.depth)
