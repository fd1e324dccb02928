"""How often search has a right section among its first three, beside BM25 and embeddings alone."""

import argparse
from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from itertools import accumulate
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.embedding_baseline import encode_cached, passages_of, whole_encoder
from benchmarks.search_data import (
    COLLECTIONS,
    LABELS,
    Case,
    labelled,
    off_topic,
    rare_words,
    read_book,
    searcher_of,
    section_ids,
)
from crossbook.books.types import Node
from crossbook.linking.default.arrays import unit
from crossbook.text.analysis import analyzer_for

Place = tuple[str, str]
"""A book's id and a section's."""
Method = Callable[[Case], list[Place]]
Scores = NDArray[np.floating]
K1, B, TITLE_WEIGHT = 1.2, 0.75, 3


def crossbook(shared: Path, with_glossary: bool, with_model: bool, case: Case) -> list[Place]:
    searcher = searcher_of(shared, case.collection, with_glossary, with_model)
    hits = searcher.search(searcher.read(case.query), [case.lang], 3).hits
    return [(hit.book, section_ids(shared, hit.book)[hit.position]) for hit in hits]


def bm25(shared: Path, translated: bool, case: Case) -> list[Place]:
    """With `translated`, the glossary's terms for the concepts of the query are added to it."""
    text = case.query
    if translated:
        termbase = searcher_of(shared, case.collection, True, False).termbase
        concepts = [concept for term in termbase.find(text, case.query_language) for concept in term.concepts]
        text = " ".join([text, *(term for concept in concepts for term in termbase.terms(concept, case.lang))])
    sections = [counts for book in _books(case) for counts in _word_counts(shared, book)]
    lengths = np.array([counts.total() for counts in sections])
    scores = np.zeros(len(sections))
    for stem in set(analyzer_for(case.lang).stems(text)):
        tf = np.array([counts[stem] for counts in sections])
        df = np.count_nonzero(tf)
        idf = np.log(1 + (len(sections) - df + 0.5) / (df + 0.5))
        scores += idf * tf / (tf + K1 * (1 - B + B * lengths / lengths.mean()))
    return _first_three(shared, case, scores)


def embeddings(shared: Path, pooled: bool, case: Case) -> list[Place]:
    """Every passage of every section is encoded. A section has its best passage's cosine, or that of their mean."""
    [query] = whole_encoder().encode([case.query])
    scores = []
    for book in _books(case):
        vectors, firsts = _passages(shared, book)
        of_sections = unit(np.add.reduceat(vectors, firsts)) @ query
        scores.append(of_sections if pooled else np.maximum.reduceat(vectors @ query, firsts))
    return _first_three(shared, case, np.concatenate(scores))


def _books(case: Case) -> list[str]:
    return [book for book in COLLECTIONS[case.collection].split() if book.startswith(case.lang)]


@cache
def _word_counts(shared: Path, book_id: str) -> list[Counter[str]]:
    book = read_book(shared, book_id)
    stems = analyzer_for(book.language).stems
    return [Counter(stems(node.section.text) + TITLE_WEIGHT * stems(node.section.title)) for node in book.nodes()]


@cache
def _passages(shared: Path, book_id: str) -> tuple[NDArray[np.float32], list[int]]:
    sections = [passages_of(node.section) for node in read_book(shared, book_id).nodes()]
    vectors = encode_cached([text for passages in sections for text, _ in passages])
    return vectors, [0, *accumulate(map(len, sections[:-1]))]


def _first_three(shared: Path, case: Case, scores: Scores) -> list[Place]:
    """As in Crossbook's lists, a section that overlaps a better one takes no place, unless that is its chapter."""
    nodes = [(book, node) for book in _books(case) for node in read_book(shared, book).nodes()]
    listed: list[tuple[str, Node]] = []
    for at in np.argsort(-scores, kind="stable")[: np.count_nonzero(scores > 0)]:
        book, node = nodes[at]
        overlapping = (
            it for other, it in listed if book == other and node.position < it.end and it.position < node.end
        )
        if all(it.parent is None for it in overlapping):
            listed.append((book, node))
        if len(listed) == 3:
            break
    return [(book, node.section.id) for book, node in listed]


def _successes(method: Method, cases: list[Case]) -> NDArray[np.bool_]:
    """Whether the first result is right, and whether one of three is. (2 x case)"""
    right = [[section in case.right.get(book, []) for book, section in method(case)] for case in cases]
    return np.array([(any(ranks[:1]), any(ranks)) for ranks in right]).T


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the benchmark data folder")
    parser.add_argument("--queries", type=Path, default=LABELS / "search-test.json", help="other labelled queries")
    arguments = parser.parse_args()
    shared = arguments.shared
    methods: dict[str, Method] = {
        "Crossbook": partial(crossbook, shared, True, True),
        "Crossbook, no glossary": partial(crossbook, shared, False, True),
        "Crossbook, no model": partial(crossbook, shared, True, False),
        "Crossbook, neither": partial(crossbook, shared, False, False),
        "Embeddings, best passage": partial(embeddings, shared, False),
        "Embeddings, mean of the passages": partial(embeddings, shared, True),
        "BM25, with the glossary's translations": partial(bm25, shared, True),
        "BM25": partial(bm25, shared, False),
    }
    cases, strays = labelled(arguments.queries), off_topic("test")
    rare = rare_words(shared, "test")
    print(f"{len(cases)} queries, {len(rare)} rare words, and {len(strays)} queries that are off topic")
    print(f"| Method | First | Top 3 | {' | '.join(COLLECTIONS)} | Rare words | Silent when off topic |")
    for name, method in methods.items():
        first, top = _successes(method, cases)
        subjects = [top[[case.collection == subject for case in cases]].mean() for subject in COLLECTIONS]
        silent = np.mean([not method(case) for case in strays])
        figures = [first.mean(), top.mean(), *subjects, _successes(method, rare)[1].mean(), silent]
        print(f"| {name} | {' | '.join(f'{figure:.3f}' for figure in figures)} |")
        if name == "Crossbook":
            kinds = {kind: top[[case.kind == kind for case in cases]] for kind in sorted({c.kind for c in cases})}
    searchers = [(searcher_of(shared, case.collection, True, True), case) for case in strays]
    firsts = [searcher.search(searcher.read(case.query), [case.lang], 3).hits[:1] for searcher, case in searchers]
    print("Off topic, but with a score of 0.5 or more:", sum(hit.score >= 0.5 for hits in firsts for hit in hits))
    print("Crossbook by kind:", ", ".join(f"{kind} {hits.sum()}/{len(hits)}" for kind, hits in kinds.items()))


if __name__ == "__main__":
    main()
