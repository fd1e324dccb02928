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

_LEAST_CHANCE = 0.25
"""Low, since a right answer withheld costs more than a doubtful one that is marked as such."""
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


WITH_MODEL = Weights(
    first_pass=(6.22, 8.02, 12.81, 17.03, 2.26, 0.82, 0.48, 2.04, 0.9, 0.99, 2.03, 0.3, 0.11, 0.5),
    second_pass=(4.28, 5.52, 10.22, 11.59, 1.5, 0.64, 0.47, 1.8, 0.7, 0.81, 1.5, 0.26, 0.15, 0.5, 2.31, 2.21, 0.69),
    evidence=(8.93, 6.77, 7.15, 1.5, -11.25),
)
WITHOUT_MODEL = Weights(
    first_pass=(0.0, 0.0, 0.0, 0.0, 0.0, 1.9, 0.64, 2.77, 0.57, 1.25, 6.56, 0.5, 0.09, 1.42),
    second_pass=(),
    evidence=(0.0, 0.0, 5.21, 0.0, -2.36),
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
        *slopes, constant = _weights(self.query).evidence
        chance = 1 / (1 + math.exp(-(self.signals.evidence[:, section] @ slopes + constant)))
        return chance if chance >= _LEAST_CHANCE else 0


def rank(query: Query, shelves: Sequence[Shelf], expansions: Sequence[Expansion]) -> list[Ranking]:
    weights = _weights(query)
    signals = [gather_signals(query, expansion, shelf) for expansion, shelf in zip(expansions, shelves, strict=True)]
    scores = [np.array(weights.first_pass, np.float32) @ found.values for found in signals]
    if query.vector is None:
        scores = [np.where(found.has_a_word, score, -np.inf) for found, score in zip(signals, scores, strict=True)]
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
