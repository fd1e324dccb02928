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

_LEAST_CHANCE = 0.1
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
        12.09, 11.78, 0.0, 6.49, 0.85, 1.04, 0.06, 0.61, 0.56, 0.67, 0.0, 0.67, 0.21, 0.5, 3.5, 6.41, 10.8, 1.13,
        0.87, 8.0,
    ),
    second_pass=(
        6.81, 6.05, 3.8, 1.99, 0.0, 0.79, 0.01, 0.79, 0.33, 0.51, 0.0, 0.57, 0.17, 0.5, 3.5, 4.85, 7.94, 0.74, 0.39,
        8.0, 0.56, 3.05, 0.12, 2.1, 3.12,
    ),
    evidence=(
        11.29, 5.22, 2.11, 5.73, 0.84, 0.56, 0.0, 0.0, 0.57, 2.35, 0.84, 0.56, 1.98, 1.02, 1.06, 2.41, 0.84, 0.56,
        2.36, -23.5,
    ),
)  # fmt: skip
WITHOUT_MODEL = Weights(
    first_pass=(
        0.0, 0.0, 0.0, 0.0, 0.0, 0.99, 0.7, 0.14, 0.67, 0.89, 7.85, 0.78, 0.22, 0.5, 3.5, 0.0, 10.34, 2.29, 0.85,
        8.0,
    ),
    second_pass=(
        0.0, 0.0, 0.0, 0.0, 0.0, 0.91, 0.43, 0.96, 0.72, 0.68, 5.94, 0.67, 0.19, 1.69, 3.5, 0.0, 9.57, 1.95, 0.64,
        8.0, 0.68, 3.89, 0.7, 0.0, 0.0,
    ),
    evidence=(
        0.0, 0.0, 1.11, 0.0, 0.86, 0.0, 0.0, 0.0, 2.93, 0.0, 0.86, 0.0, 0.0, 0.0, 0.57, 0.0, 0.86, 0.0, 2.03, -3.45,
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
