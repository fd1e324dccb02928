"""Signals into scores, and scores into a list. `python -m benchmarks.search_fitting` prints the weights."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from crossbook.linking.default.arrays import Floats
from crossbook.search.expansion import Expansion
from crossbook.search.feedback import LinksOf, with_feedback
from crossbook.search.query import Query
from crossbook.search.shelf import Shelf
from crossbook.search.signals import Signals, gather_signals

_LEAST_CHANCE = 0.12
"""Low, since a right answer withheld costs more than a doubtful one that is marked as such."""
_TEMPERATURE = 5.0
_LEAST_SHARE_OF_THE_BEST = 0.01
_VARIED_PLACES, _SAMENESS = 2, 2.0


@dataclass(frozen=True, slots=True)
class Weights:
    first_pass: tuple[float, ...]
    """For `SIGNALS`."""
    second_pass: tuple[float, ...]
    """For `SIGNALS` and then `FEEDBACK`."""
    evidence: tuple[float, ...]
    """For `EVIDENCE`, for what feedback adds to it, and then a constant."""


WITH_MODEL = Weights(
    first_pass=(
        11.72, 11.76, 0.0, 6.16, 0.87, 0.93, 0.01, 0.65, 0.58, 0.71, 0.0, 0.63, 0.23, 0.5, 3.5, 6.47, 10.67, 1.45,
        1.09,
    ),
    second_pass=(
        6.2, 5.58, 3.74, 1.37, 0.0, 0.58, 0.0, 0.69, 0.28, 0.51, 0.0, 0.51, 0.14, 0.5, 3.5, 4.64, 7.77, 1.01, 0.57,
        0.73, 3.12, 0.03, 2.26, 3.06,
    ),
    evidence=(
        10.13, 5.2, 1.77, 5.87, 0.8, 0.54, 0.13, 0.0, 0.82, 2.64, 0.8, 0.54, 2.87, 1.17, 0.76, 2.51, 0.8, 0.54,
        2.55, -23.74,
    ),
)  # fmt: skip
WITHOUT_MODEL = Weights(
    first_pass=(
        0.0, 0.0, 0.0, 0.0, 0.0, 0.88, 0.69, 0.4, 0.8, 0.83, 7.7, 0.74, 0.21, 0.58, 3.5, 0.0, 9.18, 2.9, 1.18,
    ),
    second_pass=(
        0.0, 0.0, 0.0, 0.0, 0.0, 0.8, 0.34, 1.15, 0.86, 0.56, 5.73, 0.62, 0.2, 1.65, 3.5, 0.0, 8.52, 2.49, 0.94,
        1.04, 2.24, 0.62, 0.0, 0.0,
    ),
    evidence=(
        0.0, 0.0, 1.06, 0.0, 0.93, 0.0, 0.0, 0.0, 3.66, 0.0, 0.93, 0.0, 0.0, 0.0, 0.0, 0.0, 0.93, 0.0, 1.92, -3.51,
    ),
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Ranking:
    """A query's scores on one shelf."""

    query: Query
    shelf: Shelf
    expansion: Expansion
    signals: Signals
    """Before feedback."""
    scores: Floats
    """On a logarithmic scale; minus infinity for a section that is ruled out. (section)"""
    chances: Floats
    """That a section is about the query; 0 if that is too unlikely to show it. (section)"""


def rank(query: Query, shelves: Sequence[Shelf], expansions: Sequence[Expansion], links_of: LinksOf) -> list[Ranking]:
    weights = WITHOUT_MODEL if query.vector is None else WITH_MODEL
    signals = [gather_signals(query, expansion, shelf) for expansion, shelf in zip(expansions, shelves, strict=True)]
    *slopes, constant = weights.evidence
    rankings = []
    completed = with_feedback(shelves, signals, weights.first_pass, links_of)
    for shelf, expansion, own, found in zip(shelves, expansions, signals, completed, strict=True):
        chances = expit(np.array(slopes, np.float32) @ found.evidence + constant)
        chances[chances < _LEAST_CHANCE] = 0
        rankings.append(Ranking(query, shelf, expansion, own, found.scores(weights.second_pass), chances))
    return rankings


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
