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


def belonging(counts: sparse.csr_array, on_topic: NDArray[np.bool_]) -> NDArray[np.float64]:
    """In standard deviations from the median document. Only those `on_topic`, if any are, set the standard."""
    if counts.shape[0] < 3 or not counts.nnz:
        return np.zeros(counts.shape[0])
    rates, directions = shares(counts), sparse_unit(counts)
    on_topic = on_topic | ~on_topic.any()
    core = on_topic.astype(np.float32)
    for _ in range(_ROUNDS):
        signs = _nearness(directions, core), -_divergence(rates, core), -_lack(counts, rates, core)
        score = _standard(np.sum([_standard(sign, on_topic) for sign in signs], axis=0), on_topic)
        least = np.sort(score[on_topic])[int(_FRINGE * on_topic.sum())]
        core = (on_topic & (score >= least)).astype(np.float32)
    return score


def _left_out(core: Floats) -> Floats:
    """1 for a document that must not be compared with itself, as any of the core is unless it is all of it."""
    return core if core.sum() > 1 else np.zeros_like(core)


def _nearness(rows: sparse.csr_array, core: Floats) -> Floats:
    """The mean cosine of each unit row with the other rows of the core."""
    itself = _left_out(core)
    return np.asarray((rows @ (core @ rows) - itself) / (core.sum() - itself), np.float32)


def _divergence(rates: sparse.csr_array, core: Floats) -> Floats:
    """Kullback and Leibler's, from the rest of the core: high if a document dwells on words that the core lacks."""
    own = rates.tocoo()
    itself = _left_out(core)[own.row]
    elsewhere = ((core @ rates)[own.col] - itself * own.data) / (core.sum() - itself)
    surprise = np.log((own.data + _UNSEEN) / (np.maximum(elsewhere, 0) + _UNSEEN))
    return np.bincount(own.row, own.data * surprise, rates.shape[0]).astype(np.float32)


def _lack(counts: sparse.csr_array, rates: sparse.csr_array, core: Floats) -> Floats:
    """How far a document falls short of the core's staple words. A preface is too short to be expected to use them."""
    candidates = np.argsort(-(core @ rates), kind="stable")[:_STAPLE_CANDIDATES]
    typical = np.median(rates[:, candidates].toarray()[core > 0], axis=0)
    staples = candidates[np.argsort(-typical, kind="stable")[:_STAPLE_WORDS]]
    own = rates[:, staples].toarray()
    itself = _left_out(core)[:, None]
    elsewhere = np.maximum(core @ own - itself * own, 0) / (core.sum() - itself)
    expected = elsewhere * counts.sum(axis=1)[:, None]
    shortfall = np.log((expected + 1) / (counts[:, staples].toarray() + 1))
    return np.asarray(np.maximum(shortfall, 0).mean(axis=1), np.float32)


def _standard(values: NDArray[np.floating], on_topic: NDArray[np.bool_]) -> NDArray[np.float64]:
    return np.asarray((values - np.median(values[on_topic])) / (values.std() + 1e-4), np.float64)
