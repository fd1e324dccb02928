"""Finds headings that an author typed into ordinary paragraphs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from crossbook.books.markup.types import Block
from crossbook.books.numbering import roman_value, sure_number

SENTENCE_OR_PAGE_END = re.compile(r"[.,;:]$|(?:\.{3}|\. \.)\s*\d+$")

Steps = tuple[int, ...]
"""(2, 3) for the number 2.3."""


@dataclass(frozen=True, slots=True)
class _Line:
    block: Block
    steps: Steps
    title: str


@dataclass(frozen=True, slots=True)
class _Count:
    """Lines whose numbers follow one another, from the last back to the first."""

    length: int
    last: _Line | None = None
    before: "_Count | None" = None


def promote_numbered_lines(blocks: list[Block]) -> list[Block]:
    """`2.3 Variance` is a heading if it belongs to the longest count that runs through the text."""
    marked = [(block, block.level) for block in blocks if block.level is not None]
    taken = {block.number for block, _ in marked} - {""}
    found: list[_Line] = []
    start: Steps = ()
    for _, group in groupby(blocks, key=lambda block: block.level is not None and bool(_steps(block.number))):
        stretch = list(group)
        found += _longest_count(start, [line for line in _candidates(stretch) if _number(line) not in taken])
        start = _steps(stretch[-1].number) or start
    if not found or len(found) + len(taken) < 2:
        return blocks
    chapters = [level for block, level in marked if block.number.isdigit()]
    top = min(chapters) if chapters else max((level for _, level in marked), default=0) + 1
    for line in found:
        line.block.number, line.block.text, line.block.level = _number(line), line.title, top + len(line.steps) - 1
    first = next(place for place, block in enumerate(blocks) if block is found[0].block)
    titles = {(_number(line), line.title) for line in found}
    outside_contents = [b for b in blocks[:first] if sure_number(b.text.rstrip("0123456789. ")) not in titles]
    return outside_contents + blocks[first:]


def promote_bold_lines(blocks: list[Block]) -> None:
    """In a file without headings, a line in bold or capitals above a paragraph is one."""

    def stands_out(block: Block) -> bool:
        capitals = block.is_line and block.text.isupper() and _is_words(block.text) and len(block.text) > 3
        return (block.is_bold or capitals) and not SENTENCE_OR_PAGE_END.search(block.text)

    runs = [list(run) for is_apart, run in groupby(blocks[:-1], key=stands_out) if is_apart]
    # Labels such as "Example" and the speakers of a dialogue repeat; headings do not.
    if len(runs) < 2 or len({run[-1].text for run in runs}) <= len(runs) / 2:
        return
    level = max((block.level or 0 for block in blocks), default=0) + 1
    # Two in a row are a chapter and its first section, except at the start, where they may be a title and its author.
    chapters = [run[0] for run in runs if len(run) == 2]
    has_chapters = any(len(run) == 2 for run in runs[1:])
    for run in runs:
        run[-1].level = level + has_chapters
    if has_chapters:
        for chapter in chapters if len(runs[0]) == 2 else [runs[0][-1], *chapters]:
            chapter.level = level


def _candidates(blocks: list[Block]) -> Iterator[_Line]:
    """Numbered lines that lead into text, as the items of a list or of the contents do not."""
    lines = [_numbered(block) for block in blocks]
    for is_numbered, group in groupby(lines, key=lambda line: line is not None):
        run = [line for line in group if line]
        if not is_numbered:
            continue
        start = len(run) - 1
        while start and run[start - 1].steps == run[start].steps[:-1]:
            start -= 1
        if len(run) <= 3 and all(len(line.steps) > 1 for line in run[1:]):
            start = 0  # A section may be empty.
        if start == 0 or run[start - 1].steps > run[start].steps:
            yield from filter(_reads_as_heading, run[start:])


def _numbered(block: Block) -> _Line | None:
    if block.level is not None or not block.is_line:
        return None
    number, title = sure_number(block.text)
    return _Line(block, steps, title) if (steps := _steps(str(roman_value(number) or number))) else None


def _reads_as_heading(line: _Line) -> bool:
    starts_well = line.block.is_bold or len(line.steps) > 1 or not line.title[:3].islower()
    return starts_well and _is_words(line.title) and not SENTENCE_OR_PAGE_END.search(line.title)


def _is_words(text: str) -> bool:
    return sum(map(str.isalpha, text)) > len(text) / 2


def _longest_count(start: Steps, lines: list[_Line]) -> list[_Line]:
    """A count may miss one heading at a time. Without a `start`, it may begin at any number."""
    best = empty = _Count(0)
    ending_at = {start: empty}
    ending_within = {start[:depth]: empty for depth in range(1, len(start) + 1)}
    for line in lines:
        options = [] if start else [empty]
        for depth, step in enumerate(line.steps):
            if all(deeper <= 1 for deeper in line.steps[depth + 1 :]):
                above = line.steps[:depth]
                earlier = [ending_within.get((*above, step - gap)) for gap in (2, 1)]
                options += filter(None, [*earlier, ending_at.get(above) if step <= 2 else None])
        if not options:
            continue
        before = max(options, key=lambda count: count.length)
        count = _Count(before.length + 1, line, before)
        # Of two equal counts the later wins, since contents and overviews come before what they list.
        places = [(ending_within, line.steps[:depth]) for depth in range(1, len(line.steps) + 1)]
        for counts, key in [(ending_at, line.steps), *places]:
            if count.length >= counts.get(key, empty).length:
                counts[key] = count
        best = count if count.length > best.length else best
    chain = []
    while best.last and best.before:
        chain.append(best.last)
        best = best.before
    return chain[::-1]


def _steps(number: str) -> Steps:
    steps = number.split(".")
    return tuple(map(int, steps)) if all(step.isdecimal() and len(step) < 5 for step in steps) else ()


def _number(line: _Line) -> str:
    return ".".join(map(str, line.steps))
