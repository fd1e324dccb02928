"""Fits the weights of term links on the training labels and writes them into the package.

python -m benchmarks.term_fitting DATA
"""

import sys
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy import optimize
from scipy.special import expit

from benchmarks.subjects import BOOKS
from benchmarks.term_examples import Judged, Library, Linked, read_labels
from crossbook import terms
from crossbook.encoder.loading import load_encoder
from crossbook.encoder.model import DEFAULT_MODEL, NO_MODEL
from crossbook.linking.default.ranker import shipped_file
from crossbook.terms.arrays import Features
from crossbook.terms.inventory import tidy
from crossbook.terms.ranker import Regression, TermRanker
from crossbook.terms.survey import Survey

_SHRINKAGE, _LEAST_SPREAD = 6.0, 0.12
_UNFITTED = Regression(constant=0, weights={})

Values = dict[str, float]


@dataclass(frozen=True)
class Example:
    """The outcome is true if, and only if, those of all its regressions are."""

    values: dict[str, Values]
    """By the regression's name."""
    outcome: bool


def fit_ranker(library: Library, *, esa: bool = False, unseen: Collection[str] = ()) -> TermRanker:
    """Each label counts once without the glossary, and in statistics once more with it."""
    labels = read_labels("training")

    def usable(table: str, glossary: bool) -> list[list[Any]]:
        rows = (row for row in labels[table] if row[0] not in unseen)
        return [row for row in rows if not glossary or row[0] in BOOKS["statistics"]]

    def examples(ranker: TermRanker, *tables: str) -> Iterator[Example]:
        for glossary in (False, True):
            reader = _Reader(Linked(library, ranker, glossary, esa))
            for table in tables:
                for row in usable(table, glossary):
                    yield from (found for found in getattr(reader, table)(*row) if all(found.values.values()))

    ranker = TermRanker(**dict.fromkeys(TermRanker.model_fields, _UNFITTED))
    # The features of the later regressions depend on the earlier: on termhood, and for ESA on the best places.
    for tables in (("terms",), ("places",), ("places", "translations", "links")):
        ranker = ranker.model_copy(update=_fit(list(examples(ranker, *tables))))
    # The labelled books have no index. An entry is the author's word on where a term is explained, as a title is.
    weights = ranker.explains.weights
    weights["indexed"] = round(weights["title_is_term"] + weights["title_share"], 4)
    return ranker


class _Reader:
    """Turns a row of each table of labels into examples. Values are empty where the label has no candidate."""

    def __init__(self, linked: Linked) -> None:
        self._linked = linked
        self._numbers = cache(terms_by_spelling)
        self._of_terms = cache(Survey.of_terms)
        self._of_anchors = cache(lambda book: linked.survey(book).of_anchors(linked.termhood(book)))
        self._of_places = cache(lambda book: linked.survey(book).of_places(linked.termhood(book)))
        self._kept = cache(linked.kept)

    def terms(self, book: str, spelling: str, is_term: bool) -> Iterator[Example]:
        """A term stays one in a shorter book."""
        for survey in (self._linked.survey(book), self._linked.library.abridged(book)):
            if (term := self._numbers(survey).get(spelling)) is not None:
                yield Example({"is_term": _first(self._of_terms(survey), [term])}, is_term)

    def places(self, book: str, spelling: str, section: str, explains: bool) -> Iterator[Example]:
        yield Example({"explains": self._place(book, spelling, section)}, explains)

    def translations(self, book: str, spelling: str, target: str, translation: str, same: bool) -> Iterator[Example]:
        yield Example({"same": self._pair(book, spelling, target, translation)}, same)

    def links(self, *row: Any) -> Iterator[Example]:
        link, verdict = Judged(*row[:-1]), row[-1]
        found, position = self._linked.survey(link.book).found, self._linked.library.positions[link.book][link.section]
        is_anchor = (
            (found.start == link.start) & (found.end == link.start + len(link.anchor)) & (found.text == position)
        )
        pair = self._pair(link.book, link.anchor, link.target, link.translation)
        anchor = _first(self._of_anchors(link.book), np.flatnonzero(is_anchor))
        yield Example({"used": anchor}, verdict != "no term")
        if verdict != "no term":
            place = self._place(link.target, link.translation, link.target_section)
            yield Example({"same": pair, "explains": place}, verdict == "right")

    def _term(self, book: str, spelling: str) -> int:
        return self._numbers(self._linked.survey(book)).get(tidy(spelling), -1)

    def _place(self, book: str, spelling: str, section: str) -> Values:
        survey = self._linked.survey(book)
        key = self._term(book, spelling) * survey.size + self._linked.library.positions[book][section]
        return _first(self._of_places(book), np.flatnonzero(survey.keys == key))

    def _pair(self, book: str, spelling: str, target: str, translation: str) -> Values:
        matches = self._linked.matches(book, target)
        is_pair = self._kept(book)[matches.term] == self._term(book, spelling)
        is_pair &= self._kept(target)[matches.translation] == self._term(target, translation)
        return _first(matches.features, np.flatnonzero(is_pair))


def terms_by_spelling(survey: Survey) -> dict[str, int]:
    return dict(zip(map(tidy, survey.found.spellings), survey.term.tolist(), strict=True))


def _first(features: Features, rows: Sequence[int] | np.ndarray) -> Values:
    return {name: float(values[row]) for row in rows[:1] for name, values in features.items()}


def _fit(examples: list[Example]) -> dict[str, Regression]:
    """All the regressions that the examples name, together, by maximum likelihood."""
    names = {part: list(values) for example in examples for part, values in example.values.items()}
    rows = {part: [at for at, example in enumerate(examples) if part in example.values] for part in names}
    raw = {part: np.array([list(examples[at].values[part].values()) for at in rows[part]]) for part in names}
    means = {part: values.mean(axis=0) for part, values in raw.items()}
    spreads = {part: np.maximum(values.std(axis=0), _LEAST_SPREAD) for part, values in raw.items()}
    x = {part: np.insert((raw[part] - means[part]) / spreads[part], 0, 1, axis=1) for part in names}
    y = np.array([example.outcome for example in examples])
    shrinkage = np.concatenate([[0.01, *[_SHRINKAGE] * len(names[part])] for part in names])

    def split(weights: np.ndarray) -> dict[str, np.ndarray]:
        return dict(zip(names, np.split(weights, np.cumsum([x[part].shape[1] for part in names])), strict=False))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        chances, product = {part: expit(x[part] @ own) for part, own in split(weights).items()}, np.ones(len(y))
        for part in names:
            product[rows[part]] *= chances[part]
        product = product.clip(1e-12, 1 - 1e-12)
        slope = (product - y) / (1 - product)
        gradient = np.concatenate([(slope[rows[part]] * (1 - chances[part])) @ x[part] for part in names])
        value = -np.log(np.where(y, product, 1 - product)).sum()
        return value + shrinkage @ weights**2 / 2, gradient + shrinkage * weights

    fitted = {}
    for part, own in split(optimize.minimize(loss, 0 * shrinkage, jac=True, method="L-BFGS-B").x).items():
        weights = own[1:] / spreads[part]
        used = {name: weight for name, weight in zip(names[part], weights.round(4).tolist(), strict=True) if weight}
        fitted[part] = Regression(constant=round(own[0] - weights @ means[part], 4), weights=used)
    return fitted


def main(shared: Path) -> None:
    for model in (DEFAULT_MODEL, NO_MODEL):
        file = Path(terms.__file__).parent / "weights" / shipped_file(model != NO_MODEL)
        file.write_text(fit_ranker(Library(shared, load_encoder(model))).model_dump_json(indent=1) + "\n")
        print(f"Wrote {file}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
