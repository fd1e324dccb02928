"""The procedure of the thesis's chapter 5: one setting at a time, each on top of the best so far."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, get_args

from crossbook.linking.thesis.config import LowVarianceTerms, Lsa, Neighbour, Pca, Prune, ThesisMethod
from crossbook.vsm.interpretations import Interpretation

NAMES = {"find_phrase": "FindPhrase", "find_all": "FindAll", "find_any": "FindAny"}
LEAST_GAIN = 0.001

_INTERPRETATION_WEIGHTS = (0, 0.25, 0.5, 0.75, 1, 1.45, 1.8, 2.5)
_TITLE_BOOSTS = (0, 0.03, 0.06, 0.1, 0.15, 0.2, 0.3, 0.5, 1, 3, 11)
_NEIGHBOUR_WEIGHTS = (0, 0.15, 0.3, 0.5, 0.7, 1)
_PARENT_WEIGHTS = (0, 0.1, 0.25, 0.5, 0.75, 1, 1.5, 2)
_DISTANCES = (-2, -1, 1, 2)
_DIMENSIONS = (10, 25, 50, 100, 200, 400)
_SHARES_REMOVED = (0, 0.2, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
_REDUCTIONS: dict[str, Callable[..., Lsa | Pca]] = {
    "LSA": partial(Lsa, scale=False),
    "LSA, scaled": Lsa,
    "LSA, centred": partial(Lsa, centre=True, scale=False),
    "LSA, centred and scaled": partial(Lsa, centre=True),
    "PCA": Pca,
}

Curve = dict[float, ThesisMethod]


@dataclass(frozen=True)
class Experiment:
    title: str
    setting: str
    curves: dict[str, Curve]
    logarithmic: bool = False


@dataclass
class Tuning:
    quality: Callable[[ThesisMethod], float]
    experiments: list[Experiment] = field(default_factory=list)
    steps: dict[str, ThesisMethod | None] = field(default_factory=dict)
    """The rows of table 5.2. None where nothing was gained."""

    @property
    def best(self) -> ThesisMethod:
        return next(method for method in reversed(self.steps.values()) if method)

    def run(self) -> ThesisMethod:
        self._interpretations()
        titles = self._varying("title_boost", _TITLE_BOOSTS)
        self._try("Added titles", Experiment("Titles", "title boost", {"": titles}, logarithmic=True))
        shrunk = {share: self._then(Prune(), Prune(terms=LowVarianceTerms(share=share))) for share in _SHARES_REMOVED}
        self.experiments.append(Experiment("Shrinking the glossary", "share of terms removed", {"": shrunk}))
        reduced: dict[str, Curve] = {
            name: {size: self._then(step(dimensions=size)) for size in _DIMENSIONS}
            for name, step in _REDUCTIONS.items()
        }
        self._try("Dimensionality reduction", Experiment("Dimensionality", "dimensions", reduced))
        self._order()
        self._structure()
        return self.best

    def _interpretations(self) -> None:
        nothing = dict.fromkeys(NAMES, 0) | {"title_boost": 0, "transformations": (), "parent_weight": 0}
        alone = {name: ThesisMethod.model_validate(nothing | {name: 1}) for name in get_args(Interpretation)}
        worst_first = sorted(alone, key=lambda name: self.quality(alone[name]))
        self.steps |= {f"{NAMES[name]} alone": alone[name] for name in worst_first}
        for name in worst_first[-2::-1]:
            curve = self._varying(name, _INTERPRETATION_WEIGHTS)
            self._try(f"Added {NAMES[name]}", Experiment(f"Adding {NAMES[name]}", "weight", {"": curve}))

    def _order(self) -> None:
        def curves(distances: Iterable[int]) -> dict[str, Curve]:
            return {
                f"distance {distance}": {
                    weight: self._then(Neighbour(distance=distance, weight=weight)) if weight else self.best
                    for weight in _NEIGHBOUR_WEIGHTS
                }
                for distance in distances
            }

        first = curves(_DISTANCES)
        self.experiments.append(Experiment("Order", "weight of the neighbour", first))
        self._keep_best("Order (predecessor)", first["distance -1"].values())
        others = curves(distance for distance in _DISTANCES if distance != -1)
        self._keep_best("Order (other neighbours)", (method for curve in others.values() for method in curve.values()))

    def _structure(self) -> None:
        orderless = tuple(step for step in self.best.transformations if not isinstance(step, Neighbour))
        steps = None if orderless == self.best.transformations else orderless
        parents: Curve = {
            weight: self._with(parent_weight=weight, parent_transformations=steps) for weight in _PARENT_WEIGHTS
        }
        self._try("Structure (parent)", Experiment("Structure", "weight of the parent", {"": parents}))
        curve = {
            weight: self._with(parent_transformations=(*orderless, Neighbour(weight=weight)) if weight else steps)
            for weight in _NEIGHBOUR_WEIGHTS
        }
        experiment = Experiment("Structure and order", "weight of the parent's predecessor", {"": curve})
        self._try("Structure (parent's predecessor)", experiment)

    def _try(self, row: str, experiment: Experiment) -> None:
        self.experiments.append(experiment)
        self._keep_best(row, (method for curve in experiment.curves.values() for method in curve.values()))

    def _keep_best(self, row: str, candidates: Iterable[ThesisMethod]) -> None:
        winner = max(candidates, key=self.quality)
        self.steps[row] = winner if self.quality(winner) >= self.quality(self.best) + LEAST_GAIN else None

    def _varying(self, setting: str, values: Iterable[float]) -> Curve:
        return {value: self._with(**{setting: value}) for value in values}

    def _then(self, *steps: Prune | Lsa | Pca | Neighbour) -> ThesisMethod:
        return self._with(transformations=(*self.best.transformations, *steps))

    def _with(self, **settings: Any) -> ThesisMethod:
        return ThesisMethod.model_validate(dict(self.best) | settings)
