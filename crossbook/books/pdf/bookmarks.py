"""Headings from the file's bookmarks."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from crossbook.books.limits import MAX_DEPTH
from crossbook.books.numbering import split_number
from crossbook.books.pdf.body import SURE, Body, Printing, best
from crossbook.books.pdf.characters import mend_characters
from crossbook.books.pdf.metadata import pdf_string
from crossbook.books.pdf.types import Heading, Page

_FILE_NAME = re.compile(r".*\.(?:pdf|docx?|indd|tiff?|jpe?g|png)|\S*_\S*", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Bookmark:
    title: str
    level: int
    page: int | None
    """None if it leads nowhere in the file."""
    height: float | None
    """Its target's height in the file's own coordinates, which rise from the foot of the page."""


def read_bookmarks(document: pdfium.PdfDocument) -> list[Bookmark]:
    return [Bookmark(_title(mark), mark.level, *_target(document, mark)) for mark in document.get_toc(MAX_DEPTH)]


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
    bookmarks = [bookmark for bookmark in bookmarks if bookmark.title]
    headings: list[Heading] = []
    taken: set[int] = set()
    unplaced: list[Bookmark] = []
    lost: list[str] = []
    for index, bookmark in enumerate(bookmarks):
        following = next((mark.page for mark in bookmarks[index + 1 : index + 20] if mark.page is not None), None)
        heading = _at_target(bookmark, body, pages, taken)
        if heading is None or (not heading.is_printed and _strays(heading.page, headings, following)):
            heading = _up_to(following, bookmark.title, body, headings[-1].end if headings else 0)
        while unplaced and unplaced[-1].level >= bookmark.level:
            lost.append(unplaced.pop().title)
        if heading is None:
            unplaced.append(bookmark)
            continue
        if heading.is_printed:
            body.take_label(heading)
        taken.update(range(heading.start, heading.end))
        # A bookmark that only groups others starts where the first of them does.
        groups = [Heading(heading.start, heading.start, heading.page, "", body.style) for _ in unplaced]
        for placed, mark in zip([*groups, heading], [*unplaced, bookmark], strict=True):
            _name(placed, mark.title)
            placed.level = mark.level
            headings.append(placed)
        unplaced = []
    return sorted(headings, key=lambda heading: (heading.start, heading.page)), lost + [m.title for m in unplaced]


def are_mechanical(headings: list[Heading]) -> bool:
    """Scanners and merging tools leave bookmarks such as `Page 12` or `scan_03.pdf`, which name nothing in the book."""
    wordings = Counter(re.sub(r"[\d\W]", "", heading.title) for heading in headings if not heading.is_printed)
    file_names = sum(bool(_FILE_NAME.fullmatch(heading.title)) for heading in headings if not heading.is_printed)
    return max([file_names, *(count for count in wordings.values() if count > 1)]) > 0.7 * len(headings)


def _at_target(bookmark: Bookmark, body: Body, pages: list[Page], taken: set[int]) -> Heading | None:
    if bookmark.page is None:
        return None
    y = 0.0 if bookmark.height is None else pages[bookmark.page].height - bookmark.height
    printed = best(_printings(bookmark.title, bookmark.page, y, body, taken))
    return printed or _unprinted(bookmark.title, bookmark.page, y, body)


def _strays(page: int, before: list[Heading], following: int | None) -> bool:
    """Whether a target lies outside its neighbours', as one does that TeX could not resolve and sent to page 1."""
    if not before or following is None:
        return bool(before) and page == 0 < before[-1].page
    return before[-1].page <= following and not before[-1].page - 1 <= page <= following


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


def _up_to(following: int | None, title: str, body: Body, start: int) -> Heading | None:
    """A broken bookmark is looked for as a printed heading, up to the page of the next one."""
    end = len(body.lines) if following is None else body.on_page(following).stop
    prominent = (i for i in range(start, min(end, start + 3000)) if body.stands_out(body.lines[i]))
    return best(body.printings(title, prominent), at_least=SURE)


def _name(heading: Heading, title: str) -> None:
    """The bookmark's wording is kept. It may or may not repeat the printed number."""
    number, bare, division = split_number(title)
    if bare and number and (number == heading.number or division or not (heading.number or number.isalpha())):
        heading.number, heading.division, title = heading.number or number, division or heading.division, bare
    # Browsers leave out the spaces at a heading's line breaks, and TeX leaves its commands in.
    if heading.title.replace("\n", "") != title and not ("\\" in title and heading.is_printed):
        heading.title = title
