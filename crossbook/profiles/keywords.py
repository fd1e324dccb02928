"""The terms that a section uses markedly more than the rest of its book does."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np
from scipy import sparse

from crossbook.linking.default.arrays import Floats, with_values
from crossbook.profiles.keyness import best_of_row, log_likelihood
from crossbook.profiles.wording import Wording

SIGNIFICANT = 3.84
"""The G² that chance exceeds one time in twenty."""
_TRIED = 80
_MOSTLY = 0.7
"""A word that stands inside longer keywords this often is no keyword beside them."""


def keyness(book: Wording, parts: sparse.csr_array) -> sparse.csr_array:
    """`parts` has a 1 for each section whose own text a part holds. (part x term)"""
    counts = parts @ book.counts
    lengths = book.outline.own_length + book.title_counts.sum(axis=1)
    scores = log_likelihood(counts, parts @ lengths, book.counts.sum(axis=0), float(lengths.sum()))
    # One mention in passing is no evidence, however rare the word; one in the title is, and so is a term.
    in_title = np.asarray(book.title_counts[counts.tocoo().row, counts.indices]) > 0 if counts.nnz else False
    telling = (counts.data > 1) | in_title | (book.is_concept & book.is_phrase)[counts.indices]
    return with_values(scores, scores.data * telling * ~book.is_symbol[counts.indices])


def keywords(book: Wording, count: int) -> Iterator[list[tuple[int, float]]]:
    """For each section with all below it, its terms and their G², best first."""
    scores, counts = keyness(book, book.outline.within), book.outline.within @ book.counts
    for section in range(len(book.outline)):
        terms, values = best_of_row(scores, section, _TRIED, SIGNIFICANT)
        uses = counts[[section]].toarray()[0]
        spare = _spare_terms(book, terms.tolist(), uses)
        yield [pair for pair in zip(terms.tolist(), values.tolist(), strict=True) if pair[0] not in spare][:count]


def _spare_terms(book: Wording, terms: list[int], uses: Floats) -> set[int]:
    """Pieces of a longer keyword: "null" beside "null hypothesis"."""
    number = {book.stems[term]: term for term in terms}
    spare = set()
    inside = Counter[int]()
    for phrase in terms:
        pieces = [number[run] for run in _shorter_runs(book.stems[phrase].split()) if run in number]
        # A chance run of words, such as "compute standard deviation", gives way to the term within it.
        if not book.is_concept[phrase] and any(book.is_concept[piece] and book.is_phrase[piece] for piece in pieces):
            spare.add(phrase)
        else:
            inside.update(dict.fromkeys(pieces, int(uses[phrase])))
    return spare | {piece for piece, count in inside.items() if count >= _MOSTLY * uses[piece]}


def _shorter_runs(words: list[str]) -> Iterable[str]:
    sizes = range(1, len(words))
    return (" ".join(words[start : start + size]) for size in sizes for start in range(len(words) - size + 1))
