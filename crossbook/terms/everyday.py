"""Tells subject terms from the words that every textbook uses, by the model's view of a few examples of each."""

import tomllib
from functools import lru_cache
from importlib.resources import files

import numpy as np

from crossbook.encoder.encoder import Encoder
from crossbook.linking.default.arrays import Floats
from crossbook.terms.arrays import floats


class Examples:
    """Without a model, both measures are zero."""

    def __init__(self, encoder: Encoder | None) -> None:
        lists = tomllib.loads((files(__package__) / "examples.toml").read_text("utf-8"))
        texts = [text.strip() for listed in lists.values() for text in listed.split(",")]
        kinds = np.array([kind for kind, listed in lists.items() for _ in listed.split(",")])
        vectors = encoder.encode(texts) if encoder else floats(np.empty((len(texts), 0)))
        self._everyday = vectors[kinds == "everyday"]
        # Ridge regression.
        centred = vectors - vectors.mean(axis=0)
        spread = centred.T @ centred + np.eye(vectors.shape[1])
        self._towards_terms = floats(np.linalg.solve(spread, centred.T @ (kinds == "technical")))

    def likeness_to_everyday(self, texts: Floats) -> Floats:
        return floats((texts @ self._everyday.T).max(axis=1))

    def technicality(self, texts: Floats) -> Floats:
        return floats(texts @ self._towards_terms)


examples_for = lru_cache(2)(Examples)
