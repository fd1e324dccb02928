"""Signals into scores, and scores into a list. `python -m benchmarks.search_fitting` prints the weights."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from crossbook.linking.default.arrays import Floats
from crossbook.search.expansion import Expansion
from crossbook.search.query import Query
from crossbook.search.shelf import Shelf
from crossbook.search.signals import Signals, gather_feedback, gather_signals

_TEMPERATURE = 4.0
_LEAST_SHARE_OF_THE_BEST = 0.2


@dataclass(frozen=True, slots=True)
class Weights:
    first_pass: tuple[float, ...]
    """For `SIGNALS`."""
    second_pass: tuple[float, ...]
    """For `SIGNALS` and then `FEEDBACK`."""
    evidence: tuple[float, ...]
    """For `EVIDENCE`, and then a constant."""
    least_chance: float
    """Below it, the books are taken not to cover the query."""


WITH_MODEL = Weights(
    first_pass=(10.57, 12.44, 3.52, 1.68, 1.15, 1.0, 1.52, 0.34, 0.16, 0.5),
    second_pass=(6.95, 8.19, 2.01, 1.33, 0.83, 0.78, 0.87, 0.26, 0.21, 0.5, 3.77, 1.28),
    evidence=(8.44, 6.65, 6.66, -10.13),
    least_chance=0.32,
)
WITHOUT_MODEL = Weights(
    first_pass=(0.0, 0.0, 0.0, 3.85, 0.45, 1.25, 7.22, 0.48, 0.21, 1.52),
    second_pass=(),
    evidence=(0.0, 0.0, 4.29, -1.96),
    least_chance=0.17,
)


@dataclass(frozen=True, slots=True)
class Ranking:
    """A query's scores on one shelf."""

    query: Query
    shelf: Shelf
    expansion: Expansion
    signals: Signals
    scores: Floats
    """On a logarithmic scale; minus infinity for a section that is ruled out. (section)"""

    def chance(self, section: int) -> float:
        """That the section is about the query; 0 if that is too unlikely to show it."""
        weights = _weights(self.query)
        *slopes, constant = weights.evidence
        chance = 1 / (1 + math.exp(-(self.signals.evidence(self.query, self.shelf, section) @ slopes + constant)))
        return chance if chance >= weights.least_chance else 0


def rank(query: Query, shelves: Sequence[Shelf], expansions: Sequence[Expansion]) -> list[Ranking]:
    weights = _weights(query)
    signals = [gather_signals(query, expansion, shelf) for expansion, shelf in zip(expansions, shelves, strict=True)]
    scores = [np.array(weights.first_pass, np.float32) @ found.values for found in signals]
    if query.vector is None:
        scores = [np.where(found.covered > 0, score, -np.inf) for found, score in zip(signals, scores, strict=True)]
    else:
        scores = [
            np.array(weights.second_pass, np.float32) @ np.vstack([found.values, feedback])
            for found, feedback in zip(signals, gather_feedback(shelves, scores), strict=True)
        ]
    return [Ranking(query, *parts) for parts in zip(shelves, expansions, signals, scores, strict=True)]


def best_sections(scores: Floats, shelf: Shelf) -> Iterator[tuple[int, float]]:
    """Best first, each with its share of the best one's worth. A section that holds a better one is left out."""
    shares = np.exp((scores - scores.max(initial=-1e9)) / _TEMPERATURE)
    close = np.flatnonzero(shares >= _LEAST_SHARE_OF_THE_BEST)
    holds_a_better_one = set()
    for section in close[np.argsort(-scores[close], kind="stable")].tolist():
        if section not in holds_a_better_one:
            yield section, float(shares[section])
        while section not in holds_a_better_one:
            holds_a_better_one.add(section)
            section = int(shelf.outline.parent[section])


def _weights(query: Query) -> Weights:
    return WITHOUT_MODEL if query.vector is None else WITH_MODEL
