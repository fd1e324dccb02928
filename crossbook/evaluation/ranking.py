"""Runs a linker on the books that labels name."""

from collections.abc import Mapping
from typing import Any

from crossbook.books.types import Book
from crossbook.errors import InputError
from crossbook.evaluation.types import Labels, Query, RankedLink, Rankings
from crossbook.linking.types import Linker, Links
from crossbook.progress import Progress, unwatched

_SHOWN_IDS = 5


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


def section_ids(book: Book) -> list[str]:
    return [node.section.id for node in book.nodes()]


def check_sections(labels: Labels, books: Mapping[str, Book]) -> None:
    """A mistyped id would otherwise pass for a link that the method missed."""
    named: dict[str, set[str]] = {id: set() for id in labels.books}
    for query, grades in labels.grades.items():
        named[query.book].add(query.section)
        named[query.target].update(grades)
    for id, sections in named.items():
        if unknown := sorted(sections.difference(section_ids(books[id]))):
            listed = ", ".join(map(repr, unknown[:_SHOWN_IDS]))
            more = f" and {len(unknown) - _SHOWN_IDS} more" if len(unknown) > _SHOWN_IDS else ""
            raise InputError(
                f"The labels name sections that the book {id} does not have: {listed}{more}. "
                "`crossbook convert` prints a book's section ids. If a spreadsheet made numbers or dates of them, "
                "format those columns as text and enter them again."
            )
