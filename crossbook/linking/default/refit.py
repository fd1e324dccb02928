"""Adapts the ranker to a collection's corrections, if that helps on corrections that it was not shown."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import optimize
from scipy.special import log_softmax, softmax

from crossbook.errors import InputError
from crossbook.linking.default.arrays import Floats
from crossbook.linking.default.lexicon import induce_lexicon
from crossbook.linking.default.ranker import Ranker
from crossbook.linking.default.signals import gather_signals
from crossbook.linking.default.vectors import Vectors

FEWEST_SECTIONS = 20
_FOLDS = 5
_LOYALTY = 30.0
"""What it costs to move the scores of uncorrected sections by one, on average."""
_STANDING_PER_CORRECTION = 2
_CONFIDENT = 0.5
"""Corrections are only ever of what went wrong, and on them alone any change to the ranker would look like a gain.
So confident first links that were left standing count as good ones, in fitting and in judging.
"""
_RIDGE = 10.0
_SAMPLED_PER_PAIR = 50


@dataclass(frozen=True, slots=True)
class Corrections:
    source: Vectors
    target: Vectors
    grades: Mapping[int, Mapping[int, int]]
    """By position in the source, then in the target: 0 for a wrong link, 2 for a good one, 3 for the best."""


@dataclass(frozen=True, slots=True)
class Refit:
    weights: str | None
    """For `DefaultLinker`. None unless they are better by more than chance."""
    before: float
    after: float
    """Agreement with held-back corrections and links left standing, from 0 to 1: the reciprocal rank of a section's
    first good link, or if it has only wrong ones, one minus that of the first wrong link."""
    held_back: int
    """Corrected sections. Each is held back once."""


@dataclass(frozen=True, slots=True)
class _Section:
    features: Floats
    """(candidate x feature)"""
    grades: NDArray[np.int_]
    """-1 where nobody has judged. (candidate)"""

    def wanted_shares(self, scores: Floats) -> NDArray[np.float64]:
        if self.grades.max() > 0:
            gains = 2.0 ** np.maximum(self.grades, 0) - 1
            return np.asarray(gains / gains.sum())
        return np.asarray(softmax(np.where(self.grades == 0, scores.min() - 20, scores)), np.float64)

    def agreement(self, output: Floats) -> float:
        ranked = self.grades[np.argsort(-(self.features @ output), kind="stable")]
        return float(1 / (1 + (ranked > 0).argmax()) if ranked.max() > 0 else 1 - 1 / (1 + (ranked == 0).argmax()))


def refit(ranker: Ranker, corrections: Iterable[Corrections]) -> Refit:
    """`ranker` is `DefaultLinker.ranker`. Only its last layer changes. Pairs of books are read one at a time."""
    current = np.array(ranker.output, np.float32)
    corrected, standing, stiffness = _gather(ranker, corrections)
    sections = corrected + standing
    folds = np.arange(len(sections)) % _FOLDS
    outputs = [
        _fit([section for section, fold in zip(sections, folds, strict=True) if fold != held], current, stiffness)
        for held in range(_FOLDS)
    ]
    before = np.array([section.agreement(current) for section in sections])
    after = np.array([section.agreement(outputs[fold]) for section, fold in zip(sections, folds, strict=True)])
    gains = after - before
    weights = None
    if gains.mean() > 2 * gains.std() / np.sqrt(len(gains)):
        weights = ranker.model_copy(update={"output": _fit(sections, current, stiffness).tolist()}).model_dump_json()
    return Refit(weights, float(before.mean()), float(after.mean()), len(corrected))


def _gather(
    ranker: Ranker, corrections: Iterable[Corrections]
) -> tuple[list[_Section], list[_Section], NDArray[np.float64]]:
    """Corrected sections, those left standing, and the quadratic form that prices a change of the output weights."""
    corrected, standing = [], []
    moments, pairs = np.zeros((len(ranker.output),) * 2), 0
    for pair in corrections:
        signals, _ = gather_signals(pair.source, pair.target, induce_lexicon(pair.source, pair.target), pair.grades)
        inputs, scores = ranker.scaling.inputs(signals.values), ranker.scores(signals.values)
        judged = sorted(position for position, grades in pair.grades.items() if grades)
        for position in judged:
            grades = [pair.grades[position].get(target, -1) for target in signals.targets[position].tolist()]
            corrected.append(_Section(ranker.last_layer(inputs[position]), np.array(grades)))
        confident = np.flatnonzero(ranker.calibration.confidence(scores, signals.values).max(axis=1) > _CONFIDENT)
        untouched = np.random.default_rng(0).permutation(np.setdiff1d(confident, judged))
        for position in untouched[: _STANDING_PER_CORRECTION * len(judged)]:
            is_first = scores[position] == scores[position].max()
            standing.append(_Section(ranker.last_layer(inputs[position]), np.where(is_first, 2, -1)))
        sample = ranker.last_layer(inputs[:: max(1, len(inputs) // _SAMPLED_PER_PAIR)]).reshape(-1, len(moments))
        moments += sample.T @ sample / len(sample)
        pairs += 1
    if len(corrected) < FEWEST_SECTIONS:
        raise InputError(
            f"Learning from corrections needs at least {FEWEST_SECTIONS} corrected sections, and this collection has "
            f"{len(corrected)}. Correct more links and try again."
        )
    return corrected, standing, _LOYALTY * moments / pairs + _RIDGE * np.eye(len(moments))


def _fit(sections: list[_Section], current: Floats, stiffness: NDArray[np.float64]) -> Floats:
    wanted = [section.wanted_shares(section.features @ current) for section in sections]
    # In these coordinates the price of a change is its squared length, and the search ends in a few steps.
    basis = np.linalg.inv(np.linalg.cholesky(stiffness)).T

    def moved(step: NDArray[np.float64]) -> Floats:
        return (current + basis @ step).astype(np.float32)

    def loss(step: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        output, value, slope = moved(step), 0.0, np.zeros(len(current))
        for section, shares in zip(sections, wanted, strict=True):
            log_shares = log_softmax(section.features @ output)
            value -= shares @ log_shares
            slope += (np.exp(log_shares) - shares) @ section.features
        return float(value + step @ step), slope @ basis + 2 * step

    return moved(optimize.minimize(loss, np.zeros(len(current)), jac=True, method="L-BFGS-B", tol=1e-5).x)
