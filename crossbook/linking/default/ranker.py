"""The fitted part of the method: a small network that scores candidates, and the confidence in its best ones."""

from functools import cached_property
from importlib.resources import files

import numpy as np
from pydantic import BaseModel, ConfigDict
from scipy.special import expit

from crossbook.linking.default.arrays import Floats, blocks
from crossbook.linking.default.kinship import KINSHIP

_CONTEXT = 10
_SOURCES_AT_ONCE = 16
_FARTHEST = 5
"""Standard deviations. A book unlike any that the network was fitted on cannot push a signal further."""


class Scaling(BaseModel):
    signals: list[str]
    means: list[float]
    spreads: list[float]

    def scaled(self, values: dict[str, Floats]) -> tuple[Floats, Floats]:
        """The signals (source x candidate x signal), and their means over each source's likeliest candidates."""
        stacked = np.stack(np.broadcast_arrays(*(values[name] for name in self.signals)))
        stacked -= np.array(self.means, np.float32)[:, None, None]
        stacked /= np.array(self.spreads, np.float32)[:, None, None]
        scaled = np.moveaxis(stacked.clip(-_FARTHEST, _FARTHEST, out=stacked), 0, -1)
        return scaled, scaled[:, :_CONTEXT].mean(axis=1, keepdims=True)

    def inputs(self, values: dict[str, Floats]) -> Floats:
        """Each signal, and its lead over the section's likeliest candidates. (source x candidate x input)"""
        scaled, usual = self.scaled(values)
        return np.concatenate([scaled, scaled - usual], axis=-1)


class Calibration(BaseModel):
    """A logistic regression from scores to the chance of a match."""

    related_from: float
    """The kinship below which two books may be on different subjects."""
    weights: list[float]
    weak_below: float

    def grounds(self, scores: Floats, values: dict[str, Floats]) -> Floats:
        """(source x candidate x ground)"""
        # Some section is always the best, so scores alone would link a book on law to one on algebra.
        # The more sections both books have, the more their low kinship says.
        size = np.minimum(values["size of book of source"], values["size of book of target"])
        strangeness = np.maximum(self.related_from - values[KINSHIP], 0) * np.maximum(size, 1)
        return np.stack(np.broadcast_arrays(np.float32(1), scores, scores.max(axis=1, keepdims=True), strangeness), -1)

    def confidence(self, scores: Floats, values: dict[str, Floats]) -> Floats:
        """(source x candidate)"""
        return np.asarray(expit((self.grounds(scores, values) * self.weights).sum(axis=-1)), np.float32)


class Ranker(BaseModel):
    """Its JSON is what `DefaultLinker` takes as weights."""

    model_config = ConfigDict(allow_inf_nan=False)

    with_model: bool
    scaling: Scaling
    hidden: list[list[float]]
    """(input x unit)"""
    hidden_bias: list[float]
    output: list[float]
    """Over the hidden units, then the inputs, then a constant."""
    calibration: Calibration

    def last_layer(self, inputs: Floats) -> Floats:
        """What `output` weighs. (source x candidate x feature)"""
        flat = inputs.reshape(-1, inputs.shape[-1])
        units = np.maximum(flat @ self._hidden + np.array(self.hidden_bias, np.float32), 0)
        return np.hstack([units, flat, np.ones((len(flat), 1), np.float32)]).reshape(*inputs.shape[:-1], -1)

    def scores(self, values: dict[str, Floats]) -> Floats:
        """`last_layer` times `output`. (source x candidate)

        A lead is a signal less its mean, so the weights of both apply to the signal at once, at half the cost.
        """
        scaled, usual = self.scaling.scaled(values)
        of_units, of_inputs, constant = np.split(np.array(self.output, np.float32), [len(self.hidden_bias), -1])
        of_signals, of_leads = np.split(np.column_stack([self._hidden, of_inputs]), 2)
        weights, offsets = of_signals + of_leads, np.append(self.hidden_bias, constant).astype(np.float32)
        offsets = offsets - usual[:, 0] @ of_leads
        scores = np.empty(scaled.shape[:2], np.float32)
        for rows in blocks(len(scaled), _SOURCES_AT_ONCE):
            sums = (scaled[rows].reshape(-1, len(weights)) @ weights).reshape(*scores[rows].shape, -1)
            sums += offsets[rows, None]
            direct = sums[..., -1].copy()
            scores[rows] = np.maximum(sums, 0, out=sums)[..., :-1] @ of_units + direct
        return scores

    @cached_property
    def _hidden(self) -> Floats:
        return np.array(self.hidden, np.float32)


def shipped_file(with_model: bool) -> str:
    return "with-model.json" if with_model else "without-model.json"


def shipped_weights(with_model: bool) -> str:
    return (files("crossbook.linking.default") / "weights" / shipped_file(with_model)).read_text(encoding="utf-8")
