"""The term links from one book into the books of one language, kept up to date one target book at a time."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from crossbook.linking.default.arrays import Floats, Positions
from crossbook.terms.arrays import best_of_each, join, pick, stack

LEAST_CONFIDENCE = 0.75
TARGETS_PER_TERM = 4
"""Each in another book, so that one is left when some go."""


@dataclass(frozen=True)
class Anchors:
    """One for each term in each section's own text, by section."""

    section: Positions
    term: Positions
    start: Positions
    end: Positions
    """`text[start:end]` of the section is the anchor."""
    chance: Floats
    """That it is used as a term there."""

    def of_section(self, section: int) -> "Anchors":
        return pick(self, np.arange(*np.searchsorted(self.section, [section, section + 1])))


@dataclass(frozen=True)
class TermLinks:
    """A row for each term and target. After `merge`, they are ordered by term and then best first."""

    term: Positions
    book: Positions
    """The number by which the caller knows the target book."""
    target: Positions
    translation: NDArray[np.bytes_]
    """The term as the target spells it, in UTF-8."""
    confidence: Floats
    """For an anchor that is surely the term."""
    best_dropped: Floats
    """The confidence of the term's best target for which there was no room, now or earlier."""

    @classmethod
    def empty(cls) -> "TermLinks":
        none, no_confidence = np.empty(0, np.int32), np.empty(0, np.float32)
        return cls(none, none, none, np.empty(0, np.bytes_), no_confidence, no_confidence)


@dataclass(frozen=True, slots=True)
class TermLink:
    start: int
    end: int
    term: int
    book: int
    target: int
    translation: str
    confidence: float


def merge(parts: Sequence[TermLinks]) -> TermLinks:
    """Keeps the best few targets of each term, so that the size does not grow with the number of target books."""
    links = stack(parts)
    links = pick(links, np.argsort(links.book, kind="stable"))
    kept = best_of_each(links.term, links.confidence, TARGETS_PER_TERM)
    dropped = links.confidence.copy()
    dropped[kept] = 0
    best_dropped = np.zeros(links.term.max(initial=0) + 1, np.float32)
    np.maximum.at(best_dropped, links.term, np.maximum(dropped, links.best_dropped))
    return pick(replace(links, best_dropped=best_dropped[links.term]), kept)


def update(links: TermLinks, gone: Collection[int], added: TermLinks) -> TermLinks | None:
    """Without the targets in the books that are `gone`, and with the `added` ones.

    None if a target that was dropped earlier might now be a term's best, so that all books must be merged anew.
    """
    is_gone = np.isin(links.book, list(gone))
    # Rows without confidence carry their term's `best_dropped` through the merge.
    merged = merge([replace(links, confidence=links.confidence * ~is_gone), added])
    best = best_of_each(merged.term, merged.confidence, 1)
    if (merged.confidence[best] < merged.best_dropped[best]).any():
        return None
    return pick(merged, merged.confidence > 0)


def candidates_of(anchors: Anchors, links: TermLinks, least: float = LEAST_CONFIDENCE) -> list[TermLink]:
    """Each of the anchors with each target of its term, best first."""
    anchor, row = join(anchors.term, links.term)
    confidence = anchors.chance[anchor] * links.confidence[row]
    order = np.argsort(-confidence, kind="stable")[: np.count_nonzero(confidence >= least)]
    own, to = pick(anchors, anchor[order]), pick(links, row[order])
    translation = np.strings.decode(to.translation, "utf-8")
    columns = (own.start, own.end, own.term, to.book, to.target, translation, confidence[order])
    return [TermLink(*values) for values in zip(*(column.tolist() for column in columns), strict=True)]


def choose(candidates: list[TermLink], may_show: Callable[[int, int], bool]) -> list[TermLink]:
    """Each anchor's best target among the (book, position) that may be shown. No two anchors overlap."""
    chosen: list[TermLink] = []
    for link in candidates:
        if may_show(link.book, link.target) and not any(_repeats(link, better) for better in chosen):
            chosen.append(link)
    return chosen


def _repeats(link: TermLink, other: TermLink) -> bool:
    overlaps = link.start < other.end and other.start < link.end
    return overlaps or link.translation.casefold() == other.translation.casefold()
