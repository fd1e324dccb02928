"""Settles which blocks are headings, with what number and at what level."""

import re
from collections import Counter
from itertools import groupby
from string import ascii_uppercase

from crossbook.books.markup.typed_headings import SENTENCE_OR_PAGE_END, promote_bold_lines, promote_numbered_lines
from crossbook.books.markup.types import Block
from crossbook.books.numbering import sure_number

_DIVISION = re.compile(r"\((PART|APPENDIX)\\?\*?\)\s*(.*)")
_CONTENTS = re.compile(
    r"(?i)(?:table of )?contents|inhalt(?:sverzeichnis)?|table des matières|sommaire|[íi]ndice(?: general)?"
    r"|(?:tabla de )?contenidos?|sumário|inhoud(?:sopgave)?|spis treści|содержание|оглавление|目录|目次"
)
_FEWEST_CONTENTS_ENTRIES = 3


def settle_headings(blocks: list[Block], *, count: bool) -> list[Block]:
    """`count` numbers the headings, as the book's own tool would."""
    blocks = join_labels(_without_contents(blocks))
    if count:
        _count(blocks)
    blocks = _lift_parts(blocks)
    headings = [block for block in blocks if block.level is not None and not _CONTENTS.fullmatch(block.text)]
    _take_typed_numbers(headings)
    few = len(headings) <= 1
    if few or (not count and sum(bool(heading.number) for heading in headings) >= len(headings) / 2):
        blocks = promote_numbered_lines(blocks)
    if few and sum(block.level is not None for block in blocks) <= 1:
        promote_bold_lines(blocks)
        _take_typed_numbers([block for block in blocks if block.level is not None and not block.number])
    blocks = _without_contents_title(blocks)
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
    if not 0 < len(label.text) <= 20 or sure_number(f"{label.text} ?")[1] != "?":
        return False
    named = label.text[:1].isalpha()
    if title.level is None:
        fits = named and label.level is None and label.is_line and title.is_line
        return fits and not sure_number(title.text)[0] and not SENTENCE_OR_PAGE_END.search(title.text)
    return (label.level is not None or (named and label.is_line)) and not (title.number or sure_number(title.text)[0])


def _without_contents(blocks: list[Block]) -> list[Block]:
    kept: list[Block] = []
    for _, group in groupby(blocks, key=lambda block: block.contents_entries > 0):
        run = list(group)
        if sum(block.contents_entries for block in run) < _FEWEST_CONTENTS_ENTRIES:
            kept += run
    return kept


def _without_contents_title(blocks: list[Block]) -> list[Block]:
    return [
        block
        for block, following in zip(blocks, [*blocks[1:], None], strict=False)
        if not (_CONTENTS.fullmatch(block.text) and (following is None or following.level is not None))
    ]


def _count(blocks: list[Block]) -> None:
    """Parts stand outside the count, and nothing under an unnumbered heading has a number."""
    above: list[tuple[int, str]] = []  # The level and number of each open heading.
    counts: Counter[str] = Counter()
    in_appendix = False
    for block in blocks:
        if block.level is None:
            continue
        above = [(level, number) for level, number in above if level < block.level]
        if block.text.startswith("(APPENDIX)"):
            counts[""], in_appendix = 0, True
        if block.is_part or _DIVISION.match(block.text):
            continue
        parent = above[-1][1] if above else ""
        if not block.unnumbered and (parent or not above):
            counts[parent] += 1
            own = ascii_uppercase[(counts[parent] - 1) % 26] if in_appendix and not above else counts[parent]
            block.number = f"{parent}.{own}".lstrip(".")
        above.append((block.level, block.number))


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
    """A lone `12 Angry Men` or `3.5 million` keeps its number: a section's has a neighbour in the count."""
    typed = [sure_number(heading.text) for heading in headings]
    numbers = {number for number, _ in typed}
    chapters = Counter(number.partition(".")[0] for number in numbers)
    for heading, (number, title) in zip(headings, typed, strict=True):
        bare = heading.text.startswith(f"{number} ") and number.isdigit()
        if bare and not numbers & {str(int(number) - 1), str(int(number) + 1), f"{number}.1"}:
            continue
        is_amount = "." in number and title[:1].islower() and chapters[number.partition(".")[0]] == 1
        if number and not is_amount:
            heading.number, heading.text = number, title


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
