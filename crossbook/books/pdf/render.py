"""A PDF's pages as pictures, for the web reader."""

from pathlib import Path

import pypdfium2 as pdfium
from PIL.Image import Image

from crossbook.books.pdf.document import open_pdf
from crossbook.errors import InputError

MAX_SIDE = 4000
"""In pixels, whatever the page's shape and the width asked for."""


def render_page(pdf: Path | bytes, number: int, width: int) -> Image:
    """Page `number`, from 1, as an RGB picture `width` pixels wide, or as wide as `MAX_SIDE` allows."""
    with open_pdf(pdf, "The PDF") as document:
        if not 1 <= number <= len(document):
            raise InputError(f"The PDF has no page {number}. Its pages run from 1 to {len(document)}.")
        try:
            page = document[number - 1]
        except pdfium.PdfiumError as error:
            raise InputError(f"Page {number} of the PDF is damaged. Export the file again.") from error
        # The renderer rounds sizes up, so half a pixel less lands on the size itself.
        scale = min((max(width, 1) - 0.5) / page.get_width(), (MAX_SIDE - 0.5) / max(page.get_size()))
        picture: Image = page.render(scale=scale, may_draw_forms=False).to_pil().convert("RGB")
    return picture
