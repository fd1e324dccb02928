"""Time and memory of the default method alone, without a database, on two threads as in the worker.

python -m benchmarks.linking_speed DATA
"""

import resource
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import combinations
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.labelled_set import LabelledSet, isi_glossary
from crossbook.books.types import Book
from crossbook.encoder.loading import load_encoder
from crossbook.encoder.model import DEFAULT_MODEL
from crossbook.linking.default.linker import DefaultLinker


@contextmanager
def measured(what: str) -> Iterator[None]:
    wall, processor = time.perf_counter(), time.process_time()
    yield
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    wall, processor = time.perf_counter() - wall, time.process_time() - processor
    print(f"| {what} | {wall:.2f} | {processor:.2f} | {peak:.0f} |", flush=True)


def main(shared: Path) -> None:
    books = list(LabelledSet.read(shared, "statistics").books.values())
    glossary = isi_glossary(shared)
    print("| Work | Seconds | CPU seconds | Peak memory so far, MB |\n|---|---|---|---|")
    with threadpool_limits(1), ThreadPoolExecutor(2) as pool:
        with measured("Load the model"):
            linker = DefaultLinker(glossary, load_encoder(DEFAULT_MODEL))
        with measured(f"Prepare the {len(books)} statistics books"):
            stored = list(pool.map(lambda book: linker.prepare(book).to_bytes(), books))
        with measured("Load and link their 28 pairs, in both directions"):
            list(pool.map(lambda pair: linker.link(*map(linker.load, pair)), combinations(stored, 2)))

        edited = books[1].model_copy(deep=True)
        edited.sections[3].text += " One more sentence."
        with measured(f"Prepare {edited.id} again with one section edited"):
            linker.prepare(edited, stored[1])

        chapters = [chapter for book in books for chapter in book.sections]
        huge = Book(language="en", sections=chapters + chapters[: len(chapters) * 3 // 4])
        with measured(f"Prepare a book of {len(huge.nodes())} sections, made of those books"):
            vectors = linker.prepare(huge)
        with measured(f"Link it with {edited.id}"):
            linker.link(vectors, linker.load(stored[1]))
        with measured("Link it with itself"):
            linker.link(vectors, vectors)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
