"""Where each thing of the map goes, in the units of its SVG."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from app.library import Place
from app.profiles.topics import Island

CELL_WIDTH, ROW_HEIGHT = 190, 176
MOST_DOTS = 160
_RADIUS = 54
_LARGEST_DOT = 7.5
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_LABEL_LETTERS = 24


@dataclass(frozen=True, slots=True)
class Dot:
    x: float
    y: float
    place: Place


@dataclass(frozen=True, slots=True)
class Cluster:
    island: Island
    x: float
    y: float
    radius: float
    dots: list[Dot]
    lines: list[str]


@dataclass(frozen=True, slots=True)
class Drawing:
    width: float
    height: float
    dot_radius: float
    sections_per_dot: int
    clusters: list[Cluster]


def draw(islands: Sequence[Island]) -> Drawing:
    largest = max(len(island.places) for island in islands)
    per_dot = math.ceil(largest / MOST_DOTS)
    spacing = min(_RADIUS / math.sqrt(math.ceil(largest / per_dot) + 1), _LARGEST_DOT / 0.7)
    left, top = min(island.topic.column for island in islands), min(island.topic.row for island in islands)
    clusters = []
    for island in islands:
        places = sorted(island.places, key=lambda place: place.book.language or "")[::per_dot]
        clusters.append(
            Cluster(
                island,
                x=(island.topic.column - left + 0.5) * CELL_WIDTH,
                y=(island.topic.row - top) * ROW_HEIGHT + _RADIUS + 12,
                radius=round(spacing * (math.sqrt(len(places)) + 1), 1),
                dots=list(_sunflower(places, spacing)),
                lines=[_shortened(label) for label in island.topic.labels],
            )
        )
    width = max(cluster.x for cluster in clusters) + CELL_WIDTH / 2
    height = max(cluster.y for cluster in clusters) + ROW_HEIGHT - _RADIUS
    return Drawing(width, height, round(spacing * 0.7, 1), per_dot, clusters)


def _sunflower(places: Sequence[Place], spacing: float) -> Iterator[Dot]:
    """Evenly packed, and dealt out round the centre, so that each language makes a slice."""
    seeds = sorted((number * _GOLDEN_ANGLE % math.tau, math.sqrt(number + 0.5)) for number in range(len(places)))
    for (angle, distance), place in zip(seeds, places, strict=True):
        reach = spacing * distance
        yield Dot(round(reach * math.sin(angle), 1), round(-reach * math.cos(angle), 1), place)


def _shortened(label: str) -> str:
    return label if len(label) <= _LABEL_LETTERS else label[: _LABEL_LETTERS - 1].rstrip() + "…"
