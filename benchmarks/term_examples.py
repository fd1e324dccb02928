"""The books, the sampled sections and the labels that term links are fitted and scored on."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from benchmarks.ranking_examples import Shelf
from crossbook.books.types import Book, Section
from crossbook.encoder.encoder import Encoder
from crossbook.terms.candidates import Candidates, Surveyed, gather_candidates
from crossbook.terms.esa import confident_links
from crossbook.terms.everyday import Examples
from crossbook.terms.links import TermLink, links_of_section, merge
from crossbook.terms.ranker import TermRanker
from crossbook.terms.ranking import best_links
from crossbook.terms.survey import survey_book

LABELS = Path(__file__).parent / "labels"

Verdict = Literal["right", "no term", "not explained"]


class Judged(NamedTuple):
    book: str
    section: str
    anchor: str
    start: int
    target: str
    target_section: str


@dataclass(frozen=True)
class Query:
    """A section, and the books of one language that its terms may link to."""

    book: str
    position: int
    targets: tuple[str, ...]


def read_verdicts(name: str) -> dict[Judged, Verdict]:
    rows = json.loads((LABELS / f"terms-{name}.json").read_bytes())["links"]
    return {Judged(*row[:-1]): row[-1] for row in rows}


class Library:
    """Works out each book and each pair once."""

    def __init__(self, shared: Path, encoder: Encoder | None) -> None:
        self._shelf = Shelf(shared, encoder)
        self._examples = Examples.encode(encoder)
        files = (shared / "bench/books").glob("*.json")
        self.books = {file.stem: Book.model_validate_json(file.read_bytes()) for file in files}
        self.sections: dict[str, list[Section]] = {
            id: [node.section for node in book.nodes()] for id, book in self.books.items()
        }
        self._surveyed: dict[tuple[str, bool], Surveyed] = {}
        self._candidates: dict[tuple[str, str, bool, bool], Candidates] = {}

    def surveyed(self, book: str, with_glossary: bool) -> Surveyed:
        if (book, with_glossary) not in self._surveyed:
            vectors = self._shelf.whole(self.books[book], with_glossary)
            self._surveyed[book, with_glossary] = Surveyed(
                vectors, survey_book(self.books[book], vectors, self._examples)
            )
        return self._surveyed[book, with_glossary]

    def candidates(self, source: str, target: str, with_glossary: bool, discover: bool = False) -> Candidates:
        setting = with_glossary, discover
        if (source, target, *setting) not in self._candidates:
            a, b = self.surveyed(source, with_glossary), self.surveyed(target, with_glossary)
            links = self._shelf.linkers[with_glossary].link(a.vectors, b.vectors)
            there, back = gather_candidates(a, b, *map(confident_links, links), discover=discover)
            self._candidates |= {(source, target, *setting): there, (target, source, *setting): back}
        return self._candidates[source, target, *setting]

    def sample(self, subject: str) -> list[Query]:
        """The sections that were drawn for the test. None of their books is among the training labels."""
        rows = json.loads((LABELS / "terms-sections.json").read_bytes())[subject]
        return [Query(book, self.position(book, section), tuple(targets)) for book, section, targets in rows]

    def position(self, book: str, section: str) -> int:
        return [other.id for other in self.sections[book]].index(section)

    def ranked(
        self, query: Query, ranker: TermRanker, with_glossary: bool, discover: bool = False
    ) -> list[tuple[Judged, TermLink]]:
        """As the service ranks them, but down to the least likely."""
        source, parts = self.surveyed(query.book, with_glossary).survey, []
        for number, target in enumerate(query.targets):
            candidates = self.candidates(query.book, target, with_glossary, discover)
            is_asked = source.anchors.section[candidates.anchor] == query.position
            confidence = ranker.confidence(candidates) * is_asked
            survey = self.surveyed(target, with_glossary).survey
            parts.append(best_links(source, survey, candidates, confidence, book=number, least=1e-6))
        links = links_of_section(merge(parts), query.position, lambda book, position: True)
        return [(self._judged(query, link), link) for link in links]

    def _judged(self, query: Query, link: TermLink) -> Judged:
        section, target = self.sections[query.book][query.position], query.targets[link.book]
        anchor = section.text[link.start : link.end]
        return Judged(query.book, section.id, anchor, link.start, target, self.sections[target][link.target].id)
