"""Signals into scores, and scores into a list. `python -m benchmarks.search_fitting` prints the weights."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from crossbook.linking.default.arrays import Floats
from crossbook.search.expansion import Expansion
from crossbook.search.feedback import gather_feedback
from crossbook.search.query import Query
from crossbook.search.shelf import Shelf
from crossbook.search.signals import Signals, gather_signals

_LEAST_CHANCE = 0.08
"""Low, since a right answer withheld costs more than a doubtful one that is marked as such."""
_TEMPERATURE = 4.0
_LEAST_SHARE_OF_THE_BEST = 0.01
_VARIED_PLACES, _SAMENESS = 2, 1.0


@dataclass(frozen=True, slots=True)
class Weights:
    first_pass: tuple[float, ...]
    """For `SIGNALS`."""
    second_pass: tuple[float, ...]
    """For `SIGNALS` and then `FEEDBACK`."""
    evidence: tuple[float, ...]
    """For `EVIDENCE`, and then a constant."""


WITH_MODEL = Weights(
    first_pass=(
        9.52, 11.51, 3.5, 6.82, 1.42, 1.05, 0.0, 0.61, 0.78, 0.91, 0.0, 0.56, 0.21, 0.5, 1.36, 7.28, 9.18,
        1.87, 1.08,
    ),
    second_pass=(
        5.5, 6.39, 5.24, 2.56, 0.01, 0.73, 0.0, 0.7, 0.58, 0.74, 0.0, 0.47, 0.22, 0.5, 1.66, 7.34, 8.18,
        1.69, 0.49, 0.38, 0.18, 0.32, 0.39, 4.31,
    ),
    evidence=(11.04, 0.64, 3.86, 3.61, 4.98, 2.52, 1.11, -11.33),
)  # fmt: skip
WITHOUT_MODEL = Weights(
    first_pass=(
        0.0, 0.0, 0.0, 0.0, 0.0, 1.9, 0.3, 1.49, 1.79, 0.9, 7.53, 0.65, 0.2, 0.88, 1.81, 0.0, 9.15, 3.27,
        1.21,
    ),
    second_pass=(),
    evidence=(0.0, 0.0, 0.0, 0.0, 4.78, 2.33, 0.0, -1.81),
)  # fmt: skip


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
    """Best first, each with its share of the best one's worth. One that overlaps a better one is left out.

    Sections lose a little for being like the first two, so that one wrong guess does not fill the top of the list.
    """
    best, left = scores.max(initial=-1e9), scores.copy()
    for place in range(len(shelf)):
        section = int(left.argmax())
        share = math.exp((left[section] - best) / _TEMPERATURE)
        if share < _LEAST_SHARE_OF_THE_BEST:
            return
        yield section, share
        left[: section + 1][shelf.outline.end[: section + 1] > section] = -np.inf
        left[section : shelf.outline.end[section]] = -np.inf
        if place < _VARIED_PLACES:
            left -= _SAMENESS * np.maximum(shelf.topics @ shelf.topics[section], 0) ** 2


def _weights(query: Query) -> Weights:
    return WITHOUT_MODEL if query.vector is None else WITH_MODEL
