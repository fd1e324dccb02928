"""The term links from one book into the books of one language, kept up to date one target book at a time."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from crossbook.linking.default.arrays import Floats, Positions
from crossbook.terms.arrays import best_of_each, pick, stack

LEAST_CONFIDENCE = 0.75
TARGETS_PER_ANCHOR = 4
"""Each in another book, so that one is left when some go."""


@dataclass(frozen=True)
class TermLinks:
    """A row for each anchor and target. After `merge`, an anchor's rows stand together, best first."""

    section: Positions
    start: Positions
    end: Positions
    """`text[start:end]` of the section is the anchor."""
    term: Positions
    book: Positions
    """The number by which the caller knows the target book."""
    target: Positions
    translation: NDArray[np.bytes_]
    """The term as the target spells it, in UTF-8."""
    confidence: Floats
    best_dropped: Floats
    """The confidence of the anchor's best target for which there was no room, now or earlier."""

    @classmethod
    def empty(cls) -> "TermLinks":
        none, no_confidence = np.empty(0, np.int32), np.empty(0, np.float32)
        return cls(none, none, none, none, none, none, np.empty(0, np.bytes_), no_confidence, no_confidence)

    @property
    def anchor(self) -> NDArray[np.int64]:
        return self.section.astype(np.int64) << 32 | self.term

    def books_cited_by(self, sections: list[int]) -> set[int]:
        return set(self.book[np.isin(self.section, sections)].tolist())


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
    """Keeps the best few targets of each anchor, so that the size does not grow with the number of target books."""
    links = stack(parts)
    links = pick(links, np.argsort(links.book, kind="stable"))
    anchors, anchor = np.unique(links.anchor, return_inverse=True)
    kept = best_of_each(anchor, links.confidence, TARGETS_PER_ANCHOR)
    dropped = links.confidence.copy()
    dropped[kept] = 0
    best_dropped = np.zeros(len(anchors), np.float32)
    np.maximum.at(best_dropped, anchor, np.maximum(dropped, links.best_dropped))
    return pick(replace(links, best_dropped=best_dropped[anchor]), kept)


def update(links: TermLinks, gone: Collection[int], added: TermLinks) -> TermLinks | None:
    """Without the targets in the books that are `gone`, and with the `added` ones.

    None if a target that was dropped earlier might now be an anchor's best, so that all books must be merged anew.
    """
    is_gone = np.isin(links.book, list(gone))
    # Rows without confidence carry their anchor's `best_dropped` through the merge.
    merged = merge([replace(links, confidence=links.confidence * ~is_gone), added])
    best = best_of_each(merged.anchor, merged.confidence, 1)
    if (merged.confidence[best] < merged.best_dropped[best]).any():
        return None
    return pick(merged, merged.confidence > 0)


def links_of_section(links: TermLinks, section: int, may_show: Callable[[int, int], bool]) -> list[TermLink]:
    """Each anchor's best target among the (book, position) that may be shown, best first. No two anchors overlap."""
    own = pick(links, np.arange(*np.searchsorted(links.section, [section, section + 1])))
    translation = np.strings.decode(own.translation, "utf-8")
    columns = (own.start, own.end, own.term, own.book, own.target, translation, own.confidence)
    found = [TermLink(*row) for row in zip(*(column.tolist() for column in columns), strict=True)]
    chosen: list[TermLink] = []
    for link in sorted(found, key=lambda link: -link.confidence):
        if may_show(link.book, link.target) and not any(_repeats(link, better) for better in chosen):
            chosen.append(link)
    return chosen


def _repeats(link: TermLink, other: TermLink) -> bool:
    overlaps = link.start < other.end and other.start < link.end
    return overlaps or link.translation.casefold() == other.translation.casefold()
