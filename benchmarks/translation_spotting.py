"""How often a section's translation is ranked first, and how many links are marked as translations.

python -m benchmarks.translation_spotting DATA

No constant was chosen on the pairs that are reported here; see docs/profiles.md.
"""

import random
import sys
from itertools import combinations
from pathlib import Path

import numpy as np

from benchmarks.ranking_examples import Shelf
from benchmarks.subjects import read_subject
from crossbook.books.types import Book, Section
from crossbook.encoder.loading import load_encoder
from crossbook.encoder.model import DEFAULT_MODEL, NO_MODEL
from crossbook.profiles.translations import Spotting, mark_translations

TRANSLATED = {("en-lsj", "de-lsj"): 3, ("en-openstax", "es-openstax"): 2}
"""With the number of levels on which the same id is the same section."""


def disguised(book: Book, flat: bool) -> tuple[Book, list[str]]:
    """Shuffled on every level and renamed, with the true id at each position. Flat: without the tree as well."""
    chance = random.Random(book.id)

    def shuffled(sections: list[Section]) -> list[Section]:
        order = chance.sample(sections, len(sections))
        return [section.model_copy(update={"sections": shuffled(section.sections)}) for section in order]

    leaves = [node.section.model_copy(update={"sections": []}) for node in book.nodes() if node.section.text.strip()]
    result = book.model_copy(update={"sections": shuffled(leaves if flat else book.sections)})
    true_ids = [node.section.id for node in result.nodes()]
    for node in result.nodes():
        node.section.id = f"{chance.getrandbits(64):x}"
    return result, true_ids


def spot(shelf: Shelf, a: Book, b: Book, levels: int, flat: bool) -> str:
    (a, ids_a), (b, ids_b) = disguised(a, flat), disguised(b, flat)
    vectors = shelf.altered(a, False), shelf.altered(b, False)
    links = shelf.linkers[False].link(*vectors)
    marks = mark_translations(*vectors, *links)
    cases = []
    for side, (ours, theirs) in enumerate(((ids_a, ids_b), (ids_b, ids_a))):
        spotted = Spotting(vectors[side], vectors[1 - side], links[side], links[1 - side]).counterparts
        for section, id in enumerate(ours):
            if id.count(".") < levels and id in theirs:
                right = links[side].targets[section] == theirs.index(id)
                marked = marks[side][section]
                cases.append(
                    (right[0], theirs[spotted[section]] == id, (marked & right).any(), (marked & ~right).any())
                )
    first_link, first_spotted, marked, mismarked = np.mean(cases, axis=0)
    return (
        f"{len(cases)} sections, first link {first_link:.1%}, first spotted {first_spotted:.1%}, "
        f"marked {marked:.1%}, wrongly marked {mismarked:.1%}"
    )


def false_marks(shelf: Shelf, books: dict[str, Book]) -> str:
    pairs = [(a, b) for a, b in combinations(books, 2) if a[:2] != b[:2] and (a, b) not in TRANSLATED]
    marked = shown = 0
    for pair in pairs:
        vectors = shelf.whole(books[pair[0]], False), shelf.whole(books[pair[1]], False)
        links = shelf.linkers[False].link(*vectors)
        marked += sum(int(marks.sum()) for marks in mark_translations(*vectors, *links))
        shown += sum(int((~direction.weak[:, 0]).sum()) for direction in links)
    return f"{len(pairs)} pairs, {marked} marks on {shown} first links that are not weak ({marked / shown:.2%})"


def main(shared: Path) -> None:
    books = read_subject(shared, "statistics")
    for model in (DEFAULT_MODEL, NO_MODEL):
        shelf = Shelf(shared, load_encoder(model))
        print(f"Model: {model}")
        print(f"  independent books: {false_marks(shelf, books)}")
        for (a, b), levels in TRANSLATED.items():
            for flat in (False, True):
                print(f"  {a}, {b}, {'flat' if flat else 'tree'}: {spot(shelf, books[a], books[b], levels, flat)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
