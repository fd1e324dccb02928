"""Plain text, and the sections of a PDF inside a course or zip."""

import re
from collections.abc import Iterator

from crossbook.books.display import text_html
from crossbook.books.markup.pages import LONGEST_HEADING
from crossbook.books.markup.types import Block
from crossbook.books.tree import split_number

_WIDEST_WRAP = 130


def text_blocks(text: str) -> list[Block]:
    return [
        Block(paragraph, text_html(paragraph), is_line=len(paragraph) <= LONGEST_HEADING and "\n" not in paragraph)
        for paragraph in _paragraphs(text)
    ]


def _paragraphs(text: str) -> Iterator[str]:
    """Lines that an editor has wrapped are joined. In a text of long lines, each line is a paragraph."""
    lengths = sorted(len(line) for line in text.splitlines() if line.strip())
    width = lengths[len(lengths) * 9 // 10] if lengths else 0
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
    starts_item = following[:2] in ("- ", "* ", "• ") or (line[-1] in ".!?:" and bool(split_number(following)[0]))
    return starts_item or (room_for_next_word and not following[0].islower())
