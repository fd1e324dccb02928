"""The fitted part: a link is right if its anchor is a subject term there, and its target explains that term."""

from functools import cache
from importlib.resources import files

import numpy as np
from pydantic import BaseModel
from scipy.special import expit

from crossbook.linking.default.arrays import Floats
from crossbook.linking.default.ranker import shipped_file
from crossbook.terms.arrays import floats
from crossbook.terms.candidates import Candidates


class Regression(BaseModel):
    """Logistic. A feature without a weight is not used."""

    constant: float
    weights: dict[str, float]

    def chance(self, candidates: Candidates) -> Floats:
        odds = np.full(len(candidates.anchor), self.constant, np.float32)
        for evidence in candidates.evidence:
            terms = [self.weights.get(name, 0) * values for name, values in evidence.values.items()]
            odds += np.sum(terms, axis=0)[evidence.rows]
        return floats(expit(odds))


class TermRanker(BaseModel):
    is_term: Regression
    explains: Regression

    def confidence(self, candidates: Candidates) -> Floats:
        return self.is_term.chance(candidates) * self.explains.chance(candidates)


@cache
def shipped_ranker(with_model: bool) -> TermRanker:
    return TermRanker.model_validate_json((files(__package__) / "weights" / shipped_file(with_model)).read_bytes())
