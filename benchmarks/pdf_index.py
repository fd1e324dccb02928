"""Whether the terms of a back-of-book index improve links.

    python -m benchmarks.pdf_index DATA

One labelled book, fr-exo7-analyse, also comes as a PDF with an index. Its terms are added to the text or to the title
of the sections that they point to, and the labelled links from and to that book are scored with the default method.
"""

import argparse
from pathlib import Path

from rapidfuzz import fuzz

from benchmarks.labelled_set import LabelledSet
from crossbook.books.reading import read_book
from crossbook.books.types import Book, Node, Section
from crossbook.encoder.model import DEFAULT_MODEL
from crossbook.evaluation.books import section_ids
from crossbook.evaluation.measures import estimate
from crossbook.evaluation.types import Labels, RankedLink
from crossbook.linking.methods import DefaultMethod, make_linker

BOOK = "fr-exo7-analyse"


def with_terms(book: Book, indexed: Book, field: str) -> Book:
    """The two forms number their sections differently, so a section is known by its own and its parents' titles."""

    def path(nodes: list[Node], node: Node) -> str:
        return ("" if node.parent is None else path(nodes, nodes[node.parent])) + f" / {node.section.title}"

    book = book.model_copy(deep=True)
    ours, theirs = book.nodes(), indexed.nodes()
    sections: dict[str, Section] = {path(ours, node): node.section for node in ours}
    for node in theirs:
        if terms := [entry.term for entry in indexed.index if node.section.id in entry.sections]:
            _, match = max((fuzz.ratio(key, path(theirs, node)), key) for key in sections)
            setattr(sections[match], field, ", ".join([getattr(sections[match], field), *terms]))
    return book


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path, help="the benchmark data folder")
    shared = parser.parse_args().shared
    calculus = LabelledSet.read(shared, "calculus")
    grades = {query: graded for query, graded in calculus.labels.grades.items() if BOOK in (query.book, query.target)}
    labels = Labels(BOOK, grades)
    indexed = read_book(shared / f"files/books/{BOOK}.pdf").book
    linker = make_linker(DefaultMethod(), None, DEFAULT_MODEL)
    vectors = {id: linker.prepare(calculus.books[id]) for id in labels.books}
    ids = {id: section_ids(book) for id, book in calculus.books.items()}
    plain = vectors[BOOK].to_bytes()
    for field in (None, "text", "title"):
        if field:
            vectors[BOOK] = linker.prepare(with_terms(calculus.books[BOOK], indexed, field), previous=plain)
        best = {(a, b): linker.link(vectors[a], vectors[b])[0].targets for a, b in labels.pairs}
        rankings = {
            query: [
                RankedLink(ids[query.target][position])
                for position in best[query.book, query.target][ids[query.book].index(query.section)]
            ]
            for query in grades
        }
        measures = estimate(labels, rankings)
        ndcg, hits = measures["ndcg@10"], measures["hit@1"]
        print(f"Terms added to {field or 'nothing':8} NDCG@10 {ndcg.value:.3f}  hit@1 {hits.value:.2f}", end="  ")
        print(f"({ndcg.queries} queries)")


if __name__ == "__main__":
    main()
