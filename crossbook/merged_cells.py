"""Cells that are merged over several rows. A workbook stores their value in the first row only."""

from collections import defaultdict
from collections.abc import Iterable
from typing import IO, Any, NamedTuple

from lxml import etree

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


class Merge(NamedTuple):
    """From 0."""

    column: int
    first_row: int
    last_row: int


def fill_down(rows: list[list[Any]], merges: Iterable[Merge]) -> None:
    """Not sideways: what is merged across columns is a title, and no term of each language."""
    for column, first, last in merges:
        if first < len(rows) and column < len(rows[first]) and (value := rows[first][column]) != "":
            for number in range(first + 1, min(last + 1, len(rows))):
                if rows[number][column] != "":
                    break
                rows[number][column] = value


def opendocument_merges(content: IO[bytes]) -> dict[str, list[Merge]]:
    """By sheet, from an ods file's content.xml. The workbook reader gives those of Excel's formats only."""
    merges: dict[str, list[Merge]] = defaultdict(list)
    sheet, row = "", 0
    tags = (f"{_TABLE}table", f"{_TABLE}table-row")
    for event, element in etree.iterparse(content, ("start", "end"), tag=tags, resolve_entities=False, recover=True):
        if (event, element.tag) == ("start", tags[0]):
            sheet, row = element.get(f"{_TABLE}name", ""), 0
        elif (event, element.tag) == ("end", tags[1]):
            column = 0
            for cell in element:
                if (rows := _count(cell, "rows-spanned")) > 1:
                    merges[sheet].append(Merge(column, row, row + rows - 1))
                column += _count(cell, "columns-repeated")
            row += _count(element, "rows-repeated")
            element.clear()
    return merges


def _count(element: etree._Element, name: str) -> int:
    count = element.get(f"{_TABLE}number-{name}", "")
    return int(count) if count.isdecimal() and len(count) < 10 else 1
