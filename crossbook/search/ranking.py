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

_LEAST_CHANCE = 0.12
"""Low, since a right answer withheld costs more than a doubtful one that is marked as such."""
_TEMPERATURE = 4.0
_LEAST_SHARE_OF_THE_BEST = 0.01


@dataclass(frozen=True, slots=True)
class Weights:
    first_pass: tuple[float, ...]
    """For `SIGNALS`."""
    second_pass: tuple[float, ...]
    """For `SIGNALS` and then `FEEDBACK`."""
    evidence: tuple[float, ...]
    """For `EVIDENCE`, and then a constant."""


WITH_MODEL = Weights(
    first_pass=(7.59, 8.78, 10.03, 9.16, 3.49, 1.04, 0.3, 2.98, 0.8, 1.01, 1.49, 0.34, 0.01, 0.5, 0.51),
    second_pass=(
        4.7,
        5.59,
        6.7,
        4.39,
        2.63,
        0.81,
        0.25,
        2.57,
        0.59,
        0.69,
        1.56,
        0.28,
        0.1,
        0.5,
        0.95,
        5.32,
        3.55,
        0.82,
    ),
    evidence=(10.47, 1.67, 2.79, 4.63, 5.69, 1.92, -11.15),
)
WITHOUT_MODEL = Weights(
    first_pass=(0.0, 0.0, 0.0, 0.0, 0.0, 1.84, 0.56, 4.19, 0.91, 1.35, 6.18, 0.53, 0.0, 1.58, 0.98),
    second_pass=(),
    evidence=(0.0, 0.0, 0.0, 0.0, 5.48, 0.9, -2.49),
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
