"""The precision of term links, on books that the ranker was not fitted on.

python -m benchmarks.term_links DATA
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.term_examples import Judged, Library, Query, Verdict, read_verdicts
from benchmarks.term_fitting import collect_examples, fit_ranker
from crossbook.encoder.loading import load_encoder
from crossbook.encoder.model import DEFAULT_MODEL
from crossbook.terms.links import LEAST_CONFIDENCE, TermLink
from crossbook.terms.ranker import TermRanker, shipped_ranker

TOP = 5
_RESAMPLES = 2000

Ranking = list[tuple[Judged, TermLink]]


@dataclass(frozen=True)
class Run:
    name: str
    library: Library
    queries: list[Query]
    ranker: TermRanker
    with_glossary: bool
    discover: bool = False
    least: float = LEAST_CONFIDENCE

    def rankings(self) -> list[Ranking]:
        """The links that count, for each section."""
        ranked = (self.library.ranked(query, self.ranker, self.with_glossary, self.discover) for query in self.queries)
        return [[(judged, link) for judged, link in links[:TOP] if link.confidence >= self.least] for links in ranked]


def runs(shared: Path) -> Iterator[Run]:
    library, plain = Library(shared, load_encoder(DEFAULT_MODEL)), Library(shared, None)
    ranker = shipped_ranker(with_model=True)
    without_esa = fit_ranker(collect_examples(library, read_verdicts("training")), lambda name: "esa" not in name)
    for name, subject, with_glossary in (
        ("statistics, glossary", "statistics", True),
        ("statistics, no glossary", "statistics", False),
        ("calculus, no glossary", "calculus", False),
    ):
        queries = library.sample(subject)
        yield Run(name, library, queries, ranker, with_glossary)
        yield Run("  five links however doubtful", library, queries, ranker, with_glossary, least=0)
        yield Run("  without ESA", library, queries, without_esa, with_glossary)
        yield Run("  with ESA discovery", library, queries, ranker, with_glossary, discover=True)
        yield Run("  without a model", plain, queries, shipped_ranker(with_model=False), with_glossary)


def report(name: str, rankings: list[Ranking], verdicts: dict[Judged, Verdict]) -> str:
    """A link without a label counts as wrong. The interval comes from resampling sections."""
    found = [[verdicts.get(judged) for judged, _ in ranking] for ranking in rankings]
    right, shown = np.array([(own.count("right"), len(own)) for own in found]).T
    samples = np.random.default_rng(0).integers(len(found), size=(_RESAMPLES, len(found)))
    low, high = np.quantile(right[samples].sum(axis=1) / np.maximum(shown[samples].sum(axis=1), 1), [0.025, 0.975])
    no_term, not_explained, unlabelled = (
        sum(own.count(verdict) for own in found) for verdict in ("no term", "not explained", None)
    )
    return (
        f"{name:30} {right.sum() / max(shown.sum(), 1):.3f} ({low:.2f} to {high:.2f}) {right.sum():5} {shown.sum():5}"
        f" {shown.mean():9.1f} {np.mean(shown > 0):9.2f} {no_term:7} {not_explained:11} {unlabelled:10}"
    )


def main(shared: Path) -> None:
    verdicts = read_verdicts("test")
    print(f"{'':30} {'precision at 5':20} right links a section with link no term unexplained unlabelled")
    for run in runs(shared):
        print(report(run.name, run.rankings(), verdicts), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
