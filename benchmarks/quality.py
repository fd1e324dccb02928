"""The default method's link quality, each figure from weights that never saw what they are scored on.

python -m benchmarks.quality DATA [--model MODEL]
"""

import argparse
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from benchmarks.ranker_fitting import fit_ranker
from benchmarks.ranking_examples import SUBJECTS, Example, Shelf, collect_examples
from crossbook.encoder.loading import load_encoder
from crossbook.encoder.model import DEFAULT_MODEL
from crossbook.evaluation.measures import score
from crossbook.evaluation.types import Labels, RankedLink
from crossbook.linking.default.linker import rank
from crossbook.linking.default.ranker import Ranker

MEASURES = ("ndcg@10", "hit@1", "precision", "shown", "silent", "calibration error")
_TRANSLATIONS = {"en-lsj": "de-lsj", "es-openstax": "en-openstax"}

Fit = Callable[[list[Example]], Ranker]
Ranked = list[tuple[Example, Ranker]]


def without_the_target_book(examples: list[Example], fit: Fit, folds: int = 6) -> Ranked:
    """Each target book is scored by weights that saw no pair with that book or its translation on either side."""

    def work(book: str) -> str:
        return _TRANSLATIONS.get(book, book)

    scored = [example for example in examples if example.reported]
    # Books of different subjects are left out together, which saves fits and takes little from each.
    places = {
        book: place % folds
        for subject in SUBJECTS
        for place, book in enumerate(sorted({work(e.target) for e in scored if e.subject == subject}))
    }
    rankers = {
        place: fit([e for e in examples if place not in (places.get(work(e.source)), places.get(work(e.target)))])
        for place in set(places.values())
    }
    return [(example, rankers[places[work(example.target)]]) for example in scored if work(example.target) in places]


def without_the_subject(examples: list[Example], fit: Fit) -> Ranked:
    """The unrelated pairs stay in: they have no labels, and serve only the confidence."""
    rankers = {subject: fit([e for e in examples if e.subject != subject]) for subject in SUBJECTS}
    return [(e, rankers[e.subject]) for e in examples if e.reported and e.kind == "whole books"]


def figures(ranked: Iterable[tuple[Example, Ranker]]) -> dict[str, float]:
    grades, rankings = {}, {}
    for number, (example, ranker) in enumerate(ranked):
        for (query, graded), targets, confidences in zip(
            example.grades.items(), *rank(ranker, example.signals), strict=True
        ):
            # One section may be asked about in several cut-down books.
            key = query._replace(section=f"{number} {query.section}")
            grades[key] = graded
            rankings[key] = [
                RankedLink(example.target_ids[target], confidence < ranker.calibration.weak_below, confidence)
                for target, confidence in zip(targets, confidences.tolist(), strict=True)
            ]
    return score(Labels("", grades), rankings)


def by_set(ranked: Ranked) -> dict[str, dict[str, float]]:
    def name(example: Example) -> str:
        if example.kind != "whole books":
            return example.kind
        return example.subject + ", ISI glossary" * example.with_glossary

    names = dict.fromkeys(name(example) for example, _ in sorted(ranked, key=lambda row: row[0].kind != "whole books"))
    return {one: figures(row for row in ranked if name(row[0]) == one) for one in names}


def print_table(title: str, rows: dict[str, dict[str, float]]) -> None:
    print(f"\n| {title} | {' | '.join(MEASURES)} |\n|{'---|' * (len(MEASURES) + 1)}")
    for name, row in rows.items():
        print(f"| {name} | {' | '.join(f'{row[m]:.3f}' if m in row else '' for m in MEASURES)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    arguments = parser.parse_args()
    encoder = load_encoder(arguments.model)
    examples = collect_examples(arguments.shared, Shelf(arguments.shared, encoder))
    fit = partial(fit_ranker, with_model=encoder is not None)
    print_table("Target book left out", by_set(without_the_target_book(examples, fit)))
    print_table("Subject left out", by_set(without_the_subject(examples, fit)))


if __name__ == "__main__":
    main()
