"""Several tables on one sheet. Read as one, they would mix up languages or make synonyms of unrelated terms."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from crossbook.glossaries.headings import parse_heading
from crossbook.tables import Row, Table


def separate_tables(table: Table) -> list[Table]:
    return [part for stacked in _stacked(table) for part in _side_by_side(stacked)]


def _stacked(table: Table) -> Iterator[Table]:
    """A new header follows an empty row or a title. Elsewhere, `it | es` may be a word and its translation."""
    start = 0
    rows = table.rows
    for place, (above, row) in enumerate(pairwise(rows), 1):
        after_gap = row.number > above.number + 1 or sum(map(bool, above.cells)) == 1
        if after_gap and _is_header(row.cells):
            yield replace(table, rows=rows[start:place])
            table, start = replace(table, header=row.cells, above=above.cells), place + 1
    yield replace(table, rows=rows[start:])


def _is_header(cells: list[str]) -> bool:
    return len(_languages(cells)) > 1 and all(parse_heading(cell) for cell in cells if cell)


def _side_by_side(table: Table) -> Iterator[Table]:
    """The same headings, for two languages or more, start again further right."""
    first = next(filter(None, table.header), "")
    starts = [index for index, heading in enumerate(table.header) if heading and heading == first]
    blocks = [slice(start, end) for start, end in pairwise([*starts, len(table.header)])]
    headers = {tuple(filter(None, table.header[block])) for block in blocks}
    if len(blocks) < 2 or len(headers) > 1 or len(_languages(table.header)) < 2:
        yield table
        return
    for block in blocks:
        rows = [Row(row.number, row.cells[block]) for row in table.rows]
        yield Table(table.sheet, table.header[block], rows, table.above[block])


def _languages(cells: list[str]) -> set[str]:
    return {column.language for column in map(parse_heading, cells) if column and column.language}
