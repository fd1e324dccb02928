"""All pages of a PDF, or the reason why they hold no usable text."""

from collections import Counter

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from crossbook.books.limits import MAX_PAGES
from crossbook.books.pdf.extraction import extract_page
from crossbook.books.pdf.types import Line, Page
from crossbook.errors import InputError, listing
from crossbook.progress import Progress

RUN_OCR = "Run OCR on it, for example with ocrmypdf, and upload it again."
_STAMP_LENGTH = 120
"""In characters. A scanned page may carry this much text as a library's stamp."""


def read_pages(document: pdfium.PdfDocument, name: str, progress: Progress) -> tuple[list[Page], list[str]]:
    """The pages, and warnings about those that could not be read."""
    count = len(document)
    if count > MAX_PAGES:
        raise InputError(f"{name} has {count:,} pages, and the limit is {MAX_PAGES:,}. Split it into several books.")
    pages, damaged, scanned = [], [], []
    for index in range(count):
        try:
            page = extract_page(document, index)
        except pdfium.PdfiumError:
            page = Page(width=1, height=1, lines=[])
            damaged.append(str(index + 1))
        else:
            if sum(len(line.text) for line in page.lines) < _STAMP_LENGTH and _is_picture(document, index):
                scanned.append(str(index + 1))
        pages.append(page)
        progress(0.9 * (index + 1) / count)
    if len(scanned) > 0.9 * count:
        raise InputError(f"{name} has no text layer ({len(scanned)} scanned page{'s' * (len(scanned) > 1)}). {RUN_OCR}")
    if not any(page.lines for page in pages):
        cause = "is damaged" if damaged else "has no text: its pages are empty, or its letters are drawn as shapes"
        raise InputError(f"{name} {cause}. Export it again. If that does not help: {RUN_OCR}")
    if _is_gibberish(pages):
        raise InputError(
            f"The text of {name} cannot be read as words: its fonts do not say which letters they show. {RUN_OCR}"
        )
    _even_out_sizes([line for page in pages if page.recognised for line in page.lines])
    warnings = []
    if damaged:
        warnings.append(f"Damaged pages of {name} were left out: {listing(damaged, most=10)}. Export it again.")
    if len(scanned) > max(2, 0.1 * count):
        warnings.append(f"Pages of {name} are pictures without text: {listing(scanned, most=10)}. {RUN_OCR}")
    return pages, warnings


def _even_out_sizes(lines: list[Line]) -> None:
    """OCR guesses a size for each line. Each goes to the commonest size that is near it."""
    usual: dict[float, float] = {}
    for size, _ in Counter(line.size for line in lines).most_common():
        usual[size] = next((other for other in usual.values() if abs(size - other) < 0.18 * other), size)
    for line in lines:
        line.style = line.style._replace(size=usual[line.size])


def _is_gibberish(pages: list[Page]) -> bool:
    """A font without a character map gives its glyphs' numbers, which mostly fall on signs and digits."""
    sample = "".join(line.text for page in pages[:: len(pages) // 40 + 1] for line in page.lines)
    signs = sum(map(sample.count, "!\"#$%&'*;<>?@"))
    return len(sample) > 500 and signs > 0.15 * len(sample) and sum(map(str.isalpha, sample)) < 0.4 * len(sample)


def _is_picture(document: pdfium.PdfDocument, index: int) -> bool:
    """Whether images cover most of the page."""
    page = document[index]
    boxes = [image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE], max_depth=1)]
    covered: float = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    area: float = page.get_width() * page.get_height()
    page.close()
    return covered > 0.5 * area
