"""The books, the sampled sections and the labels that term links are fitted and scored on."""

import json
import random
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
from crossbook.text.analysis import Analyzer

LABELS = Path(__file__).parent / "labels"
TEST_STATISTICS = ("en-openintro", "de-gerber", "fr-epfl", "fr-bolr")
TEST_CALCULUS = ("en-lebl", "de-valentin", "fr-exo7-analyse")
"""No book of these two collections is among the training labels, as source or as target."""
FEWEST_WORDS = 300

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
        self._candidates: dict[tuple[str, str, bool], Candidates] = {}

    def surveyed(self, book: str, with_glossary: bool) -> Surveyed:
        if (book, with_glossary) not in self._surveyed:
            vectors = self._shelf.whole(self.books[book], with_glossary)
            self._surveyed[book, with_glossary] = Surveyed(
                vectors, survey_book(self.books[book], vectors, self._examples)
            )
        return self._surveyed[book, with_glossary]

    def candidates(self, source: str, target: str, with_glossary: bool) -> Candidates:
        if (source, target, with_glossary) not in self._candidates:
            a, b = self.surveyed(source, with_glossary), self.surveyed(target, with_glossary)
            links = self._shelf.linkers[with_glossary].link(a.vectors, b.vectors)
            there, back = gather_candidates(a, b, *map(confident_links, links))
            self._candidates |= {(source, target, with_glossary): there, (target, source, with_glossary): back}
        return self._candidates[source, target, with_glossary]

    def sample(self, collection: tuple[str, ...], per_book: int, seed: str = "") -> list[Query]:
        """Random sections of every book, exercises and prefaces too, with the other languages in turn."""
        queries = []
        for book in collection:
            own = self.books[book].language
            languages = sorted({self.books[other].language for other in collection} - {own})
            words = Analyzer(own).words
            long = [at for at, section in enumerate(self.sections[book]) if len(words(section.text)) >= FEWEST_WORDS]
            for turn, position in enumerate(random.Random(book + seed).sample(long, per_book)):
                language = languages[turn % len(languages)]
                targets = tuple(other for other in collection if self.books[other].language == language)
                queries.append(Query(book, position, targets))
        return queries

    def ranked(self, query: Query, ranker: TermRanker, with_glossary: bool) -> list[tuple[Judged, TermLink]]:
        """As the service ranks them, but down to the least likely."""
        source, parts = self.surveyed(query.book, with_glossary).survey, []
        for number, target in enumerate(query.targets):
            candidates = self.candidates(query.book, target, with_glossary)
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
