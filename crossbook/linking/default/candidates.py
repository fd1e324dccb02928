"""The first pass: the likeliest targets of each section, and what the two trees say about them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import numpy as np

from crossbook.linking.default.arrays import Floats, Positions, best_columns
from crossbook.linking.default.outline import Outline

CANDIDATES = 36
_HUB_SOURCES = 10


@dataclass(frozen=True, slots=True)
class Signals:
    """For one direction. A signal is (source x candidate), or has length one on an axis that it does not vary on."""

    targets: Positions
    """Likeliest first. (source x candidate)"""
    values: dict[str, Floats] = field(default_factory=dict)

    def pick(self, name: str, matrix: Floats) -> None:
        """From a (source x target) matrix."""
        self.values[name] = np.take_along_axis(matrix, self.targets, axis=1)


def choose_candidates(
    content: Floats, source: Outline, target: Outline, wanted: Mapping[int, Collection[int]]
) -> Signals:
    """Chooses the candidates, and reads how alike their surroundings are."""
    # A hub is a target that many sources are drawn to, such as a summary.
    hub = np.sort(content, axis=0)[-_HUB_SOURCES:].mean(axis=0)
    promise = content + 0.2 * content[:, target.parent] + (0.1 * target.size - 0.2 * hub)
    promise -= 0.3 * np.abs(source.size[:, None] - target.size)
    targets = best_columns(promise, CANDIDATES)
    del promise
    # Wanted sections take the places of the least likely others.
    for section, others in wanted.items():
        missing = np.setdiff1d(list(others), targets[section])
        places = np.flatnonzero(~np.isin(targets[section], list(others)))[::-1][: len(missing)]
        targets[section, places] = missing[: len(places)]

    def around(sources: Positions, others: Positions) -> Floats:
        return content[sources[:, None], others[targets]]

    here = around(source.positions, target.positions)
    odds = np.exp(2 * np.minimum(content, 30))
    signals = Signals(
        targets,
        {
            "content": here,
            "context of both parents": around(source.parent, target.parent),
            "context of source's parent": around(source.parent, target.positions),
            "context of target's parent": around(source.positions, target.parent),
            "context of chapters": around(source.chapter, target.chapter),
            "context of source's chapter": around(source.chapter, target.positions),
            "context of target's chapter": around(source.positions, target.chapter),
            "neighbour before source": around(source.previous, target.positions),
            "neighbour after source": around(source.next, target.positions),
            "neighbour before target": around(source.positions, target.previous),
            "neighbour after target": around(source.positions, target.next),
            "rivals for target": hub[targets],
            "rivals, lead among sources": here - np.log(odds.sum(axis=0))[targets] / 2,
            "rivals, lead among targets": here - np.log(odds.sum(axis=1, keepdims=True)) / 2,
            "size mismatch": np.abs(source.size[:, None] - target.size[targets]),
        },
    )
    del odds
    signals.pick("context below source", source.best_below(content))
    signals.pick("context below target", target.best_below(content.T).T)
    signals.pick("rivals, lead among source's siblings", content - source.best_of_siblings(content))
    signals.pick("rivals, lead among target's siblings", content - target.best_of_siblings(content.T).T)
    return signals
