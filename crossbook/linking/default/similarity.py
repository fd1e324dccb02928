"""Cosines between the sections of two books. Matrices are (section of a x section of b)."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from crossbook.linking.default.arrays import Floats, blocks, lengths, raised, scale_columns, sparse_unit, unit
from crossbook.linking.default.encodings import Encodings
from crossbook.linking.default.vectors import Vectors, once_per_book

_PRIOR_SECTIONS = 4
"""A book's mean says little if it has few sections, so it counts as if there were this many more without one."""
_USUAL_SPREAD = 0.15
_PARENT_TITLE_WEIGHT = 2


def weighted(
    book: Vectors, counts: sparse.csr_array, repetition: float, rarity: float, phrases: float = 0.55
) -> sparse.csr_array:
    """Unit rows of count^repetition * idf^rarity, with more weight for the terms of titles. (section x term)

    Phrases weigh less by default, because their words count as well.
    """
    vocabulary = book.vocabulary
    weights = (
        vocabulary.idf**rarity * (1 + rarity * vocabulary.is_in_a_title) * np.where(vocabulary.is_phrase, phrases, 1)
    )
    return sparse_unit(scale_columns(raised(counts, repetition), weights))


@once_per_book
def topics(book: Vectors) -> sparse.csr_array:
    """What each section is about, with all below it and under its parent's title. (section x term)"""
    above = book.vocabulary.title_counts[book.outline.parent] * np.float32(_PARENT_TITLE_WEIGHT)
    return weighted(book, book.subtree_mentions + above, repetition=0.75, rarity=0.5)


def columns(rows: sparse.csr_array) -> Iterator[tuple[slice, Floats]]:
    """A few rows at a time, dense and transposed. A sparse matrix multiplies those far faster than a sparse one."""
    for some in blocks(rows.shape[0]):
        yield some, rows[some].T.toarray(order="C")


def products(a: sparse.csr_array, b: sparse.csr_array) -> Floats:
    """Of each row of a with each row of b."""
    return np.hstack([a @ block for _, block in columns(b)])


def usualness(rows: sparse.csr_array) -> Floats:
    """The product of each row with the mean row."""
    return np.asarray(rows @ rows.sum(axis=0) / rows.shape[0])


def centre(cosines: Floats, usual_a: Floats, usual_b: Floats) -> Floats:
    """From the cosines and `usualness` of unit rows, the cosines that they have without each book's mean row.

    Centring the rows themselves would make them dense.
    """

    def trust_and_lengths(usual: Floats) -> tuple[float, Floats]:
        trust = len(usual) / (len(usual) + _PRIOR_SECTIONS)
        return trust, np.sqrt(1 - 2 * trust * usual + trust**2 * usual.mean())

    (trust_a, lengths_a), (trust_b, lengths_b) = trust_and_lengths(usual_a), trust_and_lengths(usual_b)
    centred: Floats = cosines - trust_a * cosines.mean(axis=0)
    centred -= trust_b * centred.mean(axis=1, keepdims=True)
    centred /= lengths_a[:, None]
    centred /= lengths_b
    return centred


def translated_cosines(a: sparse.csr_array, b: sparse.csr_array, lexicon: sparse.csr_array) -> tuple[Floats, Floats]:
    """Of term vectors, as the mean of translating a and translating b: plain, and centred."""
    plain, centred = _with_translation(a, b, lexicon)
    plain_back, centred_back = _with_translation(b, a, lexicon.T.tocsr())
    return (plain + plain_back.T) / 2, (centred + centred_back.T) / 2


def _with_translation(a: sparse.csr_array, b: sparse.csr_array, lexicon: sparse.csr_array) -> tuple[Floats, Floats]:
    """Of a with b put into the terms of a: plain, and centred."""
    cosines, shrink = np.empty((a.shape[0], b.shape[0]), np.float32), np.empty(b.shape[0], np.float32)
    for some, block in columns(b):
        translated = lexicon @ block
        shrink[some] = 1 / lengths(translated.T)
        cosines[:, some] = (a @ translated) * shrink[some]
    mean = lexicon @ (shrink @ b) / b.shape[0]
    return cosines, centre(cosines, usualness(a), shrink * (b @ (mean @ lexicon)))


def centred_pair(a: Encodings, b: Encodings) -> tuple[Floats, Floats]:
    """Each book's vectors without its mean. The mean of a small book leans on that of both."""
    sizes = len(a.keys), len(b.keys)
    prior = (sizes[0] * a.mean + sizes[1] * b.mean) / sum(sizes)

    def centred(own: Encodings, size: int) -> Floats:
        return unit(own.vectors - (size * own.mean + _PRIOR_SECTIONS * prior) / (size + _PRIOR_SECTIONS))

    return centred(a, sizes[0]), centred(b, sizes[1])


def standard(cosines: Floats) -> Floats:
    """In standard deviations from the pair's mean. A few sections cannot tell the spread, so it has a prior."""
    prior = _PRIOR_SECTIONS**2
    spread = np.sqrt((cosines.size * float(cosines.var()) + prior * _USUAL_SPREAD**2) / (cosines.size + prior))
    return np.asarray((cosines - cosines.mean()) / np.float32(spread))
