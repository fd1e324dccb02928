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
        11.69, 11.78, 0.0, 6.21, 0.89, 0.94, 0.02, 0.6, 0.58, 0.69, 0.0, 0.63, 0.22, 0.5, 3.5, 6.46, 10.67, 1.45,
        1.08, 8.0,
    ),
    second_pass=(
        6.21, 5.68, 4.11, 1.39, 0.0, 0.59, 0.0, 0.69, 0.27, 0.49, 0.0, 0.51, 0.15, 0.5, 3.5, 4.6, 7.7, 0.97, 0.58,
        8.0, 0.71, 3.19, 0.02, 2.25, 3.01,
    ),
    evidence=(
        10.12, 5.18, 1.78, 5.83, 0.79, 0.54, 0.15, 0.0, 0.73, 2.61, 0.79, 0.54, 2.96, 1.19, 0.82, 2.53, 0.79, 0.54,
        2.57, -23.78,
    ),
)  # fmt: skip
WITHOUT_MODEL = Weights(
    first_pass=(
        0.0, 0.0, 0.0, 0.0, 0.0, 0.9, 0.69, 0.32, 0.63, 0.82, 7.82, 0.74, 0.21, 0.53, 3.5, 0.0, 9.24, 2.9, 1.18,
        8.0,
    ),
    second_pass=(
        0.0, 0.0, 0.0, 0.0, 0.0, 0.81, 0.35, 1.11, 0.82, 0.55, 5.71, 0.62, 0.19, 1.6, 3.5, 0.0, 8.54, 2.48, 0.95,
        8.0, 1.02, 2.41, 0.61, 0.0, 0.0,
    ),
    evidence=(
        0.0, 0.0, 1.07, 0.0, 0.92, 0.0, 0.0, 0.0, 3.64, 0.0, 0.92, 0.0, 0.0, 0.0, 0.0, 0.0, 0.92, 0.0, 1.92, -3.5,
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
