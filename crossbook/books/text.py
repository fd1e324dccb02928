"""Plain text."""

import re
from collections.abc import Iterator

from crossbook.books.display import text_html
from crossbook.books.markup.pages import LONGEST_HEADING
from crossbook.books.markup.types import Block
from crossbook.books.numbering import sure_number

_WIDEST_WRAP = 130
_UNDERLINED = re.compile(
    r"(?m)(?:\A|(?<=\n\n))(?:[=*~#-]{3,}\n)?(?P<title>.+)\n(?P<rule>(?P<sign>[=*~^#-])(?P=sign){2,}) *$"
)


def text_blocks(text: str) -> list[Block]:
    lengths = sorted(len(line) for line in text.splitlines() if line.strip())
    width = lengths[len(lengths) * 9 // 10] if lengths else 0
    blocks: list[Block] = []
    rules: list[str] = []  # Each new kind of underline is one level deeper.
    start = 0
    for heading in _UNDERLINED.finditer(text):
        title = heading["title"].strip()
        if abs(len(heading["rule"]) - len(title)) <= max(4, len(title) / 3) and "   " not in title:
            rules += [heading["sign"]] * (heading["sign"] not in rules)
            blocks += map(_block, _paragraphs(text[start : heading.start()], width))
            blocks.append(Block(title, level=rules.index(heading["sign"]) + 1))
            start = heading.end()
    return blocks + list(map(_block, _paragraphs(text[start:], width)))


def _block(paragraph: str) -> Block:
    return Block(paragraph, text_html(paragraph), is_line=len(paragraph) <= LONGEST_HEADING)


def _paragraphs(text: str, width: int) -> Iterator[str]:
    """Lines that an editor has wrapped at `width` are joined. In a text of long lines, each line is a paragraph."""
    for stretch in re.split(r"\n\s*\n", text):
        paragraph: list[str] = []
        for line in filter(None, map(str.strip, stretch.splitlines())):
            if paragraph and (width > _WIDEST_WRAP or _ends_paragraph(paragraph[-1], line, width)):
                yield " ".join(paragraph)
                paragraph = []
            paragraph.append(line)
        if paragraph:
            yield " ".join(paragraph)


def _ends_paragraph(line: str, following: str, width: int) -> bool:
    room_for_next_word = len(line) + len(following.split()[0]) < 0.8 * width
    starts_item = following[:2] in ("- ", "* ", "• ") or (
        bool(sure_number(following)[0]) and (line[-1] in ".!?:" or bool(sure_number(line)[0]))
    )
    return starts_item or (room_for_next_word and not following[0].islower())
