"""Fits the weights of crossbook/search/ranking.py to the tuning queries, with and without the glossary."""

import argparse
from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from benchmarks.search_data import Case, further_tuning, labelled, off_topic, searcher_of, section_ids
from crossbook.search.expansion import expand
from crossbook.search.feedback import gather_feedback
from crossbook.search.ranking import Weights, best_sections
from crossbook.search.shelf import Shelf
from crossbook.search.signals import EVIDENCE, SIGNALS, Signals, gather_signals
from crossbook.translation.translating import translate

Array = NDArray[np.floating]
RIDGE = 0.002
"""On signals of unit spread. No weight may be negative either: there are few queries to go by."""
HUGE_TEXT_WEIGHT = 0.5
"""At least. The books have few such sections, but a PDF without headings has many."""
FOLDS = 3


@dataclass(frozen=True)
class Example:
    case: Case
    shelves: list[Shelf]
    signals: list[Signals]
    wanted: int
    right: NDArray[np.bool_]

    def first_three(self, scores: Array) -> list[int]:
        return [section for section, _ in islice(best_sections(scores, self.shelves[self.wanted]), 3)]


@cache
def signals_of(shared: Path, collection: str, text: str, with_glossary: bool, with_model: bool) -> list[Signals]:
    searcher = searcher_of(shared, collection, with_glossary, with_model)
    query, signals = searcher.read(text), []
    for shelf in searcher.shelves:
        terms = [] if shelf.language == query.language else query.terms
        chunks = translate(query.text, shelf.language, searcher.termbase, terms, None)
        signals.append(gather_signals(query, expand(query, chunks, shelf), shelf))
    return signals


def examples_of(shared: Path, with_model: bool) -> list[Example]:
    examples = []
    for case in labelled("tune", with_rewordings=True) + further_tuning() + off_topic("tune"):
        for with_glossary in (True, False) if case.collection == "statistics" else (False,):
            shelves = list(searcher_of(shared, case.collection, with_glossary, with_model).shelves)
            wanted = [shelf.language for shelf in shelves].index(case.lang)
            books = [shelves[wanted].book_ids[book] for book in shelves[wanted].books]
            places = zip(books, shelves[wanted].positions, strict=True)
            right = [section_ids(shared, book)[position] in case.right.get(book, []) for book, position in places]
            signals = signals_of(shared, case.collection, case.query, with_glossary, with_model)
            examples.append(Example(case, shelves, signals, wanted, np.array(right)))
    return examples


def shares_of(examples: list[Example]) -> Array:
    """A query counts once, however many ways it is asked."""
    asked = Counter(example.case.query for example in examples)
    return np.array([1 / asked[example.case.query] / len(asked) for example in examples])


def tables_of(examples: list[Example], first_pass: Array | None = None) -> list[Array]:
    """With the first pass's weights, those of the second pass. (signal x section)"""
    tables: list[Array] = []
    for example in examples:
        table = example.signals[example.wanted].values
        if first_pass is not None:
            scores = [first_pass.astype(np.float32) @ signals.values for signals in example.signals]
            table = np.vstack([table, gather_feedback(example.shelves, scores)[example.wanted]])
        tables.append(table)
    return tables


def fit_ranking(tables: list[Array], examples: list[Example]) -> Array:
    """Raises the chance, under a softmax, that the section drawn is a right one."""
    spread = np.maximum(np.mean([np.ptp(table, axis=1) for table in tables], axis=0), 0.1)
    signals = np.hstack(tables) / spread[:, None]
    right, shares = np.concatenate([example.right for example in examples]), shares_of(examples)
    sizes = np.array([len(example.right) for example in examples])
    starts = np.cumsum(sizes) - sizes

    def loss(weights: Array) -> tuple[float, Array]:
        scores = weights.astype(np.float32) @ signals
        odds = np.exp(np.maximum(scores - np.maximum.reduceat(scores, starts).repeat(sizes), -50))
        of_all, of_right = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        pull = odds * ((shares / of_all).repeat(sizes) - right * (shares / of_right).repeat(sizes))
        total = shares @ np.log(of_all / of_right) + RIDGE * weights @ weights
        return float(total), signals @ pull.astype(np.float32) + 2 * RIDGE * weights

    least = HUGE_TEXT_WEIGHT * spread * (np.arange(len(spread)) == SIGNALS.index("is not huge"))
    fitted = minimize(loss, least, jac=True, bounds=[(bound, None) for bound in least], tol=1e-5)
    return np.asarray(fitted.x / spread).round(2)


def fit_passes(examples: list[Example], with_model: bool) -> tuple[Array | None, Array]:
    """The weights that lead to feedback, of which there is none without a model, and the last ones."""
    first = fit_ranking(tables_of(examples), examples)
    return (first, fit_ranking(tables_of(examples, first), examples)) if with_model else (None, first)


def fit_evidence(tables: list[Array], weights: Array, examples: list[Example]) -> Array:
    """Tells queries whose first three sections hold a right one from those that are off topic."""
    rows, kept = [], []
    for table, example in zip(tables, examples, strict=True):
        best = example.first_three(weights @ table)
        if example.right[best].any() or not example.right.any():
            rows.append([[*example.signals[example.wanted].evidence[:, section], 1] for section in (best * 3)[:3]])
            kept.append(example)
    x, y, shares = np.array(rows), np.array([example.right.any() for example in kept]), shares_of(kept)
    # In each script both kinds count alike, so that the chance does not depend on how many of each were written.
    scripts = x[:, 0, EVIDENCE.index("the query is in another script")].astype(int)
    kinds = 2 * scripts + y
    shares *= np.bincount(scripts, shares)[scripts] / np.bincount(kinds, shares)[kinds] / 2

    def loss(slopes: Array) -> float:
        return float(
            shares @ np.logaddexp(0, (x @ slopes).max(axis=1) * (1 - 2 * y)) + 2e-4 * slopes[:-1] @ slopes[:-1]
        )

    fitted = minimize(loss, np.zeros(x.shape[2]), bounds=[(0, None)] * (x.shape[2] - 1) + [(None, None)])
    return np.asarray(fitted.x).round(2)


def held_back_top_three(examples: list[Example]) -> float:
    """Each topic is ranked by weights that were fitted without it."""
    topics: dict[str, int] = {}
    folds = [topics.setdefault(str(example.case.right), len(topics)) % FOLDS for example in examples]
    found = np.zeros(len(examples))
    for fold in range(FOLDS):
        first, last = fit_passes([e for e, its in zip(examples, folds, strict=True) if its != fold], with_model=True)
        for at in np.flatnonzero(np.equal(folds, fold)):
            [table] = tables_of([example := examples[at]], first)
            found[at] = example.right[example.first_three(last @ table)].any()
    return float(shares_of(examples) @ found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the benchmark data folder")
    shared = parser.parse_args().shared
    for name, with_model in (("WITH_MODEL", True), ("WITHOUT_MODEL", False)):
        examples = examples_of(shared, with_model)
        answerable = [example for example in examples if example.right.any()]
        first, last = fit_passes(answerable, with_model)
        evidence = fit_evidence(tables_of(examples, first), last, examples)
        passes = (last.tolist(), []) if first is None else (first.tolist(), last.tolist())
        print(name, "=", Weights(tuple(passes[0]), tuple(passes[1]), tuple(evidence.tolist())))
        if with_model:
            print(f"# Right in the top 3, on topics held back: {held_back_top_three(answerable):.3f}")


if __name__ == "__main__":
    main()
