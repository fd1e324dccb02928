"""Whether chapters from another subject are ranked last, and which books draw a warning.

python -m benchmarks.health DATA

docs/health.md says on which collections the measure was chosen.
"""

import random
import sys
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np

from benchmarks.labelled_set import isi_glossary
from benchmarks.ranking_examples import Shelf
from benchmarks.subjects import BOOKS, read_subject
from crossbook.books.types import Book
from crossbook.encoder.loading import load_encoder
from crossbook.encoder.model import DEFAULT_MODEL, NO_MODEL
from crossbook.health.report import assess
from crossbook.health.types import Finding
from crossbook.linking.default.linker import DefaultLinker
from crossbook.profiles.wording import Wording

SHARES = (0.05, 0.1, 0.15, 0.2)
DRAWS = 4
SIGNS = {"belonging": 1, "common_tokens": 1, "spearman": 1, "chi_square": -1}


def swap(hosts: list[Book], strangers: list[Book], share: float, draw: int) -> tuple[list[Book], set[str]]:
    """The hosts with this share of their chapters replaced, and the ids that the new chapters have."""
    chance = random.Random(f"{draw} {share}")
    books = [book.model_copy(update={"sections": list(book.sections)}) for book in hosts]
    places = [(book, at) for book in books for at in range(len(book.sections))]
    pool = [chapter for book in strangers for chapter in book.sections]
    count = min(round(share * len(places)), len(pool))
    for number, ((book, at), chapter) in enumerate(
        zip(chance.sample(places, count), chance.sample(pool, count), strict=True)
    ):
        book.sections[at] = chapter.model_copy(update={"id": f"stranger-{number}"})
    return books, {f"stranger-{number}" for number in range(count)}


def precisions(books: list[Book], swapped: set[str]) -> dict[str, float]:
    """For each measure, the share of strangers among as many chapters as were swapped, from the end of the ranking."""
    wordings = [Wording.of(DefaultLinker(None, None).prepare(book)) for book in books]
    chapters = [
        (book.nodes()[chapter.position].section.id in swapped, chapter.relatedness)
        for book, health in zip(books, assess(wordings, {}, None), strict=True)
        for chapter in health.chapters
    ]
    found = {}
    for measure, sign in SIGNS.items():
        order = np.argsort([sign * getattr(related, measure) for _, related in chapters], kind="stable")
        found[measure] = sum(chapters[at][0] for at in order[: len(swapped)]) / len(swapped)
    return found


def report_chapters(books: dict[str, Book]) -> None:
    for language in ("en", "de", "fr"):
        hosts = [books[id] for id in BOOKS["statistics"] if id.startswith(language)]
        strangers = [books[id] for id in BOOKS["calculus"] + BOOKS["algebra"] if id.startswith(language)]
        table = defaultdict(list)
        for share in SHARES:
            draws = [precisions(*swap(hosts, strangers, share, draw)) for draw in range(DRAWS)]
            for measure in SIGNS:
                table[measure].append(np.mean([draw[measure] for draw in draws]))
        for measure, row in table.items():
            print(f"  {language} {measure:14}", *(f"{value:.2f}" for value in row), f" mean {np.mean(row):.2f}")


def report_warnings(shelf: Shelf, books: dict[str, Book], glossary_languages: frozenset[str]) -> None:
    @cache
    def linked(a: str, b: str, with_glossary: bool) -> list[int]:
        links = shelf.linkers[with_glossary].link(*(shelf.whole(books[id], with_glossary) for id in (a, b)))
        return [int((~direction.weak[:, 0]).sum()) for direction in links]

    def findings(ids: tuple[str, ...], with_glossary: bool = False) -> dict[str, Sequence[Finding]]:
        counts = {}
        for a, b in combinations(range(len(ids)), 2):
            counts[a, b], counts[b, a] = linked(ids[a], ids[b], with_glossary)
        wordings = [Wording.of(shelf.whole(books[id], with_glossary)) for id in ids]
        report = assess(wordings, counts, glossary_languages if with_glossary else None)
        # A book that could not be checked is neither caught nor blamed.
        faults = [[finding for finding in health.findings if finding != "not_checked"] for health in report]
        return {id: found for id, found in zip(ids, faults, strict=True) if found}

    for subject, ids in BOOKS.items():
        print(f"  healthy {subject}: {findings(ids) or 'no warnings'}")
    print(f"  healthy statistics with its glossary: {findings(BOOKS['statistics'], True) or 'no warnings'}")
    print(f"  calculus with that glossary: {findings(BOOKS['calculus'], True) or 'no warnings'}")
    pairs = [pair for ids in BOOKS.values() for pair in combinations(ids, 2)]
    print(f"  warned among {len(pairs)} healthy collections of two books: {[pair for pair in pairs if findings(pair)]}")
    mixed = {(*ids, id): id for ids in BOOKS.values() for id in books if id not in ids}
    warned = {ids: findings(ids) for ids in mixed}
    caught = sum(stranger in warned[ids] for ids, stranger in mixed.items())
    blamed = sum(len(warned[ids].keys() - {stranger}) for ids, stranger in mixed.items())
    missed = [f"{stranger} among {ids[0]}…" for ids, stranger in mixed.items() if stranger not in warned[ids]]
    print(f"  missed: {', '.join(missed)}")
    print(f"  one book of another subject added: {caught} of {len(mixed)} caught, {blamed} other books warned of")


def main(shared: Path) -> None:
    books = {id: book for subject in BOOKS for id, book in read_subject(shared, subject).items()}
    print("Precision with", *(f"{share:.0%}" for share in SHARES), "swapped; the model has no part in it")
    report_chapters(books)
    languages = frozenset(isi_glossary(shared).concepts_per_language())
    for model in (DEFAULT_MODEL, NO_MODEL):
        print(f"Model: {model}")
        report_warnings(Shelf(shared, load_encoder(model)), books, languages)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
