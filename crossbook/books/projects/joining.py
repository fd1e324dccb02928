"""Reads the files of an outline and joins them into one document."""

import os
import posixpath
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from crossbook.books.markup.types import Block, Document
from crossbook.books.numbering import sure_number
from crossbook.books.projects.types import Entry, Outline
from crossbook.books.upload import Upload
from crossbook.errors import InputError
from crossbook.progress import Progress

_ENDINGS = ("", ".md", ".ipynb", ".rst", ".Rmd", ".qmd")
_MOST_THREADS = 4


def join_files(outline: Outline, upload: Upload, read: Callable[[str], Document], progress: Progress) -> Document:
    """A file that is missing or cannot be read costs only itself."""
    book = outline.document
    paths = [
        upload.find(entry.reference, outline.beside, _ENDINGS) if entry.reference else None for entry in outline.entries
    ]
    failures: list[InputError] = []
    groups: list[Block] = []  # Titles without text, which are kept only if some text comes under them.
    # Threads, since the work is mostly pandoc's.
    with ThreadPoolExecutor(min(_MOST_THREADS, os.cpu_count() or 1)) as pool:
        pending = {path: pool.submit(read, path) for path in dict.fromkeys(paths) if path}
        files = len(pending)
        for done, (entry, path) in enumerate(zip(outline.entries, paths, strict=True)):
            document = Document()
            if entry.reference and not path:
                book.missing_files.append(entry.reference)
            elif path in pending:
                try:
                    document = pending.pop(path).result()
                except InputError as error:
                    failures.append(error)
            if path and (files == 1 or (done == 0 and posixpath.basename(path).startswith("index."))):
                book.title, book.authors = book.title or document.title, book.authors or document.authors
                book.license = book.license or document.license
                book.counts_headings |= document.counts_headings
            if not outline.continuous:
                groups = [group for group in groups if (group.level or 0) < entry.level]
                has_text = bool(document.blocks) or entry.title == "(APPENDIX)"
                blocks = _as_section(document, entry, book.title)
                document.blocks, groups = (groups + blocks, []) if has_text else ([], groups + blocks)
            book.extend(document)
            progress(done / len(paths))
    if failures and len(failures) == files:
        raise failures[0]
    book.warnings += [f"One file was left out. {failure}" for failure in failures]
    return book


def _as_section(document: Document, entry: Entry, book_title: str) -> list[Block]:
    """The file's blocks under a heading at the entry's level. A file of several chapters keeps them side by side."""
    headings = document.headings()
    top = min((level for _, level in headings), default=1)
    highest = [block for block, level in headings if level == top]
    blocks = document.blocks
    names = {_comparable(entry.title), _comparable(document.title)}
    first = headings[0][0] if headings else None
    if (
        first
        and first is highest[0]
        and len(highest) == 1
        and (_comparable(first.text) in names or _is_title(top, entry, document))
    ):
        heading, blocks = first, [block for block in blocks if block is not first]
        headings = headings[1:]
    elif top == 1 and highest and not entry.title and (document.title in ("", book_title) or first is blocks[0]):
        for block, level in headings:
            block.level = entry.level + level - 1
        return blocks
    else:
        stem = re.sub(r"[_-]+", " ", posixpath.splitext(posixpath.basename(entry.reference))[0])
        heading = Block(entry.title or document.title or stem, unnumbered=stem == "index")
    heading.level, heading.anchor, heading.is_part = entry.level, entry.id or heading.anchor, entry.is_part
    below = min((level for _, level in headings), default=1)
    for block, level in headings:
        block.level = entry.level + 1 + level - below
    return [heading, *blocks]


def _is_title(level: int, entry: Entry, document: Document) -> bool:
    """Whether a file's one highest heading is its title, though the outline or the file itself names it otherwise."""
    return not entry.id and (level == 1 or not document.title)


def _comparable(title: str) -> str:
    return sure_number(title)[1].casefold()
