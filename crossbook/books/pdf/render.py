"""A PDF's pages as pictures, for the web reader."""

import io
from pathlib import Path

import pypdfium2 as pdfium

from crossbook.books.pdf.document import open_pdf
from crossbook.errors import InputError

MEDIA_TYPE = "image/webp"
MAX_SIDE = 4000
"""In pixels, whatever the page's shape and the width asked for."""


def page_sizes(pdf: Path | bytes) -> list[tuple[float, float]]:
    """Width and height of each page as it is shown, in points. A damaged page counts as A4."""
    with open_pdf(pdf, "The PDF") as document:
        return [_size(document, index) for index in range(len(document))]


def render_page(pdf: Path | bytes, number: int, width: int) -> bytes:
    """Page `number`, from 1, as a WebP picture `width` pixels wide, or as wide as `MAX_SIDE` allows."""
    with open_pdf(pdf, "The PDF") as document:
        if not 1 <= number <= len(document):
            raise InputError(f"The PDF has no page {number}. Its pages run from 1 to {len(document)}.")
        try:
            page = document[number - 1]
        except pdfium.PdfiumError as error:
            raise InputError(f"Page {number} of the PDF is damaged. Export the file again.") from error
        # The renderer rounds sizes up, so half a pixel less lands on the size itself.
        scale = min((max(width, 1) - 0.5) / page.get_width(), (MAX_SIDE - 0.5) / max(page.get_size()))
        picture = page.render(scale=scale, may_draw_forms=False).to_pil().convert("RGB")
    encoded = io.BytesIO()
    picture.save(encoded, "WEBP", lossless=True, method=1, quality=0)
    return encoded.getvalue()


def _size(document: pdfium.PdfDocument, index: int) -> tuple[float, float]:
    try:
        width, height = document.get_page_size(index)
    except pdfium.PdfiumError:
        return 595.0, 842.0
    return width, height
