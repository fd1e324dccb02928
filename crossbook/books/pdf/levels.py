"""The levels of headings, from their numbers and their type."""

from collections import Counter, defaultdict
from statistics import median, mode
from typing import NamedTuple

from crossbook.books.pdf.body import Body
from crossbook.books.pdf.types import Heading, Style


class _Rank(NamedTuple):
    """Sorts from the highest level down."""

    below_parts: bool
    smallness: float
    depth: int
    look: int


def rank_headings(headings: list[Heading], body: Body) -> None:
    """Parts come first, then larger type. Within a size, fewer dots in the number, then the look that comes first."""
    numbered = [heading for heading in headings if heading.number and heading.division != "part"]
    sizes_at: dict[int, list[float]] = defaultdict(list)
    depths_at: dict[tuple[float, bool], list[int]] = defaultdict(list)
    for heading in numbered:
        sizes_at[heading.depth].append(heading.style.size)
        depths_at[heading.style.size, heading.style.bold].append(heading.depth)
    # The number decides: `2.1` goes with `2.2` and below `2`, whatever their sizes.
    size_at: dict[int, float] = {}
    for depth, sizes in sorted(sizes_at.items()):
        size_at[depth] = min([median(sizes) if depth else max(sizes), *size_at.values()])
    chapter_sizes = {heading.style.size for heading in numbered if heading.number.isdecimal()}
    # Numbers that never start over are all chapters', though a long title may be set smaller.
    counted = [heading.number for heading in numbered if heading.number.isdecimal()]
    one_series = len(set(counted)) == len(counted)
    looks = _looks(headings)

    def rank(heading: Heading) -> _Rank:
        size, _, bold = heading.style
        if _is_part(heading, chapter_sizes, body):
            return _Rank(False, 0, 0, 0)
        if heading.number.isdecimal() and one_series:
            return _Rank(True, -max(chapter_sizes), 0, 0)
        if heading.number:
            return _Rank(True, -size_at[heading.depth] if heading.depth else -size, heading.depth, 0)
        if (size, bold) in depths_at:
            return _Rank(True, -size, min(depths_at[size, bold]), 0)
        return _Rank(True, -size, len(size_at) + 1, looks[_look(heading)])

    ranks = [rank(heading) for heading in headings]
    levels = {value: level for level, value in enumerate(sorted(set(ranks)))}
    for heading, value in zip(headings, ranks, strict=True):
        heading.level = levels[value]


def fit_levels(added: list[Heading], known: list[Heading], body: Body) -> None:
    """Added headings join the level of the bookmarks that are set like them, or else go below all bookmarks."""
    levels: dict[Style, list[int]] = defaultdict(list)
    for heading in known:
        if heading.division != "part" and heading.is_printed:
            levels[heading.style].append(heading.level)
    depths = {heading.style: heading.depth for heading in known if heading.number}
    below = max(heading.level for heading in known) + 1
    rank_headings(added, body)
    for heading in added:
        alike = heading.style in levels and heading.depth <= depths.get(heading.style, 0)
        heading.level = mode(levels[heading.style]) if alike else below + heading.level


def _is_part(heading: Heading, chapter_sizes: set[float], body: Body) -> bool:
    size, largest = heading.style.size, max(chapter_sizes, default=0)
    if heading.division == "part":
        return size >= largest or (size >= 0.6 * largest and body.opens_page(heading))
    is_roman = not heading.division and heading.number.strip("IVX") == "" != heading.number
    return is_roman and size == largest and len(body.on_page(heading.page)) < 8


def _look(heading: Heading) -> tuple[Style, bool]:
    return heading.style, heading.title.isupper()


def _looks(headings: list[Heading]) -> dict[tuple[Style, bool], int]:
    """A rank for each font, in capitals or not. A rare one, as of an acronym or a formula, is no level of its own."""
    by_size: dict[float, Counter[tuple[Style, bool]]] = defaultdict(Counter)
    for heading in headings:
        by_size[heading.style.size][_look(heading)] += 1
    ranks = {}
    for counts in by_size.values():
        order = {look: position for position, look in enumerate(counts)}
        commonest = counts.most_common(1)[0][0]
        for look, count in counts.items():
            ranks[look] = order[look if count >= max(2, counts.total() / 10) else commonest]
    return ranks
