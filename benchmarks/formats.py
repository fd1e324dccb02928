"""Whether one book in several formats, and one book in two languages, link to each other's matching sections.

    python -m benchmarks.formats DATA

Sections of en-quene match if they have the same title, and that title occurs once in each form. Sections of the
two Belzile books match by `BELZILE`. A source counts if both it and its match hold text, children included.
"""

import argparse
from collections import Counter
from itertools import combinations
from pathlib import Path

from crossbook.books.numbering import comparable
from crossbook.books.reading import read_book
from crossbook.books.types import Book
from crossbook.encoder.model import DEFAULT_MODEL
from crossbook.linking.methods import DefaultMethod, make_linker
from crossbook.linking.types import Links

QUENE = ["en-quene.pdf", "en-quene.epub", "en-quene-draft.docx"]
BELZILE = """
    at-1 at-1.1 1 1.1 1.1.1=1.2 1.2=1.3 1.3=1.4 1.4=1.5 1.5=1.6 1.6=1.7 1.7=1.8 2 2.1 2.2 2.3 2.4 2.5 2.6 2.7 2.8 2.9
    3 3.1 3.2 3.3 3.4 3.5 4 4.1 4.1.1 4.1.2 4.1.3 4.2=4.3 4.3=4.4 4.4=4.5 4.4.1=4.5.1 4.4.2=4.5.2 4.5=4.6
    4.6=4.7 4.6.1=4.7.1 4.6.2=4.7.2 4.6.3=4.7.3 4.7=4.8 4.7.1=4.8.1 4.7.2=4.8.2 4.7.3=4.8.3 4.7.4=4.8.4
    4.8.1=4.8.5 4.9 at-6
"""
"""Ids of the sections whose titles translate each other, as `English=French` where they differ. Model-labelled."""


def with_text(book: Book) -> list[int]:
    nodes = book.nodes()
    return [node.position for node in nodes if any(n.section.text for n in nodes[node.position : node.end])]


def by_title(a: Book, b: Book) -> list[tuple[int, int]]:
    def unique_titles(book: Book) -> dict[str, int]:
        titles = [comparable(node.section.title) for node in book.nodes()]
        counts = Counter(titles)
        return {titles[position]: position for position in with_text(book) if counts[titles[position]] == 1}

    in_a, in_b = unique_titles(a), unique_titles(b)
    return [(position, in_b[title]) for title, position in in_a.items() if title in in_b]


def by_id(a: Book, b: Book, pairs: str) -> list[tuple[int, int]]:
    in_a, in_b = ({node.section.id: node.position for node in book.nodes()} for book in (a, b))
    return [(in_a[pair.split("=")[0]], in_b[pair.split("=")[-1]]) for pair in pairs.split()]


def report(name: str, source: Book, target: Book, links: Links, matches: list[tuple[int, int]], errors: bool) -> None:
    wrong = [(a, int(links.targets[a, 0])) for a, b in matches if links.targets[a, 0] != b]
    right = len(matches) - len(wrong)
    print(f"{name:44} {right:3} of {len(matches):3} first  {right / len(matches):.1%}")
    for a, b in wrong if errors else []:
        sections = source.nodes()[a].section, target.nodes()[b].section
        print("   ", " -> ".join(f"{section.id} {section.title}" for section in sections))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path, help="the benchmark data folder")
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--errors", action="store_true", help="list the sections whose first link is another")
    arguments = parser.parse_args()
    linker = make_linker(DefaultMethod(), None, arguments.model)
    pairs = [*combinations(QUENE, 2), ("en-belzile.pdf", "fr-belzile.pdf")]
    books = {name: read_book(arguments.shared / "files/books" / name).book for name in sorted(set().union(*pairs))}
    vectors = {name: linker.prepare(book) for name, book in books.items()}
    for a, b in pairs:
        matches = by_title(books[a], books[b]) if a in QUENE else by_id(books[a], books[b], BELZILE)
        there, back = linker.link(vectors[a], vectors[b])
        report(f"{a} -> {b}", books[a], books[b], there, matches, arguments.errors)
        report(f"{b} -> {a}", books[b], books[a], back, [(y, x) for x, y in matches], arguments.errors)


if __name__ == "__main__":
    main()
