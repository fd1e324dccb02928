"""Runs a linker on the books that labels name."""

from collections.abc import Mapping
from typing import Any

from crossbook.books.types import Book
from crossbook.evaluation.books import check_sections, section_ids
from crossbook.evaluation.types import Labels, Query, RankedLink, Rankings
from crossbook.linking.batch import link_pairs
from crossbook.linking.types import Linker, Links
from crossbook.progress import Progress, unwatched


def rank(labels: Labels, books: Mapping[str, Book], linker: Linker[Any], progress: Progress = unwatched) -> Rankings:
    """Links each labelled pair of books, once for both directions."""
    check_sections(labels, books)
    pairs = sorted({(min(pair), max(pair)) for pair in labels.pairs})
    rankings: dict[Query, list[RankedLink]] = {}
    for source, target, links, _ in link_pairs({id: books[id] for id in labels.books}, pairs, linker, progress):
        rankings |= rankings_of(links, source, target, books)
    return rankings


def rankings_of(links: Links, source: str, target: str, books: Mapping[str, Book]) -> dict[Query, list[RankedLink]]:
    ids = section_ids(books[target])
    rows = zip(links.targets.tolist(), links.weak.tolist(), links.confidence.tolist(), strict=True)
    return {
        Query(source, section, target): [RankedLink(ids[to], *rest) for to, *rest in zip(*row, strict=True)]
        for section, row in zip(section_ids(books[source]), rows, strict=True)
    }
