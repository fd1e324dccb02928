"""Where a page has pictures, rules and shapes."""

import ctypes
from collections.abc import Iterator
from functools import partial
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from crossbook.books.pdf.types import Graphic

_WHOLE_PAGE = 0.8
"""Of its area. What covers more is a background, a scan, or a page that was put into this one."""
_DEEPEST_FORM = 3
_MOST = 200
"""On a page. Of a plot with more dots, neighbours count as one."""


def read_graphics(page: pdfium.PdfPage, to_place: pdfium.PdfMatrix, area: float) -> list[Graphic]:
    """`to_place` turns the file's coordinates into those of the page's lines."""
    objects = map(partial(raw.FPDFPage_GetObject, page.raw), range(raw.FPDFPage_CountObjects(page.raw)))
    found = list(_graphics(objects, to_place, _WHOLE_PAGE * area, _DEEPEST_FORM))
    return found if len(found) <= _MOST else _merged(found)


def _graphics(objects: Iterator[Any], matrix: pdfium.PdfMatrix, largest: float, depth: int) -> Iterator[Graphic]:
    edges = [ctypes.c_float() for _ in range(4)]
    kind_of, text = raw.FPDFPageObj_GetType, raw.FPDF_PAGEOBJ_TEXT
    for item in objects:
        if (kind := kind_of(item)) == text or not raw.FPDFPageObj_GetBounds(item, *edges):
            continue
        left, top, right, bottom = matrix.on_rect(*(edge.value for edge in edges))
        if (right - left) * (bottom - top) < largest:
            yield Graphic(left, top, right, bottom, kind in (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM))
        elif kind == raw.FPDF_PAGEOBJ_FORM and depth and raw.FPDFPageObj_GetMatrix(item, own := raw.FS_MATRIX()):
            inner = map(partial(raw.FPDFFormObj_GetObject, item), range(raw.FPDFFormObj_CountObjects(item)))
            yield from _graphics(inner, pdfium.PdfMatrix.from_raw(own).multiply(matrix), largest, depth - 1)


def _merged(graphics: list[Graphic]) -> list[Graphic]:
    """Each joins the one before it if they share some of the page's height."""
    merged = graphics[:1]
    for graphic in graphics[1:]:
        last = merged[-1]
        if graphic.top <= last.bottom and last.top <= graphic.bottom:
            left, top = min(last.left, graphic.left), min(last.top, graphic.top)
            right, bottom = max(last.right, graphic.right), max(last.bottom, graphic.bottom)
            merged[-1] = Graphic(left, top, right, bottom, last.is_placed or graphic.is_placed)
        else:
            merged.append(graphic)
    return merged
