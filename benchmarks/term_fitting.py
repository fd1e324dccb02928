"""Fits the weights of term links on the training labels and writes them into the package.

python -m benchmarks.term_fitting DATA
"""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import optimize
from scipy.special import expit

from benchmarks.term_examples import Judged, Library, Verdict, read_verdicts
from crossbook import terms
from crossbook.encoder.loading import load_encoder
from crossbook.encoder.model import DEFAULT_MODEL, NO_MODEL
from crossbook.linking.default.ranker import shipped_file
from crossbook.terms.ranker import Regression, TermRanker

SHRINKAGE = 8.0
_OF_TRANSLATION = ("translation.titled", "translation.link_frequency", "translation.defined", "translation.everyday")
_OF_TERM = ("term.is_phrase", "term.generality", "term.technicality", "term.everyday", "translation.in_phrases")


@dataclass(frozen=True)
class Example:
    judged: Judged
    verdict: Verdict
    features: dict[str, float]


def collect_examples(library: Library, verdicts: dict[Judged, Verdict]) -> list[Example]:
    """Each label gives one with the glossary and one without, where the link is a candidate."""
    examples = []
    for judged, verdict in verdicts.items():
        for with_glossary in (False,) if "algebra" in judged.book else (False, True):
            if features := _features(library, judged, with_glossary):
                examples.append(Example(judged, verdict, features))
    return examples


def _features(library: Library, judged: Judged, with_glossary: bool) -> dict[str, float]:
    candidates = library.candidates(judged.book, judged.target, with_glossary, discover=True)
    anchors = library.surveyed(judged.book, with_glossary).survey.anchors
    places = library.surveyed(judged.target, with_glossary).survey.places
    is_anchor = (anchors.section == library.position(judged.book, judged.section)) & (anchors.start == judged.start)
    is_anchor &= anchors.end == judged.start + len(judged.anchor)
    is_place = places.section == library.position(judged.target, judged.target_section)
    found = [
        {name: float(values[part.rows[row]]) for part in candidates.evidence for name, values in part.values.items()}
        for row in np.flatnonzero(is_anchor[candidates.anchor] & is_place[candidates.place])
    ]
    return max(found, key=lambda features: features["in_lexicon"] + features["place.title_share"], default={})


def fit_ranker(examples: Sequence[Example], uses: Callable[[str], bool] = lambda feature: True) -> TermRanker:
    names = list(filter(uses, examples[0].features))
    of_anchor = [name for name in names if name.startswith(("anchor.", "term.")) or name in _OF_TRANSLATION]
    of_anchor += [name for name in names if "." not in name]
    of_link = [name for name in names if name.startswith("place.") or "." not in name or name in _OF_TERM]
    of_terms = [example for example in examples if example.verdict != "no term"]
    return TermRanker(
        is_term=_fit(examples, of_anchor, [example.verdict != "no term" for example in examples]),
        explains=_fit(of_terms, of_link, [example.verdict == "right" for example in of_terms]),
    )


def _fit(examples: Sequence[Example], names: list[str], outcomes: list[bool]) -> Regression:
    values = np.array([[example.features[name] for name in names] for example in examples])
    means, spreads = values.mean(axis=0), np.maximum(values.std(axis=0), 0.05)
    x, y = np.column_stack([(values - means) / spreads, np.ones(len(values))]), np.array(outcomes)
    shrinkage = np.append(np.full(len(names), SHRINKAGE), 0)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = x @ weights
        value = (np.logaddexp(0, odds) - y * odds).sum() + shrinkage @ weights**2 / 2
        return value, (expit(odds) - y) @ x + shrinkage * weights

    *scaled, constant = optimize.minimize(loss, np.zeros(x.shape[1]), jac=True, method="L-BFGS-B").x
    weights = dict(zip(names, (scaled / spreads).round(4).tolist(), strict=True))
    # The labelled books have no index. An entry is the author's word on where a term is explained, as a title is.
    weights["place.indexed"] = weights.get("place.title_is_term", 0) + weights.get("place.title_share", 0)
    used = {name: weight for name, weight in weights.items() if weight}
    return Regression(constant=round(constant - (scaled / spreads) @ means, 4), weights=used)


def main(shared: Path) -> None:
    for model in (DEFAULT_MODEL, NO_MODEL):
        ranker = fit_ranker(collect_examples(Library(shared, load_encoder(model)), read_verdicts("training")))
        file = Path(terms.__file__).parent / "weights" / shipped_file(model != NO_MODEL)
        file.write_text(ranker.model_dump_json(indent=1) + "\n")
        print(f"Wrote {file}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
