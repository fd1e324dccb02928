"""The fitted part. The confidence of a link is the product of the chances of `used`, `same` and `explains`."""

from functools import cache
from importlib.resources import files

import numpy as np
from pydantic import BaseModel
from scipy.special import expit

from crossbook.linking.default.arrays import Floats
from crossbook.linking.default.ranker import shipped_file
from crossbook.terms.arrays import Features, floats


class Regression(BaseModel):
    """Logistic. A feature without a weight is not used."""

    constant: float
    weights: dict[str, float]

    def chance(self, features: Features) -> Floats:
        terms = (np.float32(self.weights.get(name, 0)) * values for name, values in features.items())
        return floats(expit(sum(terms, self.constant)))


class TermRanker(BaseModel):
    is_term: Regression
    """A word or phrase is a term of its book's subject. The others take this chance, its termhood, as a feature."""
    used: Regression
    """An occurrence is that term, and not a piece of another or an everyday sense."""
    same: Regression
    """Two books' terms name one concept."""
    explains: Regression
    """A section explains a term."""


@cache
def shipped_ranker(with_model: bool) -> TermRanker:
    return TermRanker.model_validate_json((files(__package__) / "weights" / shipped_file(with_model)).read_bytes())
