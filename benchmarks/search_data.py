"""The labelled queries, and searchers over the books that they ask about."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.embedding_baseline import CACHE
from benchmarks.labelled_set import isi_glossary
from crossbook.books.types import Book
from crossbook.encoder.loading import load_encoder
from crossbook.encoder.model import DEFAULT_MODEL, NO_MODEL
from crossbook.linking.default.linker import DefaultLinker
from crossbook.search.index import build_index
from crossbook.search.query import QueryEncoder
from crossbook.search.searcher import Searcher
from crossbook.search.shelf import Shelf, Volume
from crossbook.translation.termbase import Termbase

LABELS = Path(__file__).with_name("labels")
COLLECTIONS = {
    "statistics": "de-gerber de-lsj de-wrstat en-lsj en-openintro en-openstax es-openstax fr-bolr fr-epfl fr-marchand",
    "calculus": "de-valentin en-lebl fr-exo7-analyse",
    "algebra": "en-algebra-ellis en-algebra-redden",
}


@dataclass(frozen=True)
class Case:
    query: str
    query_language: str
    kind: str
    collection: str
    lang: str
    right: dict[str, list[str]]
    """Empty for a query that the books do not cover."""


def labelled(split: str, with_rewordings: bool = False) -> list[Case]:
    rewordings = _extra()["rewordings"] if with_rewordings else {}
    return [
        Case(text, entry["query_language"], entry["kind"], entry["collection"], entry["lang"], entry["right"])
        for entry in json.loads((LABELS / "search.json").read_bytes())["queries"]
        if entry["split"] == split
        for text in [entry["query"], *rewordings.get(entry["query"], [])]
    ]


def further_tuning() -> list[Case]:
    """Each query of the extra topics, once for every other language in which its topic is labelled."""
    return [
        Case(entry["query"], entry["query_language"], entry["kind"], topic["collection"], lang, topic["right"])
        for topic in _extra()["topics"]
        for entry in topic["queries"]
        for lang in sorted({book[:2] for book in topic["right"]} - {entry["query_language"]})
    ]


def off_topic(split: str) -> list[Case]:
    """Each query goes to each collection, in one of its languages."""
    return [
        Case(text, "und", "off topic", collection, books.split()[number % len(books.split())][:2], {})
        for number, text in enumerate(_extra()["off_topic"][split])
        for collection, books in COLLECTIONS.items()
    ]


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
    glossary = isi_glossary(shared) if with_glossary else None
    encoder = load_encoder(DEFAULT_MODEL if with_model else NO_MODEL)
    linker, termbase = DefaultLinker(glossary, encoder), Termbase(glossary)
    volumes: dict[str, list[Volume]] = {}
    for book_id in COLLECTIONS[collection].split():
        book, kept = read_book(shared, book_id), CACHE / f"search-{book_id}-{with_glossary}-{with_model}"
        vectors = linker.prepare(book, kept.read_bytes() if kept.exists() else None)
        CACHE.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(vectors.to_bytes())
        everything = np.ones(len(vectors.outline), bool)
        volumes.setdefault(book.language, []).append(Volume(book_id, build_index(book, vectors), everything))
    shelves = [Shelf(language, books, termbase) for language, books in volumes.items()]
    return Searcher(shelves, termbase, [], QueryEncoder(encoder) if encoder else None)


def _extra() -> dict[str, Any]:
    return dict(json.loads((LABELS / "search-extra.json").read_bytes()))
