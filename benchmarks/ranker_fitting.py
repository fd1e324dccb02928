"""Fits the default method's weights on all labels and writes them into the package.

python -m benchmarks.ranker_fitting DATA
"""

import json
import sys
import zlib
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import optimize
from scipy.special import expit, softmax

from benchmarks.ranking_examples import Example, Shelf, collect_examples
from crossbook.encoder.loading import load_encoder
from crossbook.encoder.model import DEFAULT_MODEL, NO_MODEL
from crossbook.evaluation.types import MATCH
from crossbook.linking import default
from crossbook.linking.default.arrays import Floats
from crossbook.linking.default.candidates import CANDIDATES
from crossbook.linking.default.kinship import KINSHIP
from crossbook.linking.default.ranker import Calibration, Ranker, Scaling, shipped_file

MEMBERS, UNITS = 5, 56
EPOCHS, BATCH, STEP, DECAY, DROPOUT = 12, 32, 0.004, 0.4, 0.1
POINTWISE = 0.3
"""The weight of telling matches from the rest, beside that of ordering a section's candidates."""
SHOWN = 0.85
"""The share of sections with a match that get a link that is not weak from a single network. Their average, which is
what ships, does a little better."""
_KIND_WEIGHTS = {"whole books": 1.0, "one chapter": 0.25, "five sections": 0.25, "unrelated": 0.5}


@dataclass(frozen=True)
class Member:
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    direct: Floats
    constant: Floats

    def units(self, inputs: Floats) -> Floats:
        return np.maximum(inputs @ self.hidden + self.hidden_bias, 0)

    def scores(self, inputs: Floats) -> Floats:
        return self.units(inputs) @ self.output + inputs @ self.direct + self.constant


def fit_ranker(examples: list[Example], with_model: bool, without: Collection[str] = (), units: int = UNITS) -> Ranker:
    """An average of networks. Each leaves out some pairs of books, and its scores on those calibrate the confidence."""
    whole = [example for example in examples if example.kind == "whole books"]
    names = [name for name in whole[0].signals.values if name not in (*without, KINSHIP)]
    samples = [np.concatenate([example.signals.values[name].ravel() for example in whole]) for name in names]
    scaling = Scaling(
        signals=names,
        means=[sample.mean() for sample in samples],
        # Sizes are logarithms already, and that of the book hardly varies among whole books.
        spreads=[
            1.0 if "size" in name else max(sample.std(), 1e-3) for name, sample in zip(names, samples, strict=True)
        ],
    )
    inputs = [scaling.inputs(example.signals.values) for example in examples]
    left_out_by = np.array([zlib.crc32(ascii(sorted((e.source, e.target))).encode()) % MEMBERS for e in examples])
    queries = [len(example.grades) for example in examples]
    all_inputs = np.concatenate([_padded(part, 0) for part in inputs])
    grades = np.concatenate([_padded(example.candidate_grades, -1) for example in examples])
    weights = np.repeat([_weight(example) * (example.kind != "unrelated") for example in examples], queries)
    members = [
        _fit_member(all_inputs, grades, (weights * np.repeat(left_out_by != n, queries)).astype(np.float32), units, n)
        for n in range(MEMBERS)
    ]
    scores = [members[n].scores(part) for n, part in zip(left_out_by, inputs, strict=True)]
    output = [member.output for member in members]
    output += [sum(member.direct for member in members), sum(member.constant for member in members)]
    return Ranker(
        with_model=with_model,
        scaling=scaling,
        hidden=np.hstack([member.hidden for member in members]).tolist(),
        hidden_bias=np.hstack([member.hidden_bias for member in members]).tolist(),
        output=(np.hstack(output) / MEMBERS).tolist(),
        calibration=_calibrate(examples, scores),
    )


def _weight(example: Example) -> float:
    """Statistics has most labels, and each of them twice: with the glossary and without."""
    return _KIND_WEIGHTS[example.kind] * (0.5 if example.subject == "statistics" else 1)


def _padded(rows: Floats, filler: int) -> Floats:
    widths = [(0, CANDIDATES - size if axis == 1 else 0) for axis, size in enumerate(rows.shape)]
    return np.pad(rows, widths, constant_values=filler)


def _fit_member(inputs: Floats, grades: Floats, weights: Floats, units: int, seed: int) -> Member:
    """Adam on a softmax over each section's candidates plus a logistic loss on each. A grade of -1 marks padding."""
    chance, width = np.random.default_rng(seed), inputs.shape[2]
    start = [chance.normal(0, 0.5 / width**0.5, (width, units)), np.zeros(units), chance.normal(0, 0.1, units)]
    parameters = [np.asarray(values, np.float32) for values in (*start, np.zeros(width), [-2])]
    member = Member(*parameters)
    speeds, variances = ([np.zeros_like(values) for values in parameters] for _ in range(2))

    gains = 1.5 ** np.maximum(grades, 0) - 1
    # A section with merely related candidates says less about their order.
    sure = np.minimum(grades.max(axis=1, keepdims=True) / MATCH, 1) ** 2
    wanted_shares = gains / np.maximum(gains.sum(axis=1, keepdims=True), 0.5) * sure
    wanted_chances = np.interp(grades, [0, 1, 2, 3], [0, 0.3, 0.8, 1]).astype(np.float32)
    used = np.flatnonzero(weights)
    batches = [rows for _ in range(EPOCHS) for rows in np.array_split(chance.permutation(used), len(used) // BATCH)]
    for step, rows in enumerate(batches, 1):
        kept = (chance.random((len(rows), 1, width)) > DROPOUT) / np.float32(1 - DROPOUT)
        batch = (inputs[rows] * kept).reshape(-1, width)
        scores = np.where(grades[rows] < 0, -50, member.scores(batch).reshape(len(rows), -1))
        slope = sure[rows] * softmax(scores, axis=1) - wanted_shares[rows]
        slope = ((slope + POINTWISE * (expit(scores) - wanted_chances[rows])) * weights[rows, None]).ravel()
        active = member.units(batch)
        below = slope[:, None] * member.output * (active > 0)
        gradients = (batch.T @ below, below.sum(axis=0), slope @ active, slope @ batch, slope.sum())
        for values, gradient, speed, variance in zip(parameters, gradients, speeds, variances, strict=True):
            speed += 0.1 * (gradient - speed)
            variance += 0.01 * (gradient**2 - variance)
            direction = speed / (1 - 0.9**step) / (np.sqrt(variance / (1 - 0.99**step)) + 1e-5)
            values -= STEP * (1 - step / len(batches)) * (direction + DECAY * values * (values.size > 1))
    return member


def _calibrate(examples: list[Example], scores: list[Floats]) -> Calibration:
    """Mostly on each section's first link, which is the one that decides whether anything is shown."""
    usual_kinships = [
        np.median([example.signals.values[KINSHIP][0, 0] for example in examples if example.kind == kind])
        for kind in ("whole books", "unrelated")
    ]
    unfitted = Calibration(related_from=np.mean(usual_kinships), weights=[], weak_below=0)
    rows, matches, weights, firsts = [], [], [], []
    for example, scored in zip(examples, scores, strict=True):
        best = np.argsort(-scored, axis=1)[:, :5]
        ranked = np.take_along_axis(unfitted.grounds(scored, example.signals.values), best[..., None], axis=1)
        rows.append(ranked.reshape(-1, ranked.shape[-1]))
        matches.append(np.take_along_axis(example.candidate_grades, best, axis=1).ravel() >= MATCH)
        weights.append(np.tile(np.where(np.arange(best.shape[1]) == 0, 1, 0.1), len(best)) * _weight(example))
        if example.kind == "whole books":
            firsts.append(ranked[[max(grades.values(), default=0) >= MATCH for grades in example.grades.values()], 0])
    x, y, weight = np.concatenate(rows).astype(float), np.concatenate(matches), np.concatenate(weights)

    def loss(coefficients: np.ndarray) -> tuple[float, np.ndarray]:
        odds = x @ coefficients
        value = weight @ (np.logaddexp(0, odds) - y * odds) + 0.01 * coefficients @ coefficients
        return value, (weight * (expit(odds) - y)) @ x + 0.02 * coefficients

    fitted = optimize.minimize(loss, np.zeros(x.shape[1]), jac=True, method="L-BFGS-B").x
    weak_below = np.quantile(expit(np.concatenate(firsts) @ fitted), 1 - SHOWN)
    return Calibration(related_from=unfitted.related_from, weights=fitted.tolist(), weak_below=weak_below)


def main(shared: Path) -> None:
    for model in (DEFAULT_MODEL, NO_MODEL):
        encoder = load_encoder(model)
        ranker = fit_ranker(collect_examples(shared, Shelf(shared, encoder)), encoder is not None)
        rounded = json.loads(ranker.model_dump_json(), parse_float=lambda digits: round(float(digits), 4))
        file = Path(default.__file__).parent / "weights" / shipped_file(ranker.with_model)
        file.write_text(json.dumps(rounded, separators=(",", ":")) + "\n")
        print(f"Wrote {file}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
