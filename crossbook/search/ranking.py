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
from crossbook.search.signals import EVIDENCE, Signals, gather_signals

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
        11.64, 11.52, 2.51, 8.82, 1.47, 0.79, 0.12, 0.76, 0.55, 0.55, 0.0, 0.49, 0.05, 0.5, 1.71, 6.58, 10.02, 1.47,
        0.89, 8.0, 4.4,
    ),
    second_pass=(
        7.89, 6.67, 4.57, 4.62, 0.65, 0.51, 0.09, 0.88, 0.38, 0.42, 0.0, 0.41, 0.0, 0.5, 1.51, 5.13, 7.36, 0.99, 0.47,
        8.0, 4.0, 0.45, 2.85, 0.12, 1.76, 2.78,
    ),
    evidence=(
        10.26, 5.44, 2.3, 2.0, 5.21, 0.83, 0.58, 0.0, 0.0, 0.0, 0.51, 1.32, 0.83, 0.58, 2.84, 0.22, 1.38, 0.0, 1.96,
        0.83, 0.58, 2.18, -21.87,
    ),
)  # fmt: skip
WITHOUT_MODEL = Weights(
    first_pass=(
        0.0, 0.0, 0.0, 0.0, 0.0, 0.98, 0.66, 0.24, 0.8, 0.85, 9.49, 0.72, 0.07, 0.56, 1.87, 0.0, 12.4, 2.61, 0.93,
        8.0, 0.63,
    ),
    second_pass=(
        0.0, 0.0, 0.0, 0.0, 0.0, 1.01, 0.41, 0.75, 0.92, 0.64, 6.88, 0.6, 0.06, 1.4, 1.88, 0.0, 11.52, 2.34, 0.72,
        8.0, 0.91, 0.58, 3.63, 0.76, 0.0, 0.0,
    ),
    evidence=(
        0.0, 0.0, 0.9, 0.59, 0.0, 0.89, 0.0, 0.0, 0.0, 2.96, 0.0, 0.0, 0.89, 0.0, 0.0, 0.0, 0.7, 0.0, 0.0, 0.89, 0.0,
        1.79, -3.59,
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
        # A word that stands in a book is found there, however far it is from the subject.
        is_literal = own.evidence[EVIDENCE.index("is one of few with the very words")] > 0
        chances = np.where(chances < _LEAST_CHANCE, np.float32(_LEAST_CHANCE) * is_literal, chances)
        rankings.append(Ranking(query, shelf, expansion, own, found.scores(weights.second_pass), chances))
    return rankings


def best_sections(scores: Floats, shelf: Shelf) -> Iterator[tuple[int, float]]:
    """Best first, each with its share of the best one's worth.

    One that overlaps a better one is left out, but a chapter is too long to stand for its sections.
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
        if shelf.outline.depth[section] > 0:
            left[section : shelf.outline.end[section]] = -np.inf
        if place < _VARIED_PLACES:
            left -= _SAMENESS * np.maximum(shelf.topics @ shelf.topics[section], 0) ** 2
