"""Whether two books share a subject, apart from how well the model knows their languages."""

import numpy as np
from scipy import sparse

from crossbook.linking.default.arrays import Floats
from crossbook.linking.default.vectors import Vectors

KINSHIP = "kinship of the books"

_CLEAR = 0.93
"""The cosine of the closest translations between languages that the model knows well is at least this."""
_LEAST_CLARITY = 0.75
_SURE_WEIGHT = 0.5


def kinship(likenesses: list[Floats], clarity: float) -> Floats:
    """How close the better half of the smaller book comes to the other, from (section of a x section of b) cosines."""
    best = np.sort([cosines.max(axis=int(cosines.shape[0] <= cosines.shape[1])) for cosines in likenesses])
    # Measured on translations, the likeness of whole sections falls at least with the square of the clarity.
    return np.full((1, 1), best[:, best.shape[1] // 2 :].mean() / clarity**2, np.float32)


def clarity(a: Vectors, b: Vectors, lexicon: sparse.csr_array) -> float:
    """How well the model sees from one book's language into the other's, up to 1.

    It is read off the closest tenth of the terms. Books on any two subjects share that many everyday words.
    """
    ours, theirs = a.vocabulary.encodings, b.vocabulary.encodings
    pairs = lexicon.tocoo()
    # Names and loanwords that are spelt alike agree in any language.
    translated = (pairs.data > _SURE_WEIGHT) & (ours.keys[pairs.row] != theirs.keys[pairs.col])
    if a.language == b.language or not ours.values.size or not translated.any():
        return 1.0
    cosines = np.einsum("ij,ij->i", ours.centred[pairs.row[translated]], theirs.centred[pairs.col[translated]])
    closest = np.sort(cosines)[-max(min(lexicon.shape) // 10, 1) :]
    return float(np.clip(closest.mean() / _CLEAR, _LEAST_CLARITY, 1))
