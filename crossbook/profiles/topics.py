"""The map: sections of all languages clustered by meaning, with like clusters next to each other."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, ward
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import squareform

from crossbook.linking.default.arrays import Floats, Positions, raised, scale_columns, tally, unit
from crossbook.profiles.keyness import best_of_row, log_likelihood
from crossbook.profiles.types import Label, Spot, Topic
from crossbook.profiles.wording import SharedStems, Wording

MOST_TOPICS = 28
_SHORTEST_TEXT = 15
"""In tokens. A heading without text of its own is on the map through the sections below it."""
_OWN_BOOK = 0.25
"""How much of what a book's sections share is taken for its style, and left out along with its language."""
_ROUNDS = 15
_SAMPLED = 2500
_LABELS, _TRIED_LABELS = 6, 40
_TITLE_WEIGHT = 2
_PHRASE_WEIGHT = 1.5


def draw_map(books: Mapping[int, Wording]) -> list[Topic]:
    """The largest topic first. The keys of `books` name them in the result."""
    shown = {key: np.flatnonzero(book.outline.own_length >= _SHORTEST_TEXT) for key, book in books.items()}
    spots = [Spot(key, position) for key, positions in shown.items() for position in positions.tolist()]
    if not spots:
        return []
    points = _points(books, shown)
    centres = _cluster(points, int(np.clip(np.sqrt(len(points)) - 1, 1, MOST_TOPICS)))
    sizes = np.bincount((points @ centres.T).argmax(axis=1), minlength=len(centres))
    centres = centres[np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]]
    nearness = points @ centres.T
    members: list[list[Spot]] = [[] for _ in centres]
    topic_of = nearness.argmax(axis=1)
    for point in np.argsort(-nearness.max(axis=1), kind="stable"):
        members[topic_of[point]].append(spots[point])
    languages = sorted({book.language for book in books.values()})
    labels = {
        language: _labels({key: book for key, book in books.items() if book.language == language}, members)
        for language in languages
    }
    return [
        Topic(column, row, {language: found[topic] for language, found in labels.items() if found[topic]}, spots)
        for topic, ((column, row), spots) in enumerate(zip(_lay_out(centres), members, strict=True))
    ]


def _points(books: Mapping[int, Wording], shown: Mapping[int, NDArray[np.intp]]) -> Floats:
    """Unit vectors without what the sections of a language have in common, so that topics span languages."""
    by_language = defaultdict(list)
    for book in books.values():
        by_language[book.language].append(book)
    usual = {
        language: np.average([book.gist for book in shelf], axis=0, weights=[len(book.outline) for book in shelf])
        for language, shelf in by_language.items()
    }
    return np.vstack(
        [
            unit(book.meaning[shown[key]] - _OWN_BOOK * book.gist - (1 - _OWN_BOOK) * usual[book.language])
            for key, book in books.items()
        ]
    )


def _cluster(points: Floats, count: int) -> Floats:
    """The centres of spherical k-means, started from Ward's clusters, which beat random starts. (topic x dimension)"""
    sample = points[np.random.default_rng(0).permutation(len(points))[:_SAMPLED]]
    if count == 1:
        return unit(sample.sum(axis=0, keepdims=True))
    distances = np.sqrt(np.maximum(2 - 2 * sample @ sample.T, 0))
    nearest = fcluster(ward(squareform(distances, checks=False)), count, "maxclust") - 1
    for _ in range(_ROUNDS):
        centres = unit(tally(nearest, np.arange(len(sample)), (count, len(sample))) @ sample)
        nearest = (sample @ centres.T).argmax(axis=1)
    return centres


def _lay_out(centres: Floats) -> list[tuple[float, int]]:
    """A hexagon for each topic, near its place in the two principal components: no label can cover another."""
    width = int(np.ceil(np.sqrt(len(centres)) + 0.5))
    rows = ([(column + row % 2 / 2, row) for column in range(width - row % 2)] for row in range(len(centres)))
    cells = [cell for row in rows for cell in row][: len(centres)]
    if len(centres) < 3:
        return cells
    components = np.linalg.svd(centres - centres.mean(axis=0), full_matrices=False)[0][:, :2]
    places = np.array(cells)
    _, chosen = linear_sum_assignment(components @ (places - places.mean(axis=0)).T, maximize=True)
    return [cells[cell] for cell in chosen]


def _labels(books: Mapping[int, Wording], members: Sequence[Sequence[Spot]]) -> list[list[Label]]:
    """For each topic, the terms that markedly many of its sections in this language use."""
    stems = SharedStems(list(books.values()))
    names = list(stems.numbers)
    first = dict(zip(books, np.cumsum([0, *(len(book.outline) for book in books.values())]).tolist(), strict=False))
    uses = sparse.vstack([_uses(book) @ stems.of(book) for book in books.values()], format="csr")
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for book in books.values():
        for stem, spelling in zip(book.stems, book.spellings, strict=True):
            spellings[stem][spelling] += 1
    # A term that one book alone has is often from an example, and one in the glossary never is.
    weights = np.sqrt(sum((1 + 2 * book.is_concept) @ stems.of(book) for book in books.values()))
    weights *= [_PHRASE_WEIGHT if " " in stem else 1 for stem in names]
    totals = uses.sum(axis=0)

    found: list[list[Label]] = []
    for everywhere in members:
        spots = [spot for spot in everywhere if spot.book in books]
        texts = uses[np.array([first[book] + position for book, position in spots], int)]
        counts = sparse.csr_array(texts.sum(axis=0)[None])
        keyness = log_likelihood(counts, counts.sum(axis=1), totals, float(totals.sum()))
        best = _distinct(best_of_row(scale_columns(keyness, weights), 0, _TRIED_LABELS)[0], names)
        users = (np.flatnonzero(column)[:_LABELS] for column in texts[:, best].toarray().T)
        found.append(
            [
                Label(spellings[names[stem]].most_common(1)[0][0], [spots[at] for at in sections])
                for stem, sections in zip(best, users, strict=True)
            ]
        )
    return found


def _uses(book: Wording) -> sparse.csr_array:
    """(section x term)"""
    uses = raised(book.counts, 0.3) + _TITLE_WEIGHT * raised(book.title_counts, 0)
    return scale_columns(uses, (~book.is_symbol).astype(np.float32))


def _distinct(best: Positions, stems: Sequence[str]) -> list[int]:
    """Labels that repeat no word."""
    chosen: list[int] = []
    used: set[str] = set()
    for stem in best.tolist():
        if used.isdisjoint(words := stems[stem].split()):
            chosen.append(stem)
            used.update(words)
    return chosen[:_LABELS]
