"""Settles which blocks are headings, with what number and at what level."""

import re
from collections import Counter
from itertools import groupby, pairwise
from string import ascii_uppercase

from crossbook.books.markup.types import Block
from crossbook.books.tree import split_number

_DIVISION = re.compile(r"\((PART|APPENDIX)\\?\*?\)\s*(.*)")
_SENTENCE_OR_PAGE_END = re.compile(r"[.,;:]$|(?:\.{3,}|\t|\s{2,})\s*\d+$")
_FEWEST_CONTENTS_ENTRIES = 3


def settle_headings(blocks: list[Block], *, count: bool) -> list[Block]:
    """`count` numbers the headings, as the book's own tool would."""
    blocks = join_labels(_without_contents(blocks))
    if count:
        _count(blocks)
    blocks = _lift_parts(blocks)
    headings = [block for block in blocks if block.level is not None]
    _take_typed_numbers(headings)
    few = len(headings) <= 1
    if few or (not count and sum(bool(heading.number) for heading in headings) >= len(headings) / 2):
        _promote_numbered_lines(blocks, headings)
    if few and sum(block.level is not None for block in blocks) <= 1:
        _promote_bold_lines(blocks)
    _level_by_numbers([block for block in blocks if block.level is not None])
    return blocks


def join_labels(blocks: list[Block]) -> list[Block]:
    """`Chapter 3` on a line of its own belongs to the title on the next."""
    joined: list[Block] = []
    for block in blocks:
        label = joined[-1] if joined else None
        if label and _is_label_of(label, block):
            joined.pop()
            block.text, block.targets = f"{label.text.rstrip('.:')} {block.text}", label.targets + block.targets
            block.anchor = label.anchor or block.anchor
            block.level = block.level if label.level is None else label.level
        joined.append(block)
    return joined


def _is_label_of(label: Block, title: Block) -> bool:
    if not 0 < len(label.text) <= 20 or split_number(f"{label.text} ?")[1] != "?":
        return False
    named = label.text[:1].isalpha()
    if title.level is None:
        fits = named and label.level is None and label.is_line and title.is_line
        return fits and not split_number(title.text)[0] and not _SENTENCE_OR_PAGE_END.search(title.text)
    return (label.level is not None or (named and label.is_line)) and not (title.number or split_number(title.text)[0])


def _without_contents(blocks: list[Block]) -> list[Block]:
    kept: list[Block] = []
    lost_contents = False
    for is_links, group in groupby(blocks, key=lambda block: block.contents_entries > 0):
        run = list(group)
        if is_links and sum(block.contents_entries for block in run) >= _FEWEST_CONTENTS_ENTRIES:
            lost_contents = True
            continue
        # A heading over nothing but the contents goes too, unless it has sections under it.
        if lost_contents and kept and (level := kept[-1].level) is not None and run[0].level is not None:
            after = min((block.level for block in run if block.level is not None), default=level)
            if after <= level and not kept[-1].number:
                kept.pop()
        kept += run
        lost_contents = False
    return kept


def _count(blocks: list[Block]) -> None:
    levels = sorted({block.level for block in blocks if block.level is not None and not block.unnumbered})
    counters: list[int] = []
    in_appendix = False
    for block in blocks:
        if block.level is not None and block.text.startswith("(APPENDIX)"):
            counters, in_appendix = [], True
        if block.level is None or block.unnumbered or _DIVISION.match(block.text):
            continue
        depth = levels.index(block.level)
        counters = [*counters, *[0] * depth, 0][: depth + 1]
        counters[depth] += 1
        if all(counters):
            chapter = ascii_uppercase[(counters[0] - 1) % 26] if in_appendix else str(counters[0])
            block.number = ".".join([chapter, *map(str, counters[1:])])


def _lift_parts(blocks: list[Block]) -> list[Block]:
    """bookdown's `# (PART) Title` stands above the chapters. Appendices end the last part."""
    in_parts = False
    for block in blocks:
        if block.level is None:
            continue
        if division := _DIVISION.match(block.text):
            block.text = division[2]
            in_parts = bool(block.text)
        elif in_parts:
            block.level += 1
    return [block for block in blocks if block.text or block.level is None]


def _take_typed_numbers(headings: list[Block]) -> None:
    """A lone `12 Angry Men` keeps its number: only one with a neighbour in the count is the section's."""
    typed = [split_number(heading.text) for heading in headings]
    numbers = {number for number, _ in typed}
    for heading, (number, title) in zip(headings, typed, strict=True):
        bare = heading.text.startswith(f"{number} ") and number.isdigit()
        if number and (not bare or numbers & {str(int(number) - 1), str(int(number) + 1), f"{number}.1"}):
            heading.number, heading.text = number, title


def _promote_numbered_lines(blocks: list[Block], marked: list[Block]) -> None:
    """Many authors type `2.3 Variance` into an ordinary paragraph. It is a heading if it continues the count."""
    taken = {heading.number for heading in marked}
    top = max((heading.level or 0 for heading in marked if heading.number.isdigit()), default=None)
    top = max((heading.level or 0 for heading in marked), default=0) + 1 if top is None else top
    typed = [_typed_heading(block) for block in blocks]
    last_place = {number: place for place, (number, _) in enumerate(typed)}
    last: tuple[int, ...] = ()
    found: list[tuple[Block, tuple[int, ...], str]] = []
    for place, (block, (steps, title)) in enumerate(zip(blocks, typed, strict=True)):
        if block.level is not None:
            last = _steps(block.number) or last
            continue
        if not steps or ".".join(map(str, steps)) in taken or not _continues(last, steps):
            continue
        before = typed[place - 1][0] if place else ()
        after = typed[place + 1][0] if place + 1 < len(blocks) else (0,)
        in_list = (after and after[:-1] != steps) or (before and len(before) == len(steps) and before < steps)
        in_contents = after and last_place[steps] > place and typed[last_place[steps]][1] == title
        if not in_list and not in_contents:
            found.append((block, steps, title))
            last = steps
    if len(found) + len(taken - {""}) > 1:
        for block, steps, title in found:
            block.number, block.text, block.level = ".".join(map(str, steps)), title, top + len(steps) - 1


def _typed_heading(block: Block) -> tuple[tuple[int, ...], str]:
    if not block.is_line or block.level is not None or _SENTENCE_OR_PAGE_END.search(block.text):
        return (), ""
    number, title = split_number(block.text)
    wordy = sum(map(str.isalpha, title)) > len(title) / 2 and (block.is_bold or not title[:3].islower())
    return (_steps(number), title) if wordy else ((), "")


def _steps(number: str) -> tuple[int, ...]:
    return tuple(map(int, number.split("."))) if number.replace(".", "").isdecimal() else ()


def _continues(last: tuple[int, ...], steps: tuple[int, ...]) -> bool:
    """Whether `steps` can follow `last`, with at most one heading missed between them."""
    if not last:
        return steps[-1] <= 1
    for depth, step in enumerate(steps):
        previous = last[depth] if depth < len(last) else 0
        if step != previous:
            return 0 < step - previous <= 2 and all(deeper <= 1 for deeper in steps[depth + 1 :])
    return False


def _promote_bold_lines(blocks: list[Block]) -> None:
    """In a file without headings, a line in bold or capitals above a paragraph is one."""

    def stands_out(block: Block) -> bool:
        capitals = block.text.isupper() and sum(map(str.isalpha, block.text)) > max(3, len(block.text) / 2)
        return block.is_line and (block.is_bold or capitals) and not _SENTENCE_OR_PAGE_END.search(block.text)

    lines = [block for block, following in pairwise(blocks) if stands_out(block) and not stands_out(following)]
    repeats = Counter(line.text for line in lines)
    if len(lines) > 1 and len(repeats) > len(lines) / 2:
        level = max((block.level or 0 for block in blocks), default=0) + 1
        for line in lines:
            line.level = level
        _take_typed_numbers(lines)


def _level_by_numbers(headings: list[Block]) -> None:
    """`2.3` lies under `2` and beside `2.2`, whatever style it was given. What lay under it moves with it."""
    level_under: dict[str, int] = {}
    moved_from, shift = 0, 0
    for heading in headings:
        assert heading.level is not None
        parent = heading.number.rpartition(".")[0]
        if parent:
            moved_from, shift = heading.level, level_under.setdefault(parent, heading.level) - heading.level
        elif heading.level <= moved_from:
            shift = 0
        heading.level += shift
        if heading.number and (parent or heading.level < level_under.get(heading.number, heading.level + 1)):
            level_under[heading.number] = heading.level + 1
