"""The work that needs PDFium. It runs in a child process."""

import io
import math
from pathlib import Path
from statistics import median

import numpy as np
from PIL.Image import Image, new
from PIL.ImageDraw import Draw

from app.reader.pdf.types import CUTTING_WIDTH, Cutting, Sheet
from crossbook.books.pdf.columns import in_reading_order
from crossbook.books.pdf.document import open_pdf
from crossbook.books.pdf.extraction import extract_page
from crossbook.books.pdf.render import render_page
from crossbook.books.pdf.types import Page
from crossbook.progress import Progress

_SURVEY_WIDTH = 300
_SAMPLES = 7
_PAPER = 245
"""Grey levels from here up are blank."""
_MARGIN = 0.008
_NARROWEST = 0.4


def usual_margins(pdf: Path, _: Progress) -> list[tuple[float, float]]:
    """Where print starts and ends on even pages, and on odd ones."""
    with open_pdf(pdf, "The PDF") as document:
        count = len(document)
    margins = []
    for numbers in (range(2, count + 1, 2) or [1], range(1, count + 1, 2)):
        sample = numbers[:: math.ceil(len(numbers) / _SAMPLES)]
        lefts, rights = zip(*(_extent(render_page(pdf, number, _SURVEY_WIDTH)) for number in sample), strict=True)
        margins.append((median(lefts), median(rights)))
    return margins


def survey(pdf: Path, numbers: list[int], margins: list[tuple[float, float]], _: Progress) -> list[Sheet]:
    """A sparse page keeps the usual margins, so that its type is as large as its neighbours'."""
    sheets = []
    for number in numbers:
        picture = render_page(pdf, number, _SURVEY_WIDTH)
        with open_pdf(pdf, "The PDF") as document:
            text = extract_page(document, number - 1)
            width, height = document.get_page_size(number - 1)
        edges = [*_extent(picture), *margins[number % 2]]
        left, right = max(0, min(edges) - _MARGIN), min(1, max(edges) + _MARGIN)
        if right - left < _NARROWEST:
            left, right = 0, 1
        upright = math.isclose(text.height, height, rel_tol=0.02)
        rows = _ink(picture).any(axis=1).tobytes()
        sheets.append(Sheet(height / width, left, right, rows, _tangles(text) if upright else [(0, 1)]))
    return sheets


def draw(pdf: Path, cutting: Cutting, _: Progress) -> bytes:
    """As WebP."""
    page = render_page(pdf, cutting.page, round(CUTTING_WIDTH / (cutting.right - cutting.left)))
    for blank in cutting.blanks:
        box = blank.left * page.width, blank.top * page.height, blank.right * page.width, blank.bottom * page.height
        Draw(page).rectangle(box, fill="white")
    top = int(cutting.top * page.height)
    bottom = max(top + 1, int(cutting.bottom * page.height))
    encoded = io.BytesIO()
    part = page.crop((cutting.left * page.width, top, cutting.right * page.width, bottom))
    # Chromium shrinks a picture by halving it, and loses minus signs where a side is odd.
    picture = new("RGB", (8 * math.ceil(part.width / 8), 8 * math.ceil(part.height / 8)), "white")
    picture.paste(part)
    picture.save(encoded, "WEBP", lossless=True, method=1, quality=0)
    return encoded.getvalue()


def _ink(picture: Image) -> np.ndarray:
    """(row x column)"""
    return np.asarray(picture.convert("L")) < _PAPER


def _extent(picture: Image) -> tuple[float, float]:
    columns = np.flatnonzero(_ink(picture).any(axis=0))
    return (int(columns[0]) / picture.width, int(columns[-1] + 1) / picture.width) if columns.size else (0.5, 0.5)


def _tangles(page: Page) -> list[tuple[float, float]]:
    """Wherever reading goes back up the page, as it does from one column to the next."""
    tangles: dict[float, float] = {}
    lowest = 0.0
    for line in in_reading_order(page.lines):
        if line.baseline < lowest - line.size:
            tangles[lowest] = min(tangles.get(lowest, lowest), line.top - 1)
        lowest = max(lowest, line.baseline)
    return [(top / page.height, bottom / page.height) for bottom, top in tangles.items()]
