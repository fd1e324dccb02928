"""Fits the weights of crossbook/search/ranking.py to the tune split, with and without the glossary, and prints them."""

import argparse
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import softmax

from benchmarks.search_data import Case, labelled, off_topic, searcher_of, section_ids
from crossbook.search.expansion import expand
from crossbook.search.query import Query
from crossbook.search.ranking import Weights, best_sections
from crossbook.search.shelf import Shelf
from crossbook.search.signals import SIGNALS, Signals, gather_feedback, gather_signals
from crossbook.translation.translating import translate

Array = NDArray[np.floating]
RIDGE = 0.004
"""On signals of unit spread. No weight may be negative either: there are few queries to go by."""
HUGE_TEXT_WEIGHT = 0.5
"""At least. The books have few such sections, but a PDF without headings has many."""


@dataclass(frozen=True)
class Example:
    query: Query
    shelves: list[Shelf]
    signals: list[Signals]
    wanted: int
    right: NDArray[np.bool_]


def example_of(shared: Path, case: Case, with_glossary: bool, with_model: bool) -> Example:
    searcher = searcher_of(shared, case.collection, with_glossary, with_model)
    query, shelves, signals = searcher.read(case.query), list(searcher.shelves), []
    for shelf in shelves:
        terms = [] if shelf.language == query.language else query.terms
        chunks = translate(query.text, shelf.language, searcher.termbase, terms, None)
        signals.append(gather_signals(query, expand(query, chunks, shelf), shelf))
    wanted = [shelf.language for shelf in shelves].index(case.lang)
    books = [shelves[wanted].book_ids[book] for book in shelves[wanted].books]
    places = zip(books, shelves[wanted].positions, strict=True)
    right = [section_ids(shared, book)[position] in case.right.get(book, []) for book, position in places]
    return Example(query, shelves, signals, wanted, np.array(right))


def fit_ranking(tables: list[Array], examples: list[Example]) -> Array:
    """Raises the chance, under a softmax, that the section drawn is a right one."""
    cases = [(table, example.right) for table, example in zip(tables, examples, strict=True) if example.right.any()]
    spread = np.maximum(np.mean([np.ptp(table, axis=1) for table, _ in cases], axis=0), 0.1)

    def loss(weights: Array) -> tuple[float, Array]:
        total, slope = 0.0, np.zeros(len(weights))
        for table, right in cases:
            chances = softmax(weights @ table) + 1e-30
            total -= np.log(chances[right].sum())
            slope += table @ (chances - chances * right / chances[right].sum())
        penalty = RIDGE * weights * spread**2
        return total / len(cases) + penalty @ weights, slope / len(cases) + 2 * penalty

    bounds = [(HUGE_TEXT_WEIGHT * (signal == SIGNALS.index("is not huge")), None) for signal in range(len(spread))]
    return minimize(loss, np.ones(len(spread)), jac=True, bounds=bounds).x.round(2)


def fit_evidence(tables: list[Array], weights: Array, examples: list[Example]) -> Array:
    """Tells queries whose first three sections hold a right one from those that are off topic."""
    rows, answered = [], []
    for table, example in zip(tables, examples, strict=True):
        shelf, signals = example.shelves[example.wanted], example.signals[example.wanted]
        best = [section for section, _ in best_sections(weights @ table, shelf)][:3]
        if example.right[best].any() or not example.right.any():
            rows.append([[*signals.evidence[:, section], 1] for section in (best * 3)[:3]])
            answered.append(example.right.any())
    x, y = np.array(rows), np.array(answered)

    def loss(slopes: Array) -> float:
        return float(np.logaddexp(0, (x @ slopes).max(axis=1) * (1 - 2 * y)).mean() + 2e-4 * slopes[:-1] @ slopes[:-1])

    return minimize(loss, np.zeros(x.shape[2]), bounds=[(0, None)] * (x.shape[2] - 1) + [(None, None)]).x.round(2)


def fit(shared: Path, with_model: bool) -> Weights:
    cases = labelled("tune", with_rewordings=True) + off_topic("tune")
    examples = [example_of(shared, case, glossary, with_model) for case in cases for glossary in (True, False)]
    tables = [example.signals[example.wanted].values for example in examples]
    first = last = fit_ranking(tables, examples)
    if with_model:
        for number, example in enumerate(examples):
            feedback = gather_feedback(example.shelves, [first @ signals.values for signals in example.signals])
            tables[number] = np.vstack([tables[number], feedback[example.wanted]])
        last = fit_ranking(tables, examples)
    evidence = fit_evidence(tables, last, examples)
    return Weights(tuple(first.tolist()), tuple(last.tolist()) if with_model else (), tuple(evidence.tolist()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the benchmark data folder")
    shared = parser.parse_args().shared
    print("WITH_MODEL =", fit(shared, with_model=True))
    print("WITHOUT_MODEL =", fit(shared, with_model=False))


if __name__ == "__main__":
    main()
