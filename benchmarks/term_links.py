"""The precision of term links, on sections that were drawn and labelled after the ranker was fitted.

python -m benchmarks.term_links DATA
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.subjects import BOOKS
from benchmarks.term_examples import Judged, Library, Linked, Query, Verdict, read_labels
from benchmarks.term_fitting import fit_ranker
from crossbook.encoder.loading import load_encoder
from crossbook.encoder.model import DEFAULT_MODEL
from crossbook.terms.links import LEAST_CONFIDENCE
from crossbook.terms.ranker import shipped_ranker

TOP = 5
_RESAMPLES = 2000


@dataclass(frozen=True)
class Run:
    name: str
    linked: Linked
    queries: list[Query]
    least: float = LEAST_CONFIDENCE

    def shown(self) -> list[list[Judged]]:
        """For each section, best first."""
        rankings = map(self.linked.ranked, self.queries)
        return [[judged for judged, link in ranking if link.confidence >= self.least] for ranking in rankings]


def runs(shared: Path) -> Iterator[Run]:
    library, plain = Library(shared, load_encoder(DEFAULT_MODEL)), Library(shared, None)
    with_esa = fit_ranker(library, esa=True)
    strangers = {subject: fit_ranker(library, unseen=BOOKS[subject]) for subject in ("statistics", "calculus")}
    for subject, glossary in (("statistics", True), ("statistics", False), ("calculus", False)):
        queries = [Query(*row) for row in read_labels("test")[subject]]
        shipped = Linked(library, shipped_ranker(with_model=True), glossary)
        yield Run(f"{subject}, {'glossary' if glossary else 'no glossary'}", shipped, queries)
        yield Run("  five links however doubtful", shipped, queries, least=0)
        yield Run("  fitted on the other subjects", Linked(library, strangers[subject], glossary), queries)
        yield Run("  with ESA", Linked(library, with_esa, glossary, esa=True), queries)
        yield Run("  without a model", Linked(plain, shipped_ranker(with_model=False), glossary), queries)


def report(name: str, shown: list[list[Judged]], verdicts: dict[Judged, Verdict]) -> str:
    """A link without a label counts as wrong. Intervals come from resampling sections."""
    found = [[verdicts.get(judged) for judged in links[:TOP]] for links in shown]
    right, first = np.array([(own.count("right"), len(own)) for own in found]).T
    is_full, each = first == TOP, np.ones(len(found))
    samples = np.random.default_rng(0).integers(len(found), size=(_RESAMPLES, len(found)))

    def ratio(part: np.ndarray, whole: np.ndarray) -> str:
        low, high = np.quantile(part[samples].sum(axis=1) / whole[samples].sum(axis=1).clip(1), [0.025, 0.975])
        return f"{part.sum() / max(whole.sum(), 1):.2f} ({low:.2f} to {high:.2f})"

    wrong = "/".join(str(sum(own.count(verdict) for own in found)) for verdict in ("no term", "not explained", None))
    ratios = [ratio(right, first), ratio(first, each), ratio(right * is_full, first * is_full), ratio(is_full, each)]
    return f"{name:31} {right.sum():3}/{first.sum():3}  {'  '.join(ratios)}  {np.mean(first > 0):.2f}  {wrong}"


def main(shared: Path) -> None:
    verdicts = {Judged(*row[:-1]): row[-1] for row in read_labels("test")["links"]}
    print("Of each section's first five links: right/shown, precision, links a section, precision in the sections that")
    print("have five, their share, the share with any link, and the wrong ones as no term/not explained/unlabelled.")
    for run in runs(shared):
        print(report(run.name, run.shown(), verdicts), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
