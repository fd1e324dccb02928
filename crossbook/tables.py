"""Rows from CSV, TSV and workbooks as people save them, and CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from lxml.etree import XMLSyntaxError
from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from crossbook.decoding import decode_text
from crossbook.errors import InputError
from crossbook.merged_cells import Merge, fill_down, opendocument_merges

MAX_ROWS = 1_000_000
MAX_UNPACKED_BYTES = 500_000_000
HEADER_WITHIN_ROWS = 50

# A file with one column has no separator. Tab comes first, so that commas stay inside its cells.
_SEPARATORS = "\t;,|"
_TYPED_SEPARATOR = re.compile(r"\t|[^\W\d]{2}[;,][^\W\d]")
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# A spreadsheet set to split at semicolons starts a new cell after one, even inside quotes.
_FORMULA_START = re.compile(r"(^|;)(?='*[=+\-@\t\r])")
_FORMULA_GUARD = re.compile(r"(^|;)'(?='*[=+\-@\t\r])")

IsHeading = Callable[[str], bool]


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    """From 1, as a spreadsheet shows it."""
    cells: list[str]


@dataclass(frozen=True, slots=True)
class Table:
    sheet: str
    """Empty for a text file."""
    header: list[str]
    """Empty, like `rows`, when no row has a known heading."""
    rows: list[Row]
    """Those below the header that are not empty, each as wide as the header."""
    above: list[str]
    """The last row before the header, where headings for groups of columns stand."""


def read_tables(path: Path, is_heading: IsHeading, *, name: str | None = None) -> list[Table]:
    """The table of a text file, or of each visible sheet that is not empty. The content tells which it is.

    `is_heading` says whether a cell names a column that the caller knows; the header and the separator follow from it.
    """
    name = name or path.name
    data = path.read_bytes()
    if data.startswith(WORKBOOK_SIGNATURES):
        return _read_workbook(data, is_heading, name)
    return [_read_text(decode_text(data), is_heading, name)]


def write_csv(rows: Iterable[Sequence[str | float | None]]) -> bytes:
    """CSV that Excel opens as UTF-8. Text that would run as a formula gets an apostrophe, which reading removes."""
    out = io.StringIO()
    csv.writer(out).writerows(
        [_FORMULA_START.sub(r"\1'", cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return out.getvalue().encode("utf-8-sig")


def _read_workbook(data: bytes, is_heading: IsHeading, name: str) -> list[Table]:
    tables = []
    ods_merges = None
    try:
        if data.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                    raise InputError(f"{name} unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB. Split it.")
                if "content.xml" in archive.namelist():
                    ods_merges = opendocument_merges(archive.open("content.xml"))
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in workbook.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet:
                cells = workbook.get_sheet_by_name(sheet.name, load_merged_cells=ods_merges is None)
                values = cells.to_python(skip_empty_area=False)
                if ods_merges is None:
                    fill_down(values, (Merge(left, top, end) for (top, left), (end, _) in cells.merged_cell_ranges))
                else:
                    fill_down(values, ods_merges[sheet.name])
                if rows := list(_filled_rows(values, name)):
                    tables.append(_table(sheet.name, _split_again(rows, is_heading), is_heading))
    except PasswordError:
        raise InputError(f"{name} is protected by a password. Save a copy without one.") from None
    except (CalamineError, zipfile.BadZipFile, zlib.error, XMLSyntaxError):
        raise InputError(
            f"{name} is damaged or is not a spreadsheet. Save it again as xlsx, ods or CSV; if it is a zip, unpack it."
        ) from None
    return tables


def _read_text(text: str, is_heading: IsHeading, name: str) -> Table:
    def records(separator: str) -> Iterator[list[str]]:
        return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)

    def headings(separator: str) -> int:
        header = _find_header(_filled_rows(records(separator), name), is_heading)
        return sum(map(is_heading, header.cells)) if header else 0

    # A last line of our own shows a quotation mark that is never closed: it would swallow that line.
    text += "\n.\n"
    try:
        separator = max(_SEPARATORS, key=headings)
        *rows, last = _filled_rows(records(separator), name)
    except csv.Error:
        raise InputError(
            f"{name} has a cell of more than {csv.field_size_limit():,} characters. "
            "Look for a quotation mark that is never closed, or save the table again as CSV or xlsx."
        ) from None
    # A stray quotation mark that a later one closes swallows the rows between them.
    unclosed = [
        row for row in rows if any(cell.count('"') % 2 and "\n" in cell and separator in cell for cell in row.cells)
    ]
    if unclosed or last.cells != ["."]:
        number = (unclosed or [last])[0].number
        raise InputError(f"{name}, row {number}: a quotation mark is never closed. Close or remove it.")
    rows = _split_again(rows, is_heading)
    table = _table("", rows, is_heading)
    if table.rows:
        _check_widths([row for row in rows if row.number >= table.rows[0].number], len(table.header), separator, name)
    return table


def _check_widths(rows: list[Row], width: int, separator: str, name: str) -> None:
    """Spreadsheets write rows of one width. Others were typed, and their cells may have slipped into wrong columns."""
    for row in rows:
        if any(row.cells[width:]):
            raise InputError(
                f"{name}, row {row.number}: there are more cells than the header's {width}. "
                f"Put quotation marks around a cell that contains {separator!r}, or give the extra column a heading."
            )
        if len(row.cells) == 1 < width and _TYPED_SEPARATOR.search(row.cells[0].replace(separator, " ")):
            raise InputError(
                f"{name}, row {row.number}: its cells are not separated by {separator!r}, as the header's are. "
                f"Correct it, or end the row with {separator!r} if it is one cell."
            )


def _filled_rows(records: Iterable[Sequence[object]], name: str) -> Iterator[Row]:
    for number, record in enumerate(records, 1):
        if any(cells := [_cell_text(value) for value in record]):
            if number > MAX_ROWS:
                raise InputError(f"{name} has more than {MAX_ROWS:,} rows. Split it.")
            yield Row(number, cells)


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    text = str(value).replace("\0", "").replace("\ufeff", "").strip()
    return _FORMULA_GUARD.sub(r"\1", text) if "'" in text else text


def _find_header(rows: Iterable[Row], is_heading: IsHeading) -> Row | None:
    """The first row with the most known headings: a title can have a few too."""
    best = max(islice(rows, HEADER_WITHIN_ROWS), key=lambda row: sum(map(is_heading, row.cells)), default=None)
    return best if best and any(map(is_heading, best.cells)) else None


def _split_again(rows: list[Row], is_heading: IsHeading) -> list[Row]:
    """A spreadsheet that expects another separator opens a CSV file as one column, and saves it so."""
    if rows and not any(any(row.cells[1:]) for row in rows):
        for separator in _SEPARATORS:
            if sum(map(is_heading, rows[0].cells[0].split(separator))) > 1:
                lines = [row.cells[0].replace("\n", " ").replace("\r", " ") for row in rows]
                records = (next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines)
                return [Row(row.number, list(map(_cell_text, cells))) for row, cells in zip(rows, records, strict=True)]
    return rows


def _table(sheet: str, rows: list[Row], is_heading: IsHeading) -> Table:
    header = _find_header(rows, is_heading)
    if header is None:
        return Table(sheet, [], [], [])
    width = len(header.cells)
    below = [
        Row(row.number, (row.cells + [""] * width)[:width])
        for row in rows
        if row.number > header.number and row.cells != header.cells
    ]
    above = [row.cells for row in rows[:HEADER_WITHIN_ROWS] if row.number < header.number]
    return Table(sheet, header.cells, below, above[-1] if above else [])
