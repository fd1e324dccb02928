"""From a row of headings and blocks to a book."""

import html
import re
from collections.abc import Callable
from itertools import dropwhile

from crossbook.books.markup.headings import settle_headings
from crossbook.books.markup.types import REFERENCE_END, REFERENCE_START, Block, Document
from crossbook.books.tree import Heading, build_tree
from crossbook.books.types import Book, Imported, Section
from crossbook.errors import listing

_REFERENCE = re.compile(f"{REFERENCE_START}(.*?){REFERENCE_END}")
FILE_NAME = re.compile(r"(?i).*\.(?:docx?|odt|x?html?|md|pdf|tex)|untitled(?: document)?|unknown|-")


def to_book(document: Document) -> Imported:
    blocks = settle_headings(document.blocks, count=document.counts_headings)
    _resolve_references(blocks)
    title = "" if FILE_NAME.fullmatch(document.title) else document.title
    title, blocks = _take_title(title, blocks)
    warnings = list(document.warnings)
    if document.missing_files:
        warnings.append(
            f"These files are missing, so their text is not in the book: {listing(document.missing_files, 200)}. "
            "To include them, upload a zip that holds them too."
        )
    if document.missing_images:
        warnings.append(f"These images are missing and will not be shown: {listing(document.missing_images, 10)}.")
    book = Book(
        title=title,
        language=document.language,
        authors=document.authors,
        license=document.license,
        images=document.images,
        sections=_sections(blocks, title) if any(block.text and block.level is None for block in blocks) else [],
    )
    return Imported(book, warnings)


def _take_title(title: str, blocks: list[Block]) -> tuple[str, list[Block]]:
    """A first heading that stands alone above all others is the book's title, not its only chapter."""
    headings = [(block, block.level) for block in blocks if block.level is not None]
    if not headings:
        return title, blocks
    (first, top), others = headings[0], headings[1:]
    if any(level <= top for _, level in others):
        from_first = dropwhile(lambda block: block is not first, blocks)
        texts = [block for block in from_first if block.text]
        title_page = first.text == title and texts[1] is others[0][0] and others[0][1] <= top
        return title, [block for block in blocks if not (title_page and block is first)]
    if others and not first.number and (first.text == title or not (title or first.anchor)):
        return first.text, [block for block in blocks if block is not first]
    return title or first.text, blocks


def _sections(blocks: list[Block], title: str) -> list[Section]:
    starts = [place for place, block in enumerate(blocks) if block.level is not None]
    if not starts:
        return [Section(text=block.text, html=block.html) for block in blocks]
    headings = []
    number_levels: dict[str, int] = {}
    for start, end in zip(starts, [*starts[1:], len(blocks)], strict=True):
        heading = blocks[start]
        assert heading.level is not None
        number_levels[heading.number] = min(heading.level, number_levels.get(heading.number, heading.level))
        section = _section(heading.text, blocks[start + 1 : end])
        section.id, section.url = heading.anchor, heading.url
        headings.append(Heading(heading.level, section, heading.number))
    # Step 2 of a recipe must not take the id of chapter 2.
    headings = [h if h.level == number_levels[h.number] else Heading(h.level, h.section) for h in headings]
    opening = _section(title, blocks[: starts[0]])
    return ([opening] if opening.text not in ("", title) else []) + build_tree(headings)


def _section(title: str, blocks: list[Block]) -> Section:
    text = "\n\n".join(block.text for block in blocks if block.text)
    return Section(title=title, text=text, html="".join(block.html for block in blocks))


def _resolve_references(blocks: list[Block]) -> None:
    """A reference to a section shows its number or title. Figures and tables get numbers only when a book is built."""
    names = {block.anchor: block.number or _REFERENCE.sub("", block.text) for block in blocks if block.anchor}

    def resolve(text: str, escape: Callable[[str], str]) -> str:
        return _REFERENCE.sub(lambda label: escape(names.get(label[1], "…")), text)

    for block in blocks:
        if REFERENCE_START in block.text or REFERENCE_START in block.html:
            block.text, block.html = resolve(block.text, str), resolve(block.html, html.escape)
