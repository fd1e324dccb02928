"""Fits the weights of crossbook/search/ranking.py to the tuning queries, with and without the glossary."""

import argparse
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from benchmarks.search_data import Case, off_topic, rare_words, searcher_of, section_ids, tuning_cases
from crossbook.search.feedback import FEEDBACK, with_feedback
from crossbook.search.ranking import Weights, best_sections
from crossbook.search.searcher import Searcher
from crossbook.search.signals import EVIDENCE, SIGNALS, Signals

Array = NDArray[np.floating]
RIDGE = 0.001
"""On signals of unit spread. No weight may be negative either: there are few queries to go by."""
UNLINKED = 5
"""One example in so many has no links, as in a collection of one book."""
LEAST_WEIGHTS = {"is not huge": 0.5, "has nearly every word of a long query": 8.0}
"""The books have few huge sections, but a PDF without headings has many. No labelled query quotes a book, as a
highlighted paragraph does."""
IN_ANOTHER_LANGUAGE = 0.5
"""The weight of a query that only books in other languages answer, beside one that is off the subject."""
FOLDS = 3


@dataclass(frozen=True)
class Example:
    case: Case
    searcher: Searcher
    signals: list[Signals]
    wanted: int
    right: NDArray[np.bool_]

    def completed(self, first_pass: Sequence[float], linked: bool = True) -> Signals:
        links_of = self.searcher.links_of if linked else lambda _: ()
        return with_feedback(self.searcher.shelves, self.signals, first_pass, links_of)[self.wanted]

    def first_three(self, scores: NDArray[np.float32]) -> list[int]:
        return [section for section, _ in islice(best_sections(scores, self.searcher.shelves[self.wanted]), 3)]


@cache
def signals_of(searcher: Searcher, text: str) -> list[Signals]:
    return [ranking.signals for ranking in searcher.rank(searcher.read(text))[1]]


def examples_of(shared: Path, cases: list[Case], with_model: bool) -> list[Example]:
    examples = []
    for case in cases:
        for with_glossary in (True, False) if case.collection == "statistics" else (False,):
            searcher = searcher_of(shared, case.collection, with_glossary, with_model)
            wanted = [shelf.language for shelf in searcher.shelves].index(case.lang)
            places = searcher.shelves[wanted].places
            right = [section_ids(shared, book)[position] in case.right.get(book, []) for book, position in places]
            examples.append(Example(case, searcher, signals_of(searcher, case.query), wanted, np.array(right)))
    return examples


def shares_of(examples: list[Example]) -> Array:
    """A query counts once, however many ways it is asked."""
    asked = Counter(example.case.query for example in examples)
    return np.array([1 / asked[example.case.query] / len(asked) for example in examples])


def fit_ranking(tables: Sequence[Array], examples: list[Example]) -> tuple[float, ...]:
    """Raises the chance, under a softmax, that the section drawn is a right one. Tables are (signal x section)."""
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

    least = spread * [LEAST_WEIGHTS.get(name, 0) for name in (SIGNALS + FEEDBACK)[: len(spread)]]
    fitted = minimize(loss, least, jac=True, bounds=[(bound, None) for bound in least], tol=1e-5)
    return tuple((fitted.x / spread).round(2).tolist())


def fit_passes(examples: list[Example]) -> tuple[tuple[float, ...], tuple[float, ...]]:
    first = fit_ranking([example.signals[example.wanted].values for example in examples], examples)
    tables = [example.completed(first, at % UNLINKED > 0).values for at, example in enumerate(examples)]
    return first, fit_ranking(tables, examples)


def fit_evidence(first: Sequence[float], second: Sequence[float], examples: list[Example]) -> tuple[float, ...]:
    """Tells queries whose first three sections hold a right one from those that the language has no answer to."""
    rows, kept = [], []
    for at, example in enumerate(examples):
        signals = example.completed(first, at % UNLINKED > 0)
        best = example.first_three(signals.scores(second))
        if example.right[best].any() or (best and not example.right.any()):
            rows.append([[*signals.evidence[:, section], 1] for section in (best * 3)[:3]])
            kept.append(example)
    x, y, shares = np.array(rows), np.array([example.right.any() for example in kept]), shares_of(kept)
    shares[~y & np.array([bool(example.case.right) for example in kept])] *= IN_ANOTHER_LANGUAGE
    # In each script both kinds count alike, so that the chance does not depend on how many of each were written.
    scripts = x[:, 0, EVIDENCE.index("the query is in another script")].astype(int)
    kinds = 2 * scripts + y
    shares *= np.bincount(scripts, shares)[scripts] / np.bincount(kinds, shares)[kinds] / 2

    def loss(slopes: Array) -> float:
        odds = (x @ slopes).max(axis=1)
        return float(shares @ np.logaddexp(0, odds * (1 - 2 * y)) + 5e-5 * slopes[:-1] @ slopes[:-1])

    fitted = minimize(loss, np.zeros(x.shape[2]), bounds=[(0, None)] * (x.shape[2] - 1) + [(None, None)])
    return tuple(fitted.x.round(2).tolist())


def held_back(examples: list[Example], groups: Sequence[Hashable]) -> NDArray[np.bool_]:
    """Whether each has a right section in the top 3, by weights that were fitted without its group."""
    numbers: dict[Hashable, int] = {}
    folds = np.array([numbers.setdefault(group, len(numbers)) % FOLDS for group in groups])
    found = np.zeros(len(examples), bool)
    for fold in range(FOLDS):
        first, second = fit_passes([examples[at] for at in np.flatnonzero(folds != fold)])
        for at in np.flatnonzero(folds == fold):
            example = examples[at]
            found[at] = example.right[example.first_three(example.completed(first).scores(second))].any()
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the benchmark data folder")
    shared = parser.parse_args().shared
    for name, with_model in (("WITHOUT_MODEL", False), ("WITH_MODEL", True)):
        everything = examples_of(shared, tuning_cases() + rare_words(shared, "tune") + off_topic("tune"), with_model)
        examples = [example for example in everything if example.right.any()]
        passes = fit_passes(examples)
        print(name, "=", Weights(*passes, fit_evidence(*passes, everything)))
    examples = [example for example in examples if example.case.kind != "rare word"]
    cases, shares = [example.case for example in examples], shares_of(examples)
    print(f"Of {len({case.query for case in cases})} queries, right in the top 3:")
    for name, groups in (("topic", [str(c.right) for c in cases]), ("subject", [c.collection for c in cases])):
        print(f"{shares @ held_back(examples, groups):.3f} with the {name} held back")


if __name__ == "__main__":
    main()
