"""Title, authors, language and page labels, as the file declares them."""

import ctypes
import re
from collections.abc import Callable
from functools import partial

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from crossbook.books.pdf.body import Body
from crossbook.books.pdf.characters import WORD
from crossbook.books.pdf.types import Heading

# What programs fill in when the author gives nothing: a file name, a path or a placeholder.
_NO_TITLE = re.compile(
    r"microsoft (?:word|powerpoint) - .*|.*\.[a-z][a-z0-9]{1,3}|\S*[_/\\]\S*|[\W\d]*|about:blank"
    r"|\(?(?:untitled|unbenannt|sans titre|sin título|unspecified|title|document|dokument|layout|print)[\W\d]*",
    re.IGNORECASE,
)
_NO_AUTHOR = re.compile(
    r"\W*(?:anonymous|unknown|unspecified|admin|administrator|user|owner|author)?\W*", re.IGNORECASE
)


def pdf_string(ask: Callable[[object, int], int]) -> str:
    """PDFium gives a string in two calls: for its length, then for its UTF-16. pypdfium2 raises on malformed ones."""
    buffer = (ctypes.c_ushort * (ask(None, 0) // 2))()
    ask(buffer, ctypes.sizeof(buffer))
    return " ".join(bytes(buffer).decode("utf-16-le", "ignore").replace("\0", "").split())


def read_title(document: pdfium.PdfDocument) -> str:
    title = pdf_string(partial(raw.FPDF_GetMetaText, document, b"Title"))
    return "" if _NO_TITLE.fullmatch(title) else title


def read_authors(document: pdfium.PdfDocument) -> str | None:
    authors = pdf_string(partial(raw.FPDF_GetMetaText, document, b"Author"))
    return None if _NO_AUTHOR.fullmatch(authors) else authors


def read_language(document: pdfium.PdfDocument) -> str:
    return pdf_string(partial(raw.FPDFCatalog_GetLanguage, document))


def read_labels(document: pdfium.PdfDocument) -> list[str]:
    labels = [pdf_string(partial(raw.FPDF_GetPageLabel, document, page)) for page in range(len(document))]
    return labels if any(labels) else []


def printed_title(body: Body, dropped: set[int], headings: list[Heading]) -> str:
    """The largest words on the first page with text, unless they head the contents or one of several chapters."""
    first_page = [position for position in body.on_page(body.lines[0].page) if WORD.search(body.lines[position].text)]
    start = max(first_page, key=lambda position: body.lines[position].size, default=None)
    if start is None or start in dropped or body.lines[start].size < 1.15 * body.style.size:
        return ""
    alike = [heading for heading in headings if heading.style == body.lines[start].style]
    if any(heading.start <= start < heading.end and (heading.number or len(alike) > 1) for heading in headings):
        return ""
    end = start + 1
    while end < start + 4 and body.continues(end):
        end += 1
    return " ".join(line.text for line in body.lines[start:end])
