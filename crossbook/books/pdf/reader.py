"""A PDF as a book. docs/pdf.md describes the stages."""

from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from crossbook.books.finishing import listing
from crossbook.books.ids import assign_ids
from crossbook.books.limits import MAX_PAGES
from crossbook.books.pdf import metadata
from crossbook.books.pdf.body import Body, main_style
from crossbook.books.pdf.bookmarks import Bookmark, bookmarked_headings, read_bookmarks
from crossbook.books.pdf.columns import in_reading_order
from crossbook.books.pdf.contents import Contents, read_contents
from crossbook.books.pdf.document import open_pdf
from crossbook.books.pdf.extraction import extract_page
from crossbook.books.pdf.index import read_index
from crossbook.books.pdf.margins import strip_margins
from crossbook.books.pdf.paragraphs import Paragraphs
from crossbook.books.pdf.sections import (
    cut_at_headings,
    cut_at_pages,
    extend_over_children,
    index_entries,
    qualify_numbers,
)
from crossbook.books.pdf.types import Heading, Page
from crossbook.books.pdf.typography import complete_outline
from crossbook.books.tree import build_tree
from crossbook.books.types import Book, Imported
from crossbook.errors import InputError
from crossbook.progress import Progress, unwatched

_OCR = "Run OCR on it, for example with ocrmypdf, and upload it again."
_STAMP_LENGTH = 120
"""In characters. A scanned page may carry this much text as a library's stamp."""


def read_pdf(path: Path, name: str, progress: Progress = unwatched) -> Imported:
    """`name` is the file's name as the user knows it, for messages."""
    with open_pdf(path, name) as document:
        pages, warnings = _read_pages(document, name, progress)
        style = main_style(line for page in pages for line in page.lines)
        printed_labels = strip_margins(pages, style.size)
        body = Body([line for page in pages for line in in_reading_order(page.lines)], style)
        if not body.lines:
            raise InputError(f"{name} has no text besides its headers and page numbers. If it is a scan: {_OCR}")
        bookmarks = read_bookmarks(document)
        declared_labels = metadata.read_labels(document)
        book = Book(
            title=metadata.read_title(document),
            authors=metadata.read_authors(document),
            language=metadata.read_language(document),
            sections=[],
        )
    by_position = [str(number) for number in range(1, len(pages) + 1)]
    labels = printed_labels or declared_labels or by_position
    book.page_labels = declared_labels if declared_labels not in ([], by_position) else printed_labels

    paragraphs = Paragraphs(body)
    index = read_index(body, labels, paragraphs.spelling)
    contents = read_contents(body, labels, skipped=index.positions)
    headings, lost = _outline(bookmarks, contents, body, pages, index.positions)
    if lost:
        warnings.append(f"Bookmarks of {name} that lead nowhere were left out: {listing(lost, most=10)}.")
    dropped = contents.positions | index.positions
    book.title = book.title or metadata.printed_title(body, dropped, headings)
    if headings:
        for heading in headings:
            heading.title = paragraphs.spelling.join(heading.title.split("\n"))
        cuts = cut_at_headings(headings, body, pages, dropped, paragraphs)
        book.sections = build_tree(cut.heading for cut in cuts)
        numbers = [heading.number for heading in headings if heading.number]
        if len(set(numbers)) < 0.8 * len(numbers):
            qualify_numbers(book.sections, above="")
        extend_over_children(book.sections)
        assign_ids(book)
        book.index = index_entries(index.terms, cuts)
    else:
        book.sections = cut_at_pages(body, dropped, paragraphs)
    progress(1)
    return Imported(book, warnings)


def _outline(
    bookmarks: list[Bookmark], contents: Contents, body: Body, pages: list[Page], in_index: set[int]
) -> tuple[list[Heading], list[str]]:
    """The headings, and the titles of broken bookmarks."""
    marked, lost = bookmarked_headings(bookmarks, body, pages)
    marked = [h for h in marked if not (h.start in contents.positions and h.start + 1 in contents.positions)]
    skipped = contents.positions | in_index
    printed = sum(heading.is_printed for heading in marked)
    # Scanners and merging tools leave bookmarks such as `Page 12` or `scan_03.pdf`, which name nothing in the book.
    if len(marked) >= 2 and (printed >= 0.3 * len(marked) or not complete_outline([], body, skipped, False)):
        return complete_outline(marked, body, skipped, has_levels=True), lost
    return complete_outline(contents.headings, body, skipped, has_levels=False), []


def _read_pages(document: pdfium.PdfDocument, name: str, progress: Progress) -> tuple[list[Page], list[str]]:
    count = len(document)
    if count > MAX_PAGES:
        raise InputError(f"{name} has {count:,} pages, and the limit is {MAX_PAGES:,}. Split it into several books.")
    pages, damaged, scanned = [], [], []
    for index in range(count):
        try:
            page = extract_page(document, index)
        except pdfium.PdfiumError:
            page = Page(height=1, lines=[])
            damaged.append(str(index + 1))
        else:
            if sum(len(line.text) for line in page.lines) < _STAMP_LENGTH and _is_picture(document, index):
                scanned.append(str(index + 1))
        pages.append(page)
        progress(0.9 * (index + 1) / count)
    if len(scanned) > 0.9 * count:
        raise InputError(f"{name} has no text layer ({len(scanned)} scanned page{'s' * (len(scanned) > 1)}). {_OCR}")
    if not any(page.lines for page in pages):
        cause = "is damaged" if damaged else "has no text: its pages are empty, or its letters are drawn as shapes"
        raise InputError(f"{name} {cause}. Export it again. If that does not help: {_OCR}")
    warnings = []
    if damaged:
        warnings.append(f"Damaged pages of {name} were left out: {listing(damaged, most=10)}. Export it again.")
    if len(scanned) > max(2, 0.1 * count):
        warnings.append(f"Pages of {name} are pictures without text: {listing(scanned, most=10)}. {_OCR}")
    return pages, warnings


def _is_picture(document: pdfium.PdfDocument, index: int) -> bool:
    """Whether images cover most of the page."""
    page = document[index]
    boxes = [image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE], max_depth=1)]
    covered: float = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    area: float = page.get_width() * page.get_height()
    page.close()
    return covered > 0.5 * area
