"""Linking needs memory for every pair of sections, so a huge book is linked part by part."""

from dataclasses import replace

import numpy as np

from crossbook.linking.default.arrays import best_columns
from crossbook.linking.default.outline import Outline
from crossbook.linking.default.passages import Passages
from crossbook.linking.default.vectors import Vectors
from crossbook.linking.types import LINKS_PER_BOOK, Links


def halves(book: Vectors) -> tuple[Vectors, Vectors]:
    """Cut before the highest section near the middle. Both keep the book's terms."""
    third = len(book.outline) // 3
    cut = third + int(book.outline.depth[third : 2 * third].argmin())
    return _part(book, 0, cut), _part(book, cut, len(book.outline))


def from_both(first: Links, second: Links) -> Links:
    """Joins the links from the two halves of a book."""
    return _joined(first, second, axis=0)


def into_both(first: Links, second: Links, cut: int) -> Links:
    """Keeps the best of the links into the two halves of a book; the first has `cut` sections."""
    links = _joined(first, replace(second, targets=second.targets + cut), axis=1)
    best = np.arange(len(links.targets))[:, None], best_columns(links.confidence, LINKS_PER_BOOK)
    return Links(links.targets[best], links.confidence[best], links.weak[best], links.terms[best])


def _joined(first: Links, second: Links, axis: int) -> Links:
    return Links(
        np.concatenate([first.targets, second.targets], axis),
        np.concatenate([first.confidence, second.confidence], axis),
        np.concatenate([first.weak, second.weak], axis),
        np.concatenate([first.terms, second.terms], axis),
    )


def _part(book: Vectors, start: int, stop: int) -> Vectors:
    rows, outline, vocabulary = slice(start, stop), book.outline, book.vocabulary
    passages = slice(*np.searchsorted(book.passages.sections, [start, stop]))
    parent = np.where(outline.parent < start, outline.positions, outline.parent)
    return replace(
        book,
        outline=Outline(parent[rows] - start, np.minimum(outline.end[rows], stop) - start, outline.own_length[rows]),
        vocabulary=replace(vocabulary, counts=vocabulary.counts[rows], title_counts=vocabulary.title_counts[rows]),
        passages=Passages(book.passages.sections[passages] - start, book.passages.encodings[passages]),
        titles=book.titles[rows],
        paths=book.paths[rows],
        title_repeats=book.title_repeats[rows],
        symbols=book.symbols[rows],
    )
