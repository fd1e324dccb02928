"""Readable parts for a book that has no headings."""

import re
from collections.abc import Iterator
from itertools import chain

from crossbook.books.types import Section

PART_LENGTH = 3000
"""Characters: about a printed page."""

_TITLE_LENGTH = 60
_STRETCH = re.compile(
    rf"\S.{{0,{PART_LENGTH}}}\Z|\S.{{0,{PART_LENGTH}}}(?:[.!?](?=\s)|[。！？])|\S.{{0,{PART_LENGTH}}}(?=\s)"
    rf"|\S.{{0,{PART_LENGTH}}}",
    re.DOTALL,
)


def split_into_parts(pieces: list[Section]) -> list[Section]:
    """Regroup untitled pieces (paragraphs, pages or one whole text) into parts of about `PART_LENGTH`."""
    groups: list[list[Section]] = []
    length = PART_LENGTH
    for piece in chain.from_iterable(map(_cut, pieces)):
        if length >= PART_LENGTH:
            groups.append([])
            length = 0
        groups[-1].append(piece)
        length += len(piece.text)
    if len(groups) > 1 and length < PART_LENGTH / 4:
        groups[-2:] = [groups[-2] + groups[-1]]
    return [_join(group) for group in groups]


def opening_words(text: str) -> str:
    """A title for a section that has none."""
    line = " ".join(text.strip().partition("\n\n")[0][: 10 * _TITLE_LENGTH].split())
    return line if len(line) <= _TITLE_LENGTH else line[:_TITLE_LENGTH].rsplit(" ", 1)[0].rstrip(",;:.") + "…"


def _cut(piece: Section) -> Iterator[Section]:
    if piece.html and len(piece.text) <= 3 * PART_LENGTH:
        yield piece
        return
    for paragraph in re.split(r"\n\s*\n", piece.text):
        for stretch in _STRETCH.findall(paragraph):
            yield Section(text=stretch.strip(), pages=piece.pages, url=piece.url)


def _join(group: list[Section]) -> Section:
    first, last = group[0], group[-1]
    return Section(
        text="\n\n".join(piece.text for piece in group if piece.text),
        html="".join(piece.html or "" for piece in group) if all(piece.html for piece in group) else None,
        url=first.url,
        pages=(first.pages[0], last.pages[1]) if first.pages and last.pages else None,
    )
