"""Headings recognised by their numbers and fonts, and the levels that these imply."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import median, mode

from crossbook.books.pdf.body import Body
from crossbook.books.pdf.numbering import comparable, roman_value, split_number
from crossbook.books.pdf.types import Heading, Style

_WORD = re.compile(r"[^\W\d_]{2}")
# `Figure 2.1`, `Example 4`, `Satz 3.2 (Bayes)`: one word and a counter.
_COUNTED = re.compile(r"[^\W\d_]+\.? ?(?:[A-Z]\.)?\d+(?:[.-]\d+)*(?:$|[.:]| [(–—-]|(?<=[.-]\d) |(?<=[.-]\d\d) )")
_MAX_TITLE = 160
_COARSE_LINES = 200
"""Sections that are typically longer than this, about five pages, are worth dividing."""


def complete_outline(known: list[Heading], body: Body, skipped: set[int], has_levels: bool) -> list[Heading]:
    """Adds what bookmarks or contents leave out: unlisted chapters and, if they are coarse, the levels below them."""
    taken = skipped | {position for heading in known for position in range(heading.start, heading.end)}
    by_style: dict[Style, list[Heading]] = defaultdict(list)
    for candidate in _candidates(body, taken):
        assert candidate.style
        by_style[candidate.style].append(candidate)
    chapter_styles = _chapter_styles(known, body)
    coarse = _is_coarse(known, body)
    known_styles = {heading.style for heading in known}
    added: list[Heading] = []
    faint: list[Heading] = []
    for style, candidates in by_style.items():
        if style in chapter_styles:
            added += [heading for heading in candidates if heading.page > 0 and _opens_page(heading, body)]
        elif coarse or not has_levels:
            numbered = _numbered_in_order(candidates, body)
            added += numbered
            if coarse and (numbered or style in known_styles or _is_heading_style(candidates, body)):
                rest = [heading for heading in candidates if not heading.number and _leads_text(heading, body)]
                (added if style.size > 1.08 * body.style.size else faint).extend(rest)
    # Bold lines no larger than the text have many other uses, so they count only where little else divides the book.
    if _is_coarse(known + added, body):
        added += faint
    added = _without_title_page(added, known, body)
    if has_levels:
        _fit_levels(added, known)
    headings = sorted(known + added, key=lambda heading: (heading.start, heading.page))
    if not has_levels:
        _rank(headings, body)
    return headings


def _candidates(body: Body, taken: set[int]) -> Iterator[Heading]:
    lines = body.lines
    end = 0
    for start, line in enumerate(lines):
        if start < end or start in taken or (line.style == body.style and not line.bold):
            continue
        if not (body.stands_out(line) or (line.size >= body.style.size and "." in split_number(line.text).number)):
            continue
        end = start + 1
        while body.continues(end) and end not in taken and _wraps(body, end):
            end += 1
        text = "\n".join(line.text for line in lines[start:end])
        number, title, division = split_number(text)
        if number.isalpha() and not division and not text.startswith(f"{number}."):
            number, title = "", text
        if len(text) > _MAX_TITLE or not _WORD.search(title) or title[0].islower() and not number:
            continue
        if (_COUNTED.match(text) and not division) or comparable(title) == "" or not _is_set_apart(body, start):
            continue
        if not number and (division or (line.size <= 1.08 * body.style.size and title.endswith((".", ":", ",")))):
            continue
        heading = Heading(start, end, line.page, title, number, style=line.style, division=division)
        body.take_label(heading)
        end = heading.end
        yield heading


def _wraps(body: Body, position: int) -> bool:
    above, line = body.lines[position - 1], body.lines[position]
    labelled = split_number(above.text)
    if labelled.number and not labelled.title and split_number(line.text).number.isdecimal():
        return False
    return line.style == above.style and "." not in split_number(line.text).number


def _is_set_apart(body: Body, position: int) -> bool:
    above, line = body.lines[position - 1], body.lines[position]
    step = line.baseline - above.baseline
    return above.page != line.page or step <= 0 or step > 1.35 * body.style.size or line.size > 1.08 * body.style.size


def _opens_page(heading: Heading, body: Body) -> bool:
    return heading.start - body.on_page(heading.page).start <= 1


def _chapter_styles(known: list[Heading], body: Body) -> set[Style | None]:
    """The large styles whose headings nearly all open a page."""
    counts = Counter(
        heading.style for heading in known if heading.style and heading.style.size > 1.25 * body.style.size
    )
    opening = Counter(heading.style for heading in known if _opens_page(heading, body))
    return {style for style, count in counts.items() if count >= 2 and opening[style] >= 0.9 * count}


def _is_coarse(headings: list[Heading], body: Body) -> bool:
    """Whether there is one size of heading or none, or else the typical line lies in a long section."""
    if len({heading.style.size for heading in headings if heading.style}) < 2 and len({h.level for h in headings}) < 2:
        return True
    starts = [0, *sorted(heading.start for heading in headings), len(body.lines)]
    return 2 * sum(b - a for a, b in pairwise(starts) if b - a > _COARSE_LINES) > len(body.lines)


def _numbered_in_order(candidates: list[Heading], body: Body) -> list[Heading]:
    """The numbered ones, if their numbers count up as those of sections do."""
    numbered = [heading for heading in candidates if heading.number]
    if numbered and not body.stands_out(body.lines[numbered[0].start]) and len(numbered) < 3:
        return []
    counters = [_counter(heading.number) for heading in numbered]
    steps = sum(b in (a + 1, 1) or a.bit_length() == 0 for a, b in pairwise(counters))
    restarts = counters.count(1)
    if steps < 0.6 * (len(numbered) - 1) or (len(numbered) > 5 and restarts > 0.7 * len(numbered)):
        return []
    large = [heading for heading in numbered if heading.style and heading.style.size > 1.08 * body.style.size]
    # A bold `1.` no larger than the text is as often an item of a list, and those start over.
    is_list = sum(heading.number == "1" for heading in numbered) > 1
    return large or [heading for heading in numbered if "." in heading.number or heading.division or not is_list]


def _counter(number: str) -> int:
    last = number.rpartition(".")[2]
    return int(last) if last.isdecimal() else roman_value(last) or max(ord(last[0]) - ord("A") + 1, 0)


def _leads_text(heading: Heading, body: Body) -> bool:
    """Whether prose follows, perhaps after further headings. Labels follow the title of a figure."""
    for line in body.lines[heading.end : heading.end + 5]:
        if abs(line.size - body.style.size) < 0.3 and not line.bold:
            return True
        if not body.stands_out(line):
            return False
    return False


def _is_heading_style(candidates: list[Heading], body: Body) -> bool:
    leading = [heading for heading in candidates if _leads_text(heading, body)]
    varied = len({heading.title for heading in leading}) > 0.3 * len(leading)
    wordy = sum(len("".join(_WORD.findall(h.title))) > 0.55 * len(h.title) for h in leading) > 0.7 * len(leading)
    return len(leading) >= 0.6 * len(candidates) and varied and wordy


def _without_title_page(added: list[Heading], known: list[Heading], body: Body) -> list[Heading]:
    """The title, the authors and the publisher are set in styles that the rest of the book does not use."""
    front = max(1, min(4, body.lines[-1].page // 10))
    headings = known + added
    uses = Counter(heading.style for heading in headings)
    later = {heading.style for heading in headings if heading.page >= front or heading.number}

    def is_front_matter(heading: Heading) -> bool:
        if heading.page >= front or heading.number:
            return False
        is_cover = body.lines[-1].page > 3 and sum(len(body.lines[i].text) for i in body.on_page(heading.page)) < 300
        return is_cover or (heading.style not in later and uses[heading.style] == 1)

    return [heading for heading in added if not is_front_matter(heading)]


def _fit_levels(added: list[Heading], known: list[Heading]) -> None:
    """Added headings join the level of the bookmarks set like them, or else go below all bookmarks."""
    levels: dict[Style | None, list[float]] = defaultdict(list)
    for heading in known:
        if heading.division != "part":
            levels[heading.style].append(heading.level)
    below = max((heading.level for heading in known), default=0) + 1
    depths = {heading.style: heading.number.count(".") for heading in known if heading.number}
    ranks = sorted({_rank_by_look(heading) for heading in added})
    for heading in added:
        alike = levels.get(heading.style)
        if alike and heading.number.count(".") <= depths.get(heading.style, 0):
            heading.level = mode(alike)
        else:
            heading.level = below + ranks.index(_rank_by_look(heading))


def _rank_by_look(heading: Heading) -> tuple[float, int]:
    return -heading.style.size if heading.style else 0, heading.number.count(".")


def _rank(headings: list[Heading], body: Body) -> None:
    """Parts come first, then larger type. Within a size, fewer dots in the number, then bold, then capitals."""
    sizes = {id(heading): heading.style.size if heading.style else 0 for heading in headings}
    by_depth: dict[int, list[float]] = defaultdict(list)
    depths: dict[tuple[float, bool], list[int]] = defaultdict(list)
    for heading in headings:
        if heading.number and heading.style:
            by_depth[heading.number.count(".")].append(heading.style.size)
            depths[heading.style.size, heading.style.bold].append(heading.number.count("."))
    size_of_depth: dict[int, float] = {}
    for depth in sorted(by_depth):
        size_of_depth[depth] = min(
            [max(by_depth[0]) if depth == 0 else median(by_depth[depth]), *size_of_depth.values()]
        )
    arabic = {sizes[id(heading)] for heading in headings if heading.number.isdecimal() and heading.division != "part"}
    in_capitals: dict[Style | None, list[bool]] = defaultdict(list)
    for heading in headings:
        in_capitals[heading.style].append(heading.title.isupper())
    shouting = {style for style, capitals in in_capitals.items() if sum(capitals) >= max(2, len(capitals) / 8)}

    def key(heading: Heading) -> tuple[bool, float, int, bool, bool]:
        size, bold = sizes[id(heading)], bool(heading.style and heading.style.bold)
        depth = heading.number.count(".")
        roman = not heading.division and set(heading.number) <= set("IVX") and heading.number and size in arabic
        is_part = (heading.division == "part" or roman) and size >= 0.6 * max(arabic, default=0)
        if is_part and (_opens_page(heading, body) or size >= max(arabic, default=0)):
            return False, 0, 0, False, False
        if depth:
            return True, -size_of_depth[depth], depth, False, False
        if heading.number or (size, bold) in depths:
            return True, -size, 0 if heading.number else min(depths[size, bold]), False, False
        return True, -size, len(size_of_depth), not bold, heading.style in shouting and not heading.title.isupper()

    keys = [key(heading) for heading in headings]
    levels = {value: level for level, value in enumerate(sorted(set(keys)))}
    for heading, value in zip(headings, keys, strict=True):
        heading.level = levels[value]
