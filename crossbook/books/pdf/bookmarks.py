"""Headings from the file's bookmarks."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from crossbook.books.pdf.body import SURE, Body, Printing, best
from crossbook.books.pdf.characters import mend_characters
from crossbook.books.pdf.metadata import pdf_string
from crossbook.books.pdf.numbering import split_number
from crossbook.books.pdf.types import Heading, Page

_MAX_DEPTH = 12


@dataclass(frozen=True, slots=True)
class Bookmark:
    title: str
    level: int
    page: int | None
    """None if it leads nowhere in the file."""
    height: float | None
    """Its target's height in the file's own coordinates, which rise from the foot of the page."""


def read_bookmarks(document: pdfium.PdfDocument) -> list[Bookmark]:
    return [Bookmark(_title(mark), mark.level, *_target(document, mark)) for mark in document.get_toc(_MAX_DEPTH)]


def _title(mark: pdfium.PdfBookmark) -> str:
    return mend_characters(pdf_string(partial(raw.FPDFBookmark_GetTitle, mark)))


def _target(document: pdfium.PdfDocument, mark: pdfium.PdfBookmark) -> tuple[int | None, float | None]:
    target = mark.get_dest()
    page = target.get_index() if target else None
    if page is None or page >= len(document):
        return None, None
    mode, view = target.get_view()
    place = {raw.PDFDEST_VIEW_XYZ: 1, raw.PDFDEST_VIEW_FITH: 0, raw.PDFDEST_VIEW_FITBH: 0, raw.PDFDEST_VIEW_FITR: 3}
    return page, (view[place[mode]] or None) if place.get(mode, len(view)) < len(view) else None


def bookmarked_headings(bookmarks: list[Bookmark], body: Body, pages: list[Page]) -> tuple[list[Heading], list[str]]:
    """The headings in reading order, and the titles of the bookmarks that could not be placed."""
    headings: list[Heading] = []
    taken: set[int] = set()
    lost = []
    for index, bookmark in enumerate(bookmarks):
        if not bookmark.title:
            continue
        if bookmark.page is None:
            heading = _between_neighbours(bookmarks, index, body, headings[-1].end if headings else 0)
        else:
            y = 0.0 if bookmark.height is None else pages[bookmark.page].height - bookmark.height
            heading = best(_printings(bookmark.title, bookmark.page, y, body, taken))
            heading = heading or _unprinted(bookmark.title, bookmark.page, y, body)
        if heading is None:
            lost.append(bookmark.title)
            continue
        if heading.is_printed:
            body.take_label(heading)
        _name(heading, bookmark.title)
        heading.level = bookmark.level
        taken.update(range(heading.start, heading.end))
        headings.append(heading)
    return sorted(headings, key=lambda heading: (heading.start, heading.page)), lost


def _printings(title: str, page: int, y: float, body: Body, taken: set[int]) -> Iterator[Printing]:
    """A target is only near its heading: TeX leaves some at the foot of the page before."""
    near = [position for position in body.on_page(page) if position not in taken]
    sure = False
    for score, heading in body.printings(title, near):
        distance = body.lines[heading.start].baseline - y
        sure = sure or (score >= SURE and distance > -20)
        yield Printing(score - min(abs(distance) / (30 if distance > -20 else 8), 25), heading)
    if not sure:
        for score, heading in body.printings(title, (i for i in body.on_page(page + 1)[:4] if i not in taken)):
            yield Printing(score - 15, heading)


def _unprinted(title: str, page: int, y: float, body: Body) -> Heading:
    on_page = body.on_page(page)
    start = next((position for position in on_page if body.lines[position].baseline >= y), on_page.stop)
    return Heading(start, start, page, title, body.style)


def _between_neighbours(bookmarks: list[Bookmark], index: int, body: Body, start: int) -> Heading | None:
    """A bookmark without a target is looked for as a printed heading, up to the next bookmark that has one."""
    following = next((mark.page for mark in bookmarks[index + 1 : index + 20] if mark.page is not None), None)
    end = len(body.lines) if following is None else body.on_page(following).stop
    prominent = (i for i in range(start, min(end, start + 3000)) if body.stands_out(body.lines[i]))
    return best(body.printings(bookmarks[index].title, prominent), at_least=SURE)


def _name(heading: Heading, title: str) -> None:
    """The bookmark's wording is kept. It may or may not repeat the printed number."""
    number, bare, division = split_number(title)
    if bare and number and (number == heading.number or division or not number.isalpha()):
        heading.number, heading.division, title = heading.number or number, division or heading.division, bare
    # Browsers leave out the spaces at a heading's line breaks, and TeX leaves its commands in.
    if heading.title.replace("\n", "") != title and not ("\\" in title and heading.is_printed):
        heading.title = title
