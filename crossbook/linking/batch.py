"""Link a set of books in one go, on all cores."""

import os
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import combinations
from typing import Any

import orjson
from threadpoolctl import threadpool_limits

from crossbook.books.types import Book
from crossbook.linking.types import NONE, BookVectors, Linker, Links
from crossbook.progress import Progress, unwatched

_THREADS = min(os.cpu_count() or 1, 4)
_PREPARING = 0.8
"""Its share of the progress."""


def link_pairs(
    books: Mapping[str, Book], pairs: Sequence[tuple[str, str]], linker: Linker[Any], progress: Progress = unwatched
) -> Iterator[tuple[str, str, Links, Mapping[str, BookVectors]]]:
    """Source id, target id and links for both directions of each pair, with every book's vectors."""
    shares = dict.fromkeys(books, 0.0)

    def report(book_id: str, share: float) -> None:
        shares[book_id] = share
        progress(_PREPARING * sum(shares.values()) / len(shares))

    pool = ThreadPoolExecutor(_THREADS)
    try:
        # One BLAS thread for each pair, as in the worker, so that both give the same numbers.
        with threadpool_limits(1, user_api="blas"):
            prepared = pool.map(lambda id: linker.prepare(books[id], progress=partial(report, id)), books)
            vectors = dict(zip(books, prepared, strict=True))
            linked = pool.map(lambda pair: linker.link(vectors[pair[0]], vectors[pair[1]]), pairs)
            for done, ((a, b), (forward, backward)) in enumerate(zip(pairs, linked, strict=True), start=1):
                progress(_PREPARING + (1 - _PREPARING) * done / len(pairs))
                yield a, b, forward, vectors
                yield b, a, backward, vectors
    finally:
        pool.shutdown(cancel_futures=True)


def link_lines(books: Sequence[Book], linker: Linker[Any], progress: Progress = unwatched) -> Iterator[bytes]:
    """A line of JSON for each section and target book."""
    sections = {book.id: [node.section for node in book.nodes()] for book in books}
    pairs = list(combinations(sections, 2))
    for source, target, links, vectors in link_pairs({book.id: book for book in books}, pairs, linker, progress):
        ours, theirs = vectors[source].terms, vectors[target].terms
        columns = (links.targets, links.confidence, links.weak, links.terms)
        for section, *row in zip(sections[source], *(column.tolist() for column in columns), strict=True):
            ranked = [
                {
                    "section": sections[target][position].id,
                    "title": sections[target][position].title,
                    "confidence": round(confidence, 3),
                    "weak": weak,
                    "shared_terms": [{"source": ours[a], "target": theirs[b]} for a, b in terms if a != NONE],
                }
                for position, confidence, weak, terms in zip(*row, strict=True)
            ]
            line = {"book": source, "section": section.id, "title": section.title, "target": target, "links": ranked}
            yield orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE)
