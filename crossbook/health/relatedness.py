"""How much each of a language's documents has in common with the others. Counts are (document x word)."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from crossbook.health.belonging import belonging
from crossbook.health.types import Relatedness
from crossbook.linking.default.arrays import Floats, raised
from crossbook.profiles.keyness import best_of_row

_WORDS = 500
_PAIRS, _FEWEST_PARTNERS = 20_000, 4
"""Spearman and chi-square need each pair apart, so a large collection is compared with an even sample of itself."""


def relatedness(counts: sparse.csr_array, on_topic: NDArray[np.bool_]) -> list[Relatedness]:
    """For at least two documents."""
    total = counts.shape[0]
    present = raised(counts, 0)
    common = present @ (present.sum(axis=0) - 1) / (total - 1)
    sample = np.unique(np.linspace(0, total - 1, max(_PAIRS // total, _FEWEST_PARTNERS)).round().astype(int))
    partners = counts[sample].toarray()
    found = []
    for document, belongs in enumerate(belonging(counts, on_topic).tolist()):
        words, own = best_of_row(counts, document, _WORDS)
        others = partners[:, words][sample != document]
        measures = belongs, common[document], spearman(own, others).mean(), chi_square(own, others).mean()
        found.append(Relatedness(*(round(float(measure), 3) for measure in measures)))
    return found


def spearman(own: Floats, others: Floats) -> NDArray[np.float64]:
    """The rank correlation of the frequencies of the words that a document shares with each other one."""
    shared = others > 0
    ours, theirs = _centred_ranks(own, shared), _centred_ranks(others, shared)
    spread = np.sqrt(np.vecdot(ours, ours) * np.vecdot(theirs, theirs))
    return np.asarray(np.vecdot(ours, theirs) / np.maximum(spread, 1e-9))


def _centred_ranks(counts: Floats, shared: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Among the shared words of each row, and 0 for the others. Counts are whole, so tallying them saves a sort."""
    whole = counts.astype(np.intp)
    levels = np.cumsum(np.bincount(whole.ravel(), minlength=1) > 0)
    width = levels[-1] + 1
    cells = levels[whole] * shared + width * np.arange(len(shared))[:, None]
    ties = np.bincount(cells.ravel(), minlength=len(shared) * width).reshape(-1, width)
    ties[:, 0] = 0
    ranks = ties.cumsum(axis=1) - (ties + ties.sum(axis=1, keepdims=True)) / 2
    ranks[:, 0] = 0
    return np.asarray(ranks.ravel()[cells])


def chi_square(own: Floats, others: Floats) -> Floats:
    """χ² for each token, as if the two documents had the same length: 0 for equal frequencies."""
    ours, theirs = own / max(own.sum(), 1), others / np.maximum(others.sum(axis=1, keepdims=True), 1)
    return np.asarray(((ours - theirs) ** 2 / (ours + theirs)).sum(axis=1) / 2, np.float32)
