"""The transformations and term filters of Dietz (2015), 4.2."""

from collections.abc import Sequence
from typing import assert_never

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse

from crossbook.linking.default.arrays import Positions
from crossbook.linking.thesis import config
from crossbook.linking.thesis.similarity import dense_columns
from crossbook.linking.thesis.space import Space

_NEGLIGIBLE = 1e-10
"""As a share of the largest eigenvalue. Below it, a direction is rounding error."""


def transform(space: Space, steps: Sequence[config.Transformation], parents: Positions) -> Space:
    """Sections with equal `parents` are siblings."""
    for step in steps:
        chosen = select(space, step.terms)
        if isinstance(step, config.Prune):
            space = space.without(chosen)
            continue
        values = space.without(~chosen).values
        match step:
            case config.Lsa():
                reduced = _reduce(values, step.dimensions, centre=step.centre, scale=step.scale)
                space = space.without(chosen).plus(reduced, step.label)
            case config.Pca():
                reduced = _reduce(values, step.dimensions, centre=True, scale=True)
                space = space.without(chosen).plus(reduced, step.label)
            case config.Neighbour():
                space = space.plus(step.weight * _of_neighbours(values, parents, step.distance), step.label)
            case _:
                assert_never(step)
    return space


def select(space: Space, terms: config.TermFilter) -> NDArray[np.bool_]:
    chosen = np.zeros(len(space.origins), bool)
    match terms:
        case config.AllTerms():
            chosen[:] = True
        case config.UnusedTerms():
            chosen[:] = abs(space.values).sum(axis=0) == 0
        case config.LowVarianceTerms():
            values = space.values.astype(np.float64)
            variance = values.power(2).mean(axis=0) - values.mean(axis=0) ** 2
            count = terms.count if terms.share is None else round(terms.share * len(chosen))
            chosen[np.argsort(variance, kind="stable")[:count]] = True
        case config.GlossaryTerms():
            chosen[:] = space.origins == terms.interpretation
        case config.AddedTerms():
            chosen[:] = space.origins == terms.label
        case _:
            assert_never(terms)
    return chosen


def _reduce(values: sparse.csc_array, dimensions: int, *, centre: bool, scale: bool) -> sparse.csc_array:
    """U or U S of the SVD, by way of the sections' Gram matrix: there are far fewer sections than terms."""
    gram = np.zeros((values.shape[0],) * 2)
    for block in dense_columns(values):
        if centre:
            block -= block.mean(axis=0)
        gram += block @ block.T
    squares, directions = linalg.eigh(gram, overwrite_a=True, driver="evd")
    kept = np.flatnonzero(squares > _NEGLIGIBLE * squares[-1])[::-1][:dimensions]
    reduced = directions[:, kept] * (np.sqrt(squares[kept]) if scale else 1)
    return sparse.csc_array(reduced.astype(np.float32))


def _of_neighbours(values: sparse.csc_array, parents: Positions, distance: int) -> sparse.csc_array:
    sections = len(parents)
    by_family = np.argsort(parents, kind="stable")
    places = np.arange(sections) + distance
    candidates = by_family[places.clip(0, sections - 1)]
    exists = (places >= 0) & (places < sections) & (parents[candidates] == parents[by_family])
    neighbours = np.full(sections, sections)
    neighbours[by_family[exists]] = candidates[exists]
    average = sparse.csr_array(values.mean(axis=0)[None])
    return sparse.vstack([values.tocsr(), average])[neighbours].tocsc()
