"""Running headers, footers and printed page numbers."""

import re
from collections import Counter, defaultdict

from crossbook.books.numbering import roman, roman_value, split_number
from crossbook.books.pdf.characters import WORD
from crossbook.books.pdf.types import Line, Page

_ROWS = 3
_MARGIN = 0.27
"""The share of the page's height, at either end, where a running line may stand: small books come on A4."""
_NEARBY = (-4, -2, -1, 1, 2, 4)
_TOKEN = re.compile(r"\w+(?:[.,]\d+)*")
_NUMBER = re.compile(r"\d+|\b[ivxlc]+\b")

_Count = tuple[bool, int]
"""A way of counting pages: whether in Roman numerals, and the number less the page's index."""


def strip_margins(pages: list[Page], body_size: float) -> list[str]:
    """Removes running lines from the pages. Returns the number printed on each page, or [] if none has one."""
    edges = [_edge_rows(page) for page in pages]
    numbers = [{line: _counts(line) for rows in edge for row in rows for line in row} for edge in edges]
    counts = _page_counts([set().union(*on_page.values()) for on_page in numbers])
    wordings = [{line: (_height(line), _NUMBER.sub("#", line.text)) for line in on_page} for on_page in numbers]

    numbered = {
        line
        for on_page, count in zip(numbers, counts, strict=True)
        for line in _page_number_lines([line for line, possible in on_page.items() if count in possible], body_size)
    }

    def recurs(line: Line) -> bool:
        if line in numbered:
            return True
        others = [wordings[page] for step in _NEARBY if 0 <= (page := line.page + step) < len(pages)]
        repeats = sum(wordings[line.page][line] in other.values() for other in others)
        if line.size <= 1.1 * body_size:
            return repeats > 0
        # In large type, `Chapter 2` and a slide's title recur too.
        return repeats > 0.7 * len(others) and not split_number(line.text).division

    recurring = {line for on_page in numbers for line in on_page if recurs(line)}
    # Body text also starts and ends at fixed heights. A margin is a height at which most lines recur.
    with_recurring = Counter(height for height, _ in {(_height(line), line.page) for line in recurring})
    with_any = Counter(height for page in pages for height in {_height(line) for line in page.lines})
    margins = {height for height, count in with_recurring.items() if count >= 2 and count >= 0.6 * with_any[height]}
    largest: dict[int, float] = defaultdict(float)
    for line in recurring:
        largest[_height(line)] = max(largest[_height(line)], line.size)

    def is_running(line: Line) -> bool:
        alone = line in numbered and not WORD.search(line.text.strip("ivxlcIVXLC"))
        return alone or (_height(line) in margins and line.size <= largest[_height(line)] + 0.5)

    for page, edge in zip(pages, edges, strict=True):
        running = set()
        for rows in edge:
            for row in rows:
                found = [line for line in row if is_running(line)]
                if not found:
                    break
                running.update(found)
        page.running = [line for line in page.lines if line in running]
        page.lines = [line for line in page.lines if line not in running]
    return _labels(counts)


def _page_number_lines(lines: list[Line], body_size: float) -> list[Line]:
    """Of the lines that hold the page's number, those that give it. Chapter 2 may happen to start on page 2."""
    bare = [line for line in lines if len(line.text.strip("-– ")) <= 4 and line.size <= 1.5 * body_size]
    return bare or [line for line in lines if line.size <= 1.1 * body_size]


def _height(line: Line) -> int:
    return round(line.baseline / 2)


def _edge_rows(page: Page) -> list[list[list[Line]]]:
    """The rows at the top and those at the bottom, each from the edge inwards."""
    rows: list[list[Line]] = []
    for line in sorted(page.lines, key=lambda line: line.baseline):
        if rows and line.baseline - rows[-1][0].baseline < 3:
            rows[-1].append(line)
        else:
            rows.append([line])
    return [
        [row for row in rows[:_ROWS] if row[0].baseline < _MARGIN * page.height],
        [row for row in rows[: -_ROWS - 1 : -1] if row[0].baseline > (1 - _MARGIN) * page.height],
    ]


def _counts(line: Line) -> set[_Count]:
    """The counts by which a line could hold its page's number, as in `12 Sampling`, `- xii -` or `Page 12 of 90`."""
    tokens = _TOKEN.findall(line.text)
    candidates = tokens if len(tokens) <= 4 else [tokens[0], tokens[-1], tokens[-2], tokens[-3]]
    found = set()
    for token in candidates:
        if token.isdecimal() and len(token) <= 4:
            found.add((False, int(token) - line.page))
        elif value := roman_value(token):
            found.add((True, value - line.page))
    return found


def _page_counts(possible: list[set[_Count]]) -> list[_Count | None]:
    """For each page, the count that most pages around it share."""
    chosen: list[_Count | None] = []
    for index, counts in enumerate(possible):
        around = possible[max(0, index - 5) : index + 6]
        support, best = max(((sum(count in other for other in around), count) for count in counts), default=(0, None))
        enough = 2 if len(possible) < 4 or (best and best[0]) else 3
        chosen.append(best if support >= enough else None)
    return chosen


def _labels(counts: list[_Count | None]) -> list[str]:
    """A page without a number, such as a chapter's first, counts like the next that has one, or else like the last."""
    if sum(count is not None for count in counts) < len(counts) / 4:
        return []
    labels = [""] * len(counts)
    for order in (reversed(range(len(counts))), range(len(counts))):
        count = None
        for index in order:
            count = counts[index] or count
            if count and not labels[index] and (value := index + count[1]) > 0:
                labels[index] = roman(value) if count[0] else str(value)
    return labels
