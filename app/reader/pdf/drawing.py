"""The work that needs PDFium. It runs in a child process."""

import io
import math
from itertools import combinations
from pathlib import Path
from statistics import median

import numpy as np
from PIL.Image import Image

from app.reader.pdf.types import CUTTING_WIDTH, Cutting, Sheet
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
_PROSE_LENGTH = 20
_LINES_IN_A_COLUMN = 4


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
        sheets.append(Sheet(height / width, left, right, rows, upright and not _has_columns(text)))
    return sheets


def draw(pdf: Path, cutting: Cutting, _: Progress) -> bytes:
    """As WebP."""
    page = render_page(pdf, cutting.page, round(CUTTING_WIDTH / (cutting.right - cutting.left)))
    top = int(cutting.top * page.height)
    bottom = max(top + 1, int(cutting.bottom * page.height))
    encoded = io.BytesIO()
    picture = page.crop((cutting.left * page.width, top, cutting.right * page.width, bottom))
    picture.save(encoded, "WEBP", lossless=True, method=1, quality=0)
    return encoded.getvalue()


def _ink(picture: Image) -> np.ndarray:
    """(row x column)"""
    return np.asarray(picture.convert("L")) < _PAPER


def _extent(picture: Image) -> tuple[float, float]:
    columns = np.flatnonzero(_ink(picture).any(axis=0))
    return (int(columns[0]) / picture.width, int(columns[-1] + 1) / picture.width) if columns.size else (0.5, 0.5)


def _has_columns(page: Page) -> bool:
    """Lines of prose stand side by side. Table cells are too short or too few in letters to count."""
    prose = [line for line in page.lines if sum(map(str.isalpha, line.text)) >= _PROSE_LENGTH]
    beside = {
        one
        for one, other in combinations(prose[:1000], 2)
        if abs(one.baseline - other.baseline) < one.size and (one.right < other.left or other.right < one.left)
    }
    return len(beside) >= _LINES_IN_A_COLUMN
