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

    def inputs(self, values: dict[str, Floats]) -> Floats:
        """Each signal, and its lead over the section's likeliest candidates. (source x candidate x input)"""
        stacked = np.stack(np.broadcast_arrays(*(values[name] for name in self.signals)), axis=-1)
        scaled = (stacked - np.array(self.means, np.float32)) / np.array(self.spreads, np.float32)
        scaled = np.clip(scaled, -_FARTHEST, _FARTHEST)
        return np.concatenate([scaled, scaled - scaled[:, :_CONTEXT].mean(axis=1, keepdims=True)], axis=-1)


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
        """(source x candidate)"""
        inputs, output = self.scaling.inputs(values), np.array(self.output, np.float32)
        features = (self.last_layer(inputs[rows]) for rows in blocks(len(inputs), _SOURCES_AT_ONCE))
        return np.concatenate([np.einsum("ijk,k->ij", block, output) for block in features])

    @cached_property
    def _hidden(self) -> Floats:
        return np.array(self.hidden, np.float32)


def shipped_file(with_model: bool) -> str:
    return "with-model.json" if with_model else "without-model.json"


def shipped_weights(with_model: bool) -> str:
    return (files("crossbook.linking.default") / "weights" / shipped_file(with_model)).read_text(encoding="utf-8")
