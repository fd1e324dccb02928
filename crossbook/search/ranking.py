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

_LEAST_CHANCE = 0.15
"""Low, since a right answer withheld costs more than a doubtful one that is marked as such."""
_TEMPERATURE = 4.0
_LEAST_SHARE_OF_THE_BEST = 0.12


@dataclass(frozen=True, slots=True)
class Weights:
    first_pass: tuple[float, ...]
    """For `SIGNALS`."""
    second_pass: tuple[float, ...]
    """For `SIGNALS` and then `FEEDBACK`."""
    evidence: tuple[float, ...]
    """For `EVIDENCE`, and then a constant."""


WITH_MODEL = Weights(
    first_pass=(6.87, 8.08, 12.1, 9.13, 2.53, 1.04, 0.34, 2.82, 0.76, 1.01, 1.81, 0.32, 0.0, 0.5, 0.3),
    second_pass=(
        4.23,
        5.23,
        7.64,
        4.56,
        1.77,
        0.79,
        0.33,
        2.46,
        0.58,
        0.69,
        1.86,
        0.27,
        0.02,
        0.5,
        0.87,
        5.23,
        3.59,
        0.78,
    ),
    evidence=(10.91, 6.3, 6.97, 2.43, -12.23),
)
WITHOUT_MODEL = Weights(
    first_pass=(0.0, 0.0, 0.0, 0.0, 0.0, 1.97, 0.54, 4.06, 0.89, 1.34, 5.88, 0.53, 0.0, 1.67, 0.89),
    second_pass=(),
    evidence=(0.0, 0.0, 5.12, 0.71, -2.26),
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
    """Best first, each with its share of the best one's worth. One that overlaps a better one is left out."""
    shares = np.exp((scores - scores.max(initial=-1e9)) / _TEMPERATURE)
    close = np.flatnonzero(shares >= _LEAST_SHARE_OF_THE_BEST)
    listed = np.zeros(len(shelf), bool)
    for section in close[np.argsort(-scores[close], kind="stable")].tolist():
        within = listed[section : shelf.outline.end[section]]
        if not within.any():
            within[:] = True
            yield section, float(shares[section])


def _weights(query: Query) -> Weights:
    return WITHOUT_MODEL if query.vector is None else WITH_MODEL
