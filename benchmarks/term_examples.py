"""The books, the sampled sections and the labels that term links are fitted and scored on."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from benchmarks.ranking_examples import Shelf
from benchmarks.subjects import BOOKS, read_subject
from benchmarks.term_esa import aligned_sections, interpret, match_with_esa
from crossbook.books.types import Book, Section
from crossbook.encoder.encoder import Encoder
from crossbook.terms.arrays import Indexes
from crossbook.terms.entries import boil_down, likely_terms
from crossbook.terms.links import TermLink, candidates_of, choose, merge
from crossbook.terms.matching import Matches, best_links, match
from crossbook.terms.ranker import TermRanker
from crossbook.terms.survey import Survey

LABELS = Path(__file__).parent / "labels"
_ABRIDGED_SECTIONS, _OPENING = 35, 1000

Verdict = Literal["right", "no term", "not explained"]


class Judged(NamedTuple):
    book: str
    section: str
    anchor: str
    start: int
    target: str
    target_section: str
    translation: str


@dataclass(frozen=True)
class Query:
    """A section, and the books of one language that its terms may link to."""

    book: str
    section: str
    targets: list[str]


def read_labels(name: str) -> dict[str, list[list[Any]]]:
    tables: dict[str, list[list[Any]]] = json.loads((LABELS / f"terms-{name}.json").read_bytes())
    return tables


class Library:
    """Surveys each book once. Its `bool` arguments say whether the glossary is used."""

    def __init__(self, shared: Path, encoder: Encoder | None) -> None:
        shelf = Shelf(shared, encoder)
        books = {id: book for subject in BOOKS for id, book in read_subject(shared, subject).items()}
        self.sections = {id: [node.section for node in book.nodes()] for id, book in books.items()}
        self.positions = {id: {node.section.id: node.position for node in book.nodes()} for id, book in books.items()}
        self.survey = cache(lambda id, glossary: Survey(books[id], shelf.whole(books[id], glossary), encoder))
        self.abridged = cache(lambda id: Survey(book := _abridged(books[id]), shelf.altered(book, False), encoder))
        self.aligned = cache(
            lambda a, b, glossary: aligned_sections(
                *shelf.linkers[glossary].link(self.survey(a, glossary).vectors, self.survey(b, glossary).vectors)
            )
        )


def _abridged(book: Book) -> Book:
    """As short as a course's notes: the opening of a few dozen sections."""
    sections = [node.section for node in book.nodes() if len(node.section.text) > _OPENING]
    some = sections[:: max(1, len(sections) // _ABRIDGED_SECTIONS)]
    cut = [Section(id=section.id, title=section.title, text=section.text[:_OPENING]) for section in some]
    return book.model_copy(update={"sections": cut})


class Linked:
    """A library as one ranker sees it, with or without the glossary."""

    def __init__(self, library: Library, ranker: TermRanker, glossary: bool, esa: bool = False) -> None:
        self.library, self._ranker, self._glossary, self._esa = library, ranker, glossary, esa
        self.survey = cache(lambda book: library.survey(book, glossary))
        self.termhood = cache(lambda book: ranker.is_term.chance(self.survey(book).of_terms()))
        self._boiled = cache(lambda book: boil_down(self.survey(book), ranker, least=0))
        self.matches = cache(self._matches)

    def kept(self, book: str) -> Indexes:
        return likely_terms(self.termhood(book))

    def _matches(self, source: str, target: str) -> Matches:
        a, b = self._boiled(source)[0], self._boiled(target)[0]
        if not self._esa:
            return match(a, b)[0]
        ours, theirs = self.library.aligned(source, target, self._glossary).T
        meanings = [
            interpret(self.survey(book), self.kept(book), entries, halves)
            for book, entries, halves in ((source, a, ours), (target, b, theirs))
        ]
        return match_with_esa(a, b, *meanings)

    def ranked(self, query: Query) -> list[tuple[Judged, TermLink]]:
        """As the service ranks them, but down to the least likely."""
        parts = [
            best_links(self.matches(query.book, target), self._boiled(target)[0], self._ranker, book=number, least=0)
            for number, target in enumerate(query.targets)
        ]
        position, sections = self.library.positions[query.book][query.section], self.library.sections
        candidates = candidates_of(self._boiled(query.book)[1].of_section(position), merge(parts), least=0)

        def judged(link: TermLink) -> Judged:
            anchor, target = sections[query.book][position].text[link.start : link.end], query.targets[link.book]
            place = sections[target][link.target].id
            return Judged(query.book, query.section, anchor, link.start, target, place, link.translation)

        return [(judged(link), link) for link in choose(candidates, lambda book, position: True)]
