"""How well each document fits among the others. Counts are (document x word)."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from crossbook.linking.default.arrays import Floats, shares, sparse_unit

_FRINGE = 0.3
"""The share of documents that is left out of the core, so that strangers cannot vouch for each other."""
_ROUNDS = 3
_UNSEEN = 1e-4
"""The frequency that stands in for a word that the core does not use."""
_STAPLE_WORDS, _STAPLE_CANDIDATES = 100, 1000


def belonging(counts: sparse.csr_array) -> NDArray[np.float64]:
    """In standard deviations from the median document."""
    if counts.shape[0] < 3 or not counts.nnz:
        return np.zeros(counts.shape[0])
    rates, directions = shares(counts), sparse_unit(counts)
    core = np.ones(counts.shape[0], np.float32)
    for _ in range(_ROUNDS):
        signs = _nearness(directions, core), -_divergence(rates, core), -_lack(counts, rates, core)
        score = _standard(np.sum([_standard(sign) for sign in signs], axis=0))
        core = (score >= np.sort(score)[int(_FRINGE * len(core))]).astype(np.float32)
    return score


def _nearness(rows: sparse.csr_array, core: Floats) -> Floats:
    """The mean cosine of each unit row with the other rows of the core."""
    return np.asarray((rows @ (core @ rows) - core) / (core.sum() - core), np.float32)


def _divergence(rates: sparse.csr_array, core: Floats) -> Floats:
    """Kullback and Leibler's, from the rest of the core: high if a document dwells on words that the core lacks."""
    own = rates.tocoo()
    elsewhere = ((core @ rates)[own.col] - core[own.row] * own.data) / (core.sum() - core[own.row])
    surprise = np.log((own.data + _UNSEEN) / (np.maximum(elsewhere, 0) + _UNSEEN))
    return np.bincount(own.row, own.data * surprise, rates.shape[0]).astype(np.float32)


def _lack(counts: sparse.csr_array, rates: sparse.csr_array, core: Floats) -> Floats:
    """How far a document falls short of the core's staple words. A preface is too short to be expected to use them."""
    candidates = np.argsort(-(core @ rates), kind="stable")[:_STAPLE_CANDIDATES]
    typical = np.median(rates[:, candidates].toarray()[core > 0], axis=0)
    staples = candidates[np.argsort(-typical, kind="stable")[:_STAPLE_WORDS]]
    own = rates[:, staples].toarray()
    elsewhere = np.maximum(core @ own - core[:, None] * own, 0) / (core.sum() - core)[:, None]
    expected = elsewhere * counts.sum(axis=1)[:, None]
    shortfall = np.log((expected + 1) / (counts[:, staples].toarray() + 1))
    return np.asarray(np.maximum(shortfall, 0).mean(axis=1), np.float32)


def _standard(values: NDArray[np.floating]) -> NDArray[np.float64]:
    return np.asarray((values - np.median(values)) / (values.std() + 1e-4), np.float64)
