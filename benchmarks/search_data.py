"""The labelled queries, and searchers over the books that they ask about."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations, product
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from benchmarks import ranking_examples
from benchmarks.labelled_set import isi_glossary
from crossbook.books.types import Book
from crossbook.encoder.loading import load_encoder
from crossbook.encoder.model import DEFAULT_MODEL, NO_MODEL
from crossbook.linking.default.linker import DefaultLinker
from crossbook.linking.default.vectors import Vectors
from crossbook.search.feedback import LEAST_CONFIDENCE, LinksOf
from crossbook.search.index import build_index
from crossbook.search.query import QueryEncoder
from crossbook.search.searcher import Searcher
from crossbook.search.shelf import Place, Shelf, Volume
from crossbook.translation.termbase import Termbase

LABELS = Path(__file__).with_name("labels")
COLLECTIONS = {
    "statistics": "de-gerber de-lsj de-wrstat en-lsj en-openintro en-openstax es-openstax fr-bolr fr-epfl fr-marchand",
    "calculus": "de-valentin en-lebl fr-exo7-analyse",
    "algebra": "en-algebra-ellis en-algebra-redden",
}
_WORD = re.compile(r"[^\W\d]{5,}")
_RARE_WORDS = 15
"""For each language of a collection."""


@dataclass(frozen=True)
class Case:
    query: str
    query_language: str
    kind: str
    collection: str
    lang: str
    right: dict[str, list[str]]
    """Empty for a query that is off the subject."""


def labelled(file: Path) -> list[Case]:
    return [Case(**entry) for entry in json.loads(file.read_bytes())["queries"]]


def tuning_cases() -> list[Case]:
    """A query of the extra topics is asked in every language of its collection, even one that has no answer."""
    extra = _extra()
    return [
        replace(case, query=text, query_language=case.query_language if text == case.query else "und")
        for case in labelled(LABELS / "search.json")
        for text in [case.query, *extra["rewordings"].get(case.query, [])]
    ] + [
        Case(**entry, collection=topic["collection"], lang=lang, right=topic["right"])
        for topic in extra["topics"]
        for entry in topic["queries"]
        for lang in sorted({book[:2] for book in COLLECTIONS[topic["collection"]].split()})
    ]


def off_topic(split: str) -> list[Case]:
    """Each query goes to each collection, in one of its languages."""
    return [
        Case(text, "und", "off topic", collection, books.split()[number % len(books.split())][:2], {})
        for number, text in enumerate(_extra()["off_topic"][split])
        for collection, books in COLLECTIONS.items()
    ]


def rare_words(shared: Path, split: str) -> list[Case]:
    """Words that one section uses more than once, and no other section in its language does. It is the right one."""
    cases = []
    for collection in COLLECTIONS:
        for shelf in searcher_of(shared, collection, False, False).shelves:
            counts = shelf.counts + shelf.title_counts
            terms = np.flatnonzero((np.diff(counts.indptr) == 1) & (counts.sum(axis=1) > 1)).tolist()
            words = sorted((shelf.spellings[term], term) for term in terms if _WORD.fullmatch(shelf.spellings[term]))
            half = words[split == "test" :: 2]
            for word, term in Random(0).sample(half, min(_RARE_WORDS, len(half))):
                book, position = shelf.places[counts.indices[counts.indptr[term]]]
                right = {book: [section_ids(shared, book)[position]]}
                cases.append(Case(word, shelf.language, "rare word", collection, shelf.language, right))
    return cases


@cache
def read_book(shared: Path, book_id: str) -> Book:
    return Book.model_validate_json((shared / f"bench/books/{book_id}.json").read_bytes())


@cache
def section_ids(shared: Path, book_id: str) -> list[str]:
    return [node.section.id for node in read_book(shared, book_id).nodes()]


@cache
def searcher_of(shared: Path, collection: str, with_glossary: bool, with_model: bool) -> Searcher:
    """Only statistics has a glossary."""
    if with_glossary and collection != "statistics":
        return searcher_of(shared, collection, False, with_model)
    encoder = load_encoder(DEFAULT_MODEL if with_model else NO_MODEL)
    kept, termbase = ranking_examples.Shelf(shared, encoder), Termbase(isi_glossary(shared) if with_glossary else None)
    volumes: dict[str, list[Volume]] = {}
    prepared = {}
    for book_id in COLLECTIONS[collection].split():
        book = read_book(shared, book_id)
        vectors = prepared[book_id] = kept.whole(book, with_glossary)
        everything = np.ones(len(vectors.outline), bool)
        volumes.setdefault(book.language, []).append(Volume(book_id, build_index(book, vectors), everything))
    shelves = [Shelf(language, books, termbase) for language, books in volumes.items()]
    links_of = links_between(prepared, kept.linkers[with_glossary])
    return Searcher(shelves, termbase, [], QueryEncoder(encoder) if encoder else None, links_of)


def links_between(books: Mapping[str, Vectors], linker: DefaultLinker) -> LinksOf:
    """In memory, what the service reads from its database."""
    links = {}
    for a, b in combinations(books, 2):
        links[a, b], links[b, a] = linker.link(books[a], books[b])

    def links_of(sources: list[Place]) -> Iterator[tuple[Place, Place, float]]:
        for (book, at), other in product(sources, books):
            if found := links.get((book, other)):
                for target, confidence in zip(found.targets[at].tolist(), found.confidence[at].tolist(), strict=True):
                    if confidence >= LEAST_CONFIDENCE:
                        yield (book, at), (other, target), confidence

    return links_of


def _extra() -> dict[str, Any]:
    return dict(json.loads((LABELS / "search-extra.json").read_bytes()))
