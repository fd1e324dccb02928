"""Repeats chapter 5 of Dietz (2015) on the statistics set: tables 5.1 and 5.2, and its curves as one image."""

import argparse
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import get_args

import numpy as np
from matplotlib.figure import Figure
from scipy import optimize, special
from tqdm import tqdm

from benchmarks.embedding_baseline import embedding_rankings
from benchmarks.labelled_set import LabelledSet, isi_glossary
from benchmarks.thesis_tuning import NAMES, Experiment, Tuning
from crossbook.evaluation.books import section_ids
from crossbook.evaluation.measures import estimate, score
from crossbook.evaluation.ranking import rank
from crossbook.evaluation.types import MATCH, Labels, Query, RankedLink, Rankings
from crossbook.glossaries.types import Glossary
from crossbook.languages import language_name
from crossbook.linking.thesis.confidence import evidence
from crossbook.linking.thesis.config import Neighbour, ThesisMethod
from crossbook.linking.thesis.linker import ThesisLinker, best_targets, similarity
from crossbook.linking.thesis.shared_terms import shared_terms
from crossbook.linking.thesis.space import Corpus, sparse_engine
from crossbook.vsm.interpretations import Interpretation

ORIGINAL = ThesisMethod(
    find_any=1,
    find_all=1.45,
    find_phrase=1.8,
    title_boost=11,
    transformations=(Neighbour(weight=0.7),),
    parent_weight=1,
    parent_transformations=(),
)


class Bench:
    """Ranks a set by any variant. A pair's concept scores are computed once for all variants."""

    def __init__(self, data: LabelledSet, glossary: Glossary) -> None:
        linker = ThesisLinker(ThesisMethod(), glossary)
        self.data, self.glossary = data, linker.glossary
        languages = glossary.concepts_per_language()
        self.vectors = {id: linker.prepare(book) for id, book in data.books.items() if book.language in languages}
        self.corpus = cache(self._corpus)
        self.rankings = cache(self._rankings)
        self.tried = tqdm(desc="Variants tried", disable=None)

    def quality_on(self, labels: Labels) -> Callable[[ThesisMethod], float]:
        return lambda method: score(labels, self.rankings(method))["ndcg@10"]

    def _corpus(self, *ids: str) -> Corpus:
        return Corpus([self.vectors[id] for id in ids], self.glossary, sparse_engine)

    def _rankings(self, method: ThesisMethod) -> Rankings:
        self.tried.update()
        return self.data.rank_by(lambda a, b: similarity(self.corpus(a, b), method))


def print_appearances(bench: Bench) -> None:
    interpretations = get_args(Interpretation)
    found, per_section = {}, {}
    for code in sorted({book.language for book in bench.vectors.values()}):
        corpus = bench.corpus(*(id for id, book in bench.vectors.items() if book.language == code))
        scores, language = [corpus.scores(name) for name in interpretations], language_name(code, "en")
        found[language] = np.stack([matrix.sum(axis=0) > 0 for matrix in scores])
        per_section[language] = [f"{matrix.nnz / matrix.shape[0]:.1f}" for matrix in scores]
    everywhere = np.stack(list(found.values()))
    _print_table(
        "Table 5.1",
        [f"{len(bench.glossary.concepts)} concepts", *(NAMES[name] for name in interpretations)],
        ["Found in all languages", *everywhere.all(axis=0).sum(axis=1)],
        *([f"Found in {language}", *rows.sum(axis=1)] for language, rows in found.items()),
        ["Not found in any language", *(~everywhere.any(axis=0)).sum(axis=1)],
        *([f"Concepts per section in {language}", *means] for language, means in per_section.items()),
    )


def print_steps(labels: Labels, steps: dict[str, Rankings | None]) -> None:
    rows = []
    for name, rankings in steps.items():
        if rankings is None:
            rows.append([name, "no gain", "", "", ""])
            continue
        figures = estimate(labels, rankings)
        ndcg, others = figures["ndcg@10"], (figures[measure].value for measure in ("thesis ndcg@10", "hit@1"))
        rows.append([name, f"{ndcg.value:.3f}", f"{ndcg.low:.2f} to {ndcg.high:.2f}", *(f"{x:.3f}" for x in others)])
    _print_table("Table 5.2", ["Technique", "NDCG@10", "95% interval", "Thesis's NDCG@10", "hit@1"], *rows)


def cross_validated(bench: Bench) -> Rankings:
    """Each target book is ranked with the settings that the other target books give."""
    labels = bench.data.labels
    rankings: dict[Query, Sequence[RankedLink]] = {}
    for target in sorted({query.target for query in labels.grades}):
        others = Labels(
            labels.name, {query: grades for query, grades in labels.grades.items() if query.target != target}
        )
        method = Tuning(bench.quality_on(others)).run()
        rankings |= {query: links for query, links in bench.rankings(method).items() if query.target == target}
    return rankings


def print_confidence_fit(training: Bench, method: ThesisMethod) -> None:
    """Logistic regression on every stored link. First links, which students see, weigh as much as the rest together."""
    data, features, matches = training.data, [], []
    for source, target in filter(set(training.vectors).issuperset, data.labels.pairs):
        scores = similarity(training.corpus(source, target), method)
        targets, ids = best_targets(scores), section_ids(data.books[target])
        shared = shared_terms(training.vectors[source], training.vectors[target], targets, training.glossary)
        rows = zip(section_ids(data.books[source]), targets, evidence(scores, targets, shared), strict=True)
        for section, ranked, row in rows:
            if (grades := data.labels.grades.get(Query(source, section, target))) is not None:
                features.append(row)
                matches.append([grades.get(ids[position], 0) >= MATCH for position in ranked])
    x, signs = np.array(features), np.where(matches, 1, -1)
    importance = np.append(x.shape[1] - 1, np.ones(x.shape[1] - 1))
    fit = optimize.minimize(lambda w: -(special.log_expit(signs * (x @ w)) * importance).mean(), np.zeros(x.shape[2]))
    print(f"\nConfidence weights: {fit.x.round(2).tolist()}")


def plot(experiments: list[Experiment], quality: Callable[[ThesisMethod], float], baseline: float, file: Path) -> None:
    figure = Figure(figsize=(11, 10), dpi=80, layout="constrained")
    panels = list(figure.subplots(3, 3).flat)
    for panel, experiment in zip(panels, experiments, strict=False):
        for name, curve in experiment.curves.items():
            # PCA lies exactly on one of the LSA curves, and would hide it.
            style = "x:" if name == "PCA" else ".-"
            panel.plot(list(curve), [quality(method) for method in curve.values()], style, label=name)
        line = panel.axhline(baseline, color="grey", linestyle="--")
        panel.set(title=experiment.title, xlabel=experiment.setting, ylabel="NDCG@10")
        if experiment.logarithmic:
            panel.set_xscale("symlog", linthresh=0.1)
            panel.set_xlim(left=0)
        if len(experiment.curves) > 1:
            panel.legend(fontsize="small")
    panels[-1].legend([line], ["Embedding baseline"], loc="center")
    panels[-1].set_axis_off()
    file.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(file)


def _print_table(title: str, header: list[str], *rows: Iterable[object]) -> None:
    print(f"\n{title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the benchmark data folder")
    parser.add_argument("--plot", type=Path, default=Path("docs/images/thesis-curves.png"))
    parser.add_argument("--cross-validate", action="store_true", help="also tune once without each target book")
    arguments = parser.parse_args()
    data, glossary = LabelledSet.read(arguments.shared, "statistics"), isi_glossary(arguments.shared)
    bench = Bench(data, glossary)
    print_appearances(bench)

    tuning = Tuning(bench.quality_on(data.labels))
    tuned, baseline = tuning.run(), embedding_rankings(data)
    steps = {name: bench.rankings(method) if method else None for name, method in tuning.steps.items()}
    if arguments.cross_validate:
        steps["Tuned without the target book"] = cross_validated(bench)
    steps["The thesis's own weights"] = bench.rankings(ORIGINAL)
    print_steps(data.labels, steps | {"Embedding baseline": baseline})
    plot(tuning.experiments, tuning.quality, score(data.labels, baseline)["ndcg@10"], arguments.plot)
    print(f"\nTuned: {tuned.model_dump_json()}")

    training = LabelledSet.read(arguments.shared, "training-statistics", Path(__file__).parent / "labels")
    print_confidence_fit(Bench(training, glossary), tuned)
    shipped = score(data.labels, rank(data.labels, data.books, ThesisLinker(ThesisMethod(), glossary)))
    print("With the defaults:", ", ".join(f"{name} {value:.3f}" for name, value in shipped.items()))


if __name__ == "__main__":
    main()
