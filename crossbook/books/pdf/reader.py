"""A PDF as a book. docs/pdf.md describes the stages."""

from pathlib import Path

from crossbook.books.ids import assign_ids
from crossbook.books.numbering import comparable
from crossbook.books.pdf import metadata
from crossbook.books.pdf.body import Body, main_style
from crossbook.books.pdf.bookmarks import Bookmark, are_mechanical, bookmarked_headings, read_bookmarks
from crossbook.books.pdf.columns import in_reading_order
from crossbook.books.pdf.contents import Contents, read_contents
from crossbook.books.pdf.document import open_pdf
from crossbook.books.pdf.index import read_index
from crossbook.books.pdf.margins import strip_margins
from crossbook.books.pdf.pages import RUN_OCR, read_pages
from crossbook.books.pdf.paragraphs import Paragraphs
from crossbook.books.pdf.sections import (
    cut_at_headings,
    cut_at_pages,
    extend_over_children,
    index_entries,
    qualify_numbers,
)
from crossbook.books.pdf.slides import find_slides, slide_headings
from crossbook.books.pdf.strays import signposts
from crossbook.books.pdf.types import Heading, Page
from crossbook.books.pdf.typography import complete_outline
from crossbook.books.tree import build_tree
from crossbook.books.types import Book, Imported
from crossbook.errors import InputError, listing
from crossbook.progress import Progress, unwatched


def read_pdf(source: Path | bytes, name: str, progress: Progress = unwatched) -> Imported:
    """`name` is the file's name as the user knows it, for messages."""
    with open_pdf(source, name) as document:
        pages, warnings = read_pages(document, name, progress)
        style = main_style(line for page in pages for line in page.lines)
        printed_labels = strip_margins(pages, style.size)
        for page in pages:
            page.lines = in_reading_order(page.lines)
        slides = find_slides(pages, style)
        body = Body([line for page in pages for line in page.lines], style)
        if not body.lines:
            raise InputError(f"{name} has no text besides its headers and page numbers. If it is a scan: {RUN_OCR}")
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
    dropped = contents.positions | index.positions
    if slides:
        headings, repeated = slide_headings(slides, bookmarks, body)
        dropped |= repeated
    else:
        headings, lost = _outline(bookmarks, contents, body, pages, index.positions)
        if lost:
            warnings.append(f"Bookmarks of {name} that lead nowhere were left out: {listing(lost, most=10)}.")
    book.title = book.title or metadata.printed_title(body, dropped, headings)
    if _is_wrapped_in_title(headings, book.title):
        del headings[0]
    if headings:
        cuts, strays = cut_at_headings(headings, body, pages, dropped, paragraphs, is_deck=bool(slides))
        book.sections = build_tree(cut.heading for cut in cuts)
        numbers = [heading.number for heading in headings if heading.number]
        if len(set(numbers)) < 0.8 * len(numbers):
            qualify_numbers(book.sections, above="")
        extend_over_children(book.sections)
        assign_ids(book)
        book.index = index_entries(index.terms, cuts)
    else:
        book.sections, strays = cut_at_pages(body, dropped, paragraphs), []
    progress(1)
    return Imported(book, warnings, [*strays, *signposts(body, pages, contents.positions)])


def _outline(
    bookmarks: list[Bookmark], contents: Contents, body: Body, pages: list[Page], in_index: set[int]
) -> tuple[list[Heading], list[str]]:
    """The headings, and the titles of broken bookmarks."""
    marked, lost = bookmarked_headings(bookmarks, body, pages)
    marked = [h for h in marked if not (h.start in contents.positions and h.start + 1 in contents.positions)]
    skipped = contents.positions | in_index
    if len(marked) >= 2 and not are_mechanical(marked):
        return complete_outline(marked, body, skipped, has_levels=True), lost
    return complete_outline(contents.headings, body, skipped, has_levels=False), []


def _is_wrapped_in_title(headings: list[Heading], title: str) -> bool:
    """Whether the first heading is the book's title, with all others below it."""
    if len(headings) < 3 or comparable(headings[0].title) != comparable(title):
        return False
    return all(heading.level > headings[0].level for heading in headings[1:])
