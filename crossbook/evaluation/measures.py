"""The measures of docs/evaluation.md, with bootstrap intervals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import log2

import numpy as np
from numpy.typing import NDArray

from crossbook.evaluation.types import MATCH, Grades, Labels, RankedLink, Rankings

DEPTH = 10
RESAMPLES = 1000
CALIBRATION_BINS = 10

Values = NDArray[np.float64]

_DISCOUNT = [1 / log2(rank + 1) for rank in range(1, DEPTH + 1)]
# Järvelin and Kekäläinen's first form, which the thesis uses, discounts from the third place on.
_THESIS_DISCOUNT = [1 / log2(max(rank, 2)) for rank in range(1, DEPTH + 1)]


@dataclass(frozen=True, slots=True)
class Estimate:
    """A figure, its 95% interval, and the number of queries that it rests on."""

    value: float
    low: float
    high: float
    queries: int


def score(labels: Labels, rankings: Rankings) -> dict[str, float]:
    """Every measure that some query counts towards."""
    return {name: statistic(*rows.T) for name, (statistic, rows) in _samples(labels, rankings).items()}


def estimate(labels: Labels, rankings: Rankings) -> dict[str, Estimate]:
    """The same, with percentile intervals from resampling the queries. The same input gives the same intervals."""
    estimates = {}
    for name, (statistic, rows) in _samples(labels, rankings).items():
        random = np.random.default_rng(0)
        resampled = [statistic(*random.choice(rows, len(rows)).T) for _ in range(RESAMPLES)]
        low, high = np.percentile(resampled, [2.5, 97.5]).tolist()
        estimates[name] = Estimate(statistic(*rows.T), low, high, len(rows))
    return estimates


def calibration_error(confidence: Values, correct: Values) -> float:
    """The gap between confidence and the share that is correct, averaged over bins of equal width by their size."""
    bins = np.minimum(confidence * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, confidence - correct)).sum() / len(bins))


def _samples(labels: Labels, rankings: Rankings) -> dict[str, tuple[Callable[..., float], Values]]:
    """For each measure, its statistic and that statistic's arguments. (query x argument)"""
    statistics: dict[str, Callable[..., float]] = {
        "ndcg@10": _mean,
        "thesis ndcg@10": _mean_over_pairs,
        "hit@1": _mean,
        "hit@3": _mean,
        "shown": _mean,
        "silent": _mean,
        "precision": _mean,
        "calibration error": calibration_error,
    }
    rows: dict[str, list[tuple[float, ...]]] = {name: [] for name in statistics}
    pairs = {pair: number for number, pair in enumerate(labels.pairs)}
    for query, grades in labels.grades.items():
        for name, row in _observe(grades, rankings.get(query, ()), pairs[query.book, query.target]).items():
            rows[name].append(row)
    return {name: (statistics[name], np.array(rows[name], float)) for name in statistics if rows[name]}


def _observe(grades: Grades, links: Sequence[RankedLink], pair: int) -> dict[str, tuple[float, ...]]:
    """What one query adds to each measure that it counts towards."""
    ranked = [grades.get(section, 0) for section in dict.fromkeys(link.section for link in links)]
    first_shown = next((link for link in links if not link.weak), None)
    seen: dict[str, tuple[float, ...]] = {}
    if max(grades.values(), default=0) >= MATCH:
        ideal = sorted(grades.values(), reverse=True)
        seen["ndcg@10"] = (_gain(ranked, _DISCOUNT) / _gain(ideal, _DISCOUNT),)
        seen["thesis ndcg@10"] = (_gain(ranked, _THESIS_DISCOUNT) / _gain(ideal, _THESIS_DISCOUNT), pair)
        seen["hit@1"] = (any(grade >= MATCH for grade in ranked[:1]),)
        seen["hit@3"] = (any(grade >= MATCH for grade in ranked[:3]),)
        seen["shown"] = (first_shown is not None,)
    if not grades:
        seen["silent"] = (first_shown is None,)
    if first_shown is not None:
        seen["precision"] = (grades.get(first_shown.section, 0) >= MATCH,)
    if links and links[0].confidence is not None:
        seen["calibration error"] = (links[0].confidence, ranked[0] >= MATCH)
    return seen


def _gain(grades: Sequence[float], discounts: Sequence[float]) -> float:
    return sum(grade * discount for grade, discount in zip(grades, discounts, strict=False))


def _mean(values: Values) -> float:
    return float(values.mean())


def _mean_over_pairs(values: Values, pairs: Values) -> float:
    """Each pair of books counts the same, however many queries it has."""
    _, pair, sizes = np.unique(pairs, return_inverse=True, return_counts=True)
    return _mean(np.bincount(pair, values) / sizes)
