"""What each group of signals is worth: the default method's quality when its ranker is fitted without them.

python -m benchmarks.ablation DATA
"""

import sys
from functools import partial
from pathlib import Path

from benchmarks.quality import figures, without_the_target_book
from benchmarks.ranker_fitting import fit_ranker
from benchmarks.ranking_examples import SUBJECTS, Shelf, collect_examples
from crossbook.encoder.loading import load_encoder
from crossbook.encoder.model import DEFAULT_MODEL

GROUPS = ("absolute", "context", "coverage", "flow", "formulas", "neighbour", "rivals", "role", "size")
"""Each is the first word of its signals' names."""


def main(shared: Path) -> None:
    examples = collect_examples(shared, Shelf(shared, load_encoder(DEFAULT_MODEL)))
    examples = [example for example in examples if example.kind in ("whole books", "unrelated")]
    names = list(examples[0].signals.values)
    variants = {"Nothing": partial(fit_ranker, with_model=True)}
    for group in GROUPS:
        variants[group] = partial(
            fit_ranker, with_model=True, without=[name for name in names if name.startswith(group)]
        )
    variants["The hidden layer"] = partial(fit_ranker, with_model=True, units=0)

    print(f"| Left out | {' | '.join(SUBJECTS)} | all | hit@1 | precision |\n|{'---|' * (len(SUBJECTS) + 4)}")
    for name, fit in variants.items():
        ranked = [row for row in without_the_target_book(examples, fit, folds=3) if row[0].kind == "whole books"]
        row = [figures(row for row in ranked if row[0].subject == subject)["ndcg@10"] for subject in SUBJECTS]
        row += map(figures(ranked).__getitem__, ("ndcg@10", "hit@1", "precision"))
        print(f"| {name} | {' | '.join(f'{value:.3f}' for value in row)} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
