"""Labelled sections with their candidates' signals: what the default method's ranker is fitted and scored on."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Literal

import numpy as np
from platformdirs import user_cache_path

from benchmarks.labelled_set import LabelledSet, isi_glossary
from crossbook.books.types import Book, Section
from crossbook.encoder.encoder import Encoder
from crossbook.evaluation.books import section_ids
from crossbook.evaluation.types import MATCH, Grades, Query
from crossbook.linking.default.arrays import Floats
from crossbook.linking.default.candidates import Signals
from crossbook.linking.default.lexicon import induce_lexicon
from crossbook.linking.default.linker import DefaultLinker
from crossbook.linking.default.signals import gather_signals
from crossbook.linking.default.vectors import Vectors

SUBJECTS = ("statistics", "calculus", "algebra")
_TRAINING_LABELS = Path(__file__).parent / "labels"
_UNRELATED_SECTIONS = 12

Kind = Literal["whole books", "one chapter", "five sections", "unrelated"]


@dataclass(frozen=True)
class Example:
    """The labelled sections of one pair of books."""

    subject: str
    kind: Kind
    with_glossary: bool
    reported: bool
    """False for the project's own training labels, which no figure may rest on."""
    source: str
    target: str
    target_ids: list[str]
    grades: dict[Query, Grades]
    signals: Signals

    @property
    def candidate_grades(self) -> Floats:
        """(query x candidate)"""
        rows = zip(self.grades.values(), self.signals.targets, strict=True)
        return np.array([[grades.get(self.target_ids[at], 0) for at in row] for grades, row in rows], np.float32)


class Shelf:
    """Prepares books, and keeps their encodings in the user's cache folder between runs."""

    def __init__(self, shared: Path, encoder: Encoder | None) -> None:
        self.linkers = {False: DefaultLinker(None, encoder), True: DefaultLinker(isi_glossary(shared), encoder)}
        self._folder = user_cache_path("crossbook") / "benchmarks" / (encoder.fingerprint if encoder else "none")
        self._folder.mkdir(parents=True, exist_ok=True)
        self._whole: dict[tuple[str, bool], Vectors] = {}

    def whole(self, book: Book, with_glossary: bool) -> Vectors:
        if (book.id, with_glossary) not in self._whole:
            vectors = self._whole[book.id, with_glossary] = self.altered(book, with_glossary)
            self._file(book, with_glossary).write_bytes(vectors.to_bytes())
        return self._whole[book.id, with_glossary]

    def altered(self, book: Book, with_glossary: bool) -> Vectors:
        files = [self._file(book, with_glossary), self._file(book, not with_glossary)]
        previous = next((file.read_bytes() for file in files if file.exists()), None)
        return self.linkers[with_glossary].prepare(book, previous)

    def _file(self, book: Book, with_glossary: bool) -> Path:
        return self._folder / f"{book.id}{'-glossary' * with_glossary}.npz"


def collect_examples(shared: Path, shelf: Shelf) -> list[Example]:
    examples = []
    books = {}
    for subject, reported in product(SUBJECTS, (True, False)):
        name, folder = (subject, None) if reported else (f"training-{subject}", _TRAINING_LABELS)
        labelled = LabelledSet.read(shared, name, folder)
        books.setdefault(subject, list(labelled.books.values()))
        for pair in labelled.labels.pairs:
            grades = {query: graded for query, graded in labelled.labels.grades.items() if query[::2] == pair}
            examples += _of_pair(shelf, subject, reported, labelled.books[pair[0]], labelled.books[pair[1]], grades)
    return examples + list(_unrelated(shelf, books["statistics"], books["calculus"]))


def _of_pair(
    shelf: Shelf, subject: str, reported: bool, source: Book, target: Book, grades: dict[Query, Grades]
) -> Iterator[Example]:
    def example(kind: Kind, with_glossary: bool, a: Book, b: Book) -> Example:
        sources, targets = section_ids(a), section_ids(b)
        kept = {
            query: {id: grade for id, grade in graded.items() if id in targets}
            for query, graded in grades.items()
            if query.section in sources
        }
        vectors = [(shelf.whole if book in (source, target) else shelf.altered)(book, with_glossary) for book in (a, b)]
        signals = _signals(*vectors, [sources.index(query.section) for query in kept])
        return Example(subject, kind, with_glossary, reported, a.id, b.id, targets, kept, signals)

    has_glossary = subject == "statistics"
    for with_glossary in (True, False)[not has_glossary :]:
        yield example("whole books", with_glossary, source, target)

    chance = random.Random(f"{source.id} {target.id}")
    matches = [(query.section, id) for query, graded in grades.items() for id in graded if graded[id] >= MATCH]
    leaves = _leaves(source), _leaves(target)
    small_matches = [(asked, id) for asked, id in matches if asked in leaves[0] and id in leaves[1]] or matches
    for number in range(2):
        with_glossary = has_glossary and number == 0
        asked, match = chance.choice(matches)
        part = _chapter(source, asked) if number else source
        yield example("one chapter", with_glossary, part, _chapter(target, match))
        # Small books that are put side by side are mostly about the same things.
        some_asked, some_matches = zip(*chance.sample(small_matches, min(4, len(small_matches))), strict=True)
        few_targets = _five_sections(target, [*some_matches, *chance.sample(section_ids(target), 20)])
        few_sources = _five_sections(source, [*some_asked, *(query.section for query in grades)])
        yield example("five sections", with_glossary, few_sources if number else source, few_targets)


def _unrelated(shelf: Shelf, some: list[Book], others: list[Book]) -> Iterator[Example]:
    """Statistics against calculus. The subjects touch, so a few of these sections do have a counterpart."""
    chance = random.Random(0)
    for number, pair in enumerate(product(some, others)):
        source, target = pair if number % 2 else pair[::-1]
        a, b = shelf.whole(source, False), shelf.whole(target, False)
        if number % 3 == 0:
            target = _five_sections(target, chance.sample(section_ids(target), 20))
            b = shelf.altered(target, False)
        if number % 4 == 0:
            source = _five_sections(source, chance.sample(section_ids(source), 20))
            a = shelf.altered(source, False)
        ids = section_ids(source)
        rows = chance.sample(range(len(ids)), min(len(ids), _UNRELATED_SECTIONS))
        grades: dict[Query, Grades] = {Query(source.id, ids[row], target.id): {} for row in rows}
        signals = _signals(a, b, rows)
        yield Example("mixed", "unrelated", False, True, source.id, target.id, section_ids(target), grades, signals)


def _signals(a: Vectors, b: Vectors, rows: list[int]) -> Signals:
    signals, _ = gather_signals(a, b, induce_lexicon(a, b))
    values = {name: np.broadcast_to(value, signals.targets.shape)[rows] for name, value in signals.values.items()}
    return Signals(signals.targets[rows], values)


def _chapter(book: Book, section: str) -> Book:
    """The chapter that holds the section, as a book."""
    chapters = (book.model_copy(update={"sections": [chapter]}) for chapter in book.sections)
    return next(chapter for chapter in chapters if section in section_ids(chapter))


def _leaves(book: Book) -> dict[str, Section]:
    return {node.section.id: node.section for node in book.nodes() if not node.section.sections}


def _five_sections(book: Book, wishes: list[str]) -> Book:
    """Of the first five wishes that have no children, since those keep their grades when they stand alone."""
    leaves = _leaves(book)
    chosen = list(dict.fromkeys(id for id in wishes if id in leaves))[:5]
    return book.model_copy(update={"sections": [section for id, section in leaves.items() if id in chosen]})
