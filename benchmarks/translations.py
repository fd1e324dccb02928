"""How often a section's translation is its first link, with the target's chapters shuffled. Uses the shipped weights.

python -m benchmarks.translations DATA
"""

import random
import sys
from pathlib import Path

from benchmarks.ranking_examples import Shelf
from crossbook.books.types import Book
from crossbook.encoder.loading import load_encoder
from crossbook.encoder.model import DEFAULT_MODEL
from crossbook.evaluation.books import section_ids

PAIRS = (("en-lsj", "de-lsj", 3), ("en-openstax", "es-openstax", 2))
"""With the number of levels on which the two have the same ids. The method never reads an id."""


def main(shared: Path) -> None:
    shelf = Shelf(shared, load_encoder(DEFAULT_MODEL))
    print("| Source | Target | Sections | Counterpart first |\n|---|---|---|---|")
    for *ids, levels in PAIRS:
        books = [Book.model_validate_json((shared / f"bench/books/{id}.json").read_bytes()) for id in ids]
        for source, target in (books, books[::-1]):
            chapters = random.Random(0).sample(target.sections, len(target.sections))
            shuffled = target.model_copy(update={"sections": chapters})
            links, _ = shelf.linkers[False].link(shelf.whole(source, False), shelf.altered(shuffled, False))
            targets = section_ids(shuffled)
            aligned = [node for node in source.nodes() if node.depth < levels]
            right = sum(targets[links.targets[node.position, 0]] == node.section.id for node in aligned)
            print(f"| {source.id} | {target.id} | {len(aligned)} | {right / len(aligned):.3f} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
