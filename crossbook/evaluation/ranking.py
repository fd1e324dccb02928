"""Runs a linker on the books that labels name."""

from collections.abc import Mapping
from typing import Any

from crossbook.books.types import Book
from crossbook.evaluation.books import check_sections, section_ids
from crossbook.evaluation.types import Labels, Query, RankedLink, Rankings
from crossbook.linking.types import Linker, Links
from crossbook.progress import Progress, unwatched


def rank(labels: Labels, books: Mapping[str, Book], linker: Linker[Any], progress: Progress = unwatched) -> Rankings:
    """Links each labelled pair of books, once for both directions."""
    check_sections(labels, books)
    pairs = sorted({(min(pair), max(pair)) for pair in labels.pairs})
    steps, done = len(labels.books) + len(pairs), 0

    def report(share: float) -> None:
        progress((done + share) / steps)

    vectors = {}
    for id in labels.books:
        vectors[id] = linker.prepare(books[id], progress=report)
        done += 1
    rankings: dict[Query, list[RankedLink]] = {}
    for a, b in pairs:
        forward, backward = linker.link(vectors[a], vectors[b])
        rankings |= rankings_of(forward, a, b, books) | rankings_of(backward, b, a, books)
        report(1)
        done += 1
    return rankings


def rankings_of(links: Links, source: str, target: str, books: Mapping[str, Book]) -> dict[Query, list[RankedLink]]:
    ids = section_ids(books[target])
    rows = zip(links.targets.tolist(), links.weak.tolist(), links.confidence.tolist(), strict=True)
    return {
        Query(source, section, target): [RankedLink(ids[to], *rest) for to, *rest in zip(*row, strict=True)]
        for section, row in zip(section_ids(books[source]), rows, strict=True)
    }
