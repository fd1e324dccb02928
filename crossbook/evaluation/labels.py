"""Reads labels from the benchmark's JSON or a lecturer's table, and writes that table."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from crossbook.decoding import decode_text
from crossbook.errors import InputError
from crossbook.evaluation.types import BEST_GRADE, MATCH, Grades, Labels, Query
from crossbook.tables import WORKBOOK_SIGNATURES, Table, read_tables, write_csv

COLUMNS = ("book", "section", "target", "target_section", "grade")
MAX_BYTES = 50_000_000

_OTHER_HEADINGS = {"source": "book", "source_book": "book", "source_section": "section", "target_book": "target"}
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*["}]')
_NUMBER = re.compile(r"[0-9](?:[.,][0-9]*)?")
_NEEDED_COLUMNS = f"It needs the columns {', '.join(COLUMNS)}."


class _Pair(BaseModel):
    source: str
    target: str
    grades: dict[str, dict[str, Annotated[float, Field(ge=0, le=BEST_GRADE)]]]


class _LabelFile(BaseModel):
    name: str = ""
    pairs: list[_Pair]


def read_labels(path: Path) -> Labels:
    """JSON, CSV, TSV or a workbook."""
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path.name} has more than {MAX_BYTES // 10**6} MB, too much for labels. Split it.")
    data = path.read_bytes()
    text = "" if data.startswith(WORKBOOK_SIGNATURES) else decode_text(data)
    is_json = _JSON.match(text) or path.suffix.lower() == ".json"
    name, judgements = _read_json(text, path) if is_json else (path.stem, _read_rows(path))
    grades = _merge(judgements)
    if not grades:
        raise InputError(f"{path.name} holds no judgements. Add a row for each link that you have graded.")
    return Labels(name, grades)


def labels_csv(grades: Mapping[Query, Grades]) -> bytes:
    """The table that `read_labels` reads."""
    rows = [
        (*query, section, grade) for query, graded in grades.items() for section, grade in (graded or {"": 0}).items()
    ]
    return write_csv([COLUMNS, *rows])


_Judgement = tuple[str, Query, str, float]
"""Where it stands in the file, the query, the target's section (empty for no counterpart) and its grade."""


def _read_json(text: str, path: Path) -> tuple[str, Iterator[_Judgement]]:
    try:
        file = _LabelFile.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        place = "".join(f", {part}" for part in first["loc"])
        raise InputError(f"{path.name}{place}: {first['msg']}. docs/evaluation.md shows the form of labels.") from None
    judgements = (
        (f"{path.name}, pair {number}", Query(pair.source, section, pair.target), target_section, grade)
        for number, pair in enumerate(file.pairs, 1)
        for section, graded in pair.grades.items()
        for target_section, grade in (graded or {"": 0}).items()
    )
    return file.name or path.stem, judgements


def _read_rows(path: Path) -> Iterator[_Judgement]:
    tables = read_tables(path, lambda cell: _column(cell) in COLUMNS)
    # A sheet of notes may well hold one such word.
    tables = [table for table in tables if sum(_column(cell) in COLUMNS for cell in table.header) > 1]
    if not tables:
        raise InputError(f"{path.name} has no header row. {_NEEDED_COLUMNS}")
    for table in tables:
        name = f"{path.name}, sheet {table.sheet}" if table.sheet else path.name
        places = _places(table, name)
        for row in table.rows:
            if any(cells := [row.cells[place] for place in places]):
                yield _judgement(f"{name}, row {row.number}", *cells)


def _column(heading: str) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", "_", heading.split("(")[0]).strip("_").lower().removesuffix("_id")
    return _OTHER_HEADINGS.get(words, words)


def _places(table: Table, name: str) -> list[int]:
    columns = [_column(cell) for cell in table.header]
    for column in COLUMNS:
        if columns.count(column) != 1:
            fault = "more than one" if column in columns else "no"
            raise InputError(f"{name} has {fault} column {column}. {_NEEDED_COLUMNS}")
    return [columns.index(column) for column in COLUMNS]


def _judgement(place: str, book: str, section: str, target: str, target_section: str, grade: str) -> _Judgement:
    query = Query(book, section, target)
    if not all(query):
        raise InputError(f"{place}: {query._fields[query.index('')]} is empty. Fill it in on every row.")
    if not grade and not target_section:
        return place, query, "", 0
    if not _NUMBER.fullmatch(grade) or (number := float(grade.replace(",", "."))) > BEST_GRADE:
        raise InputError(f"{place}: the grade is {repr(grade[:20]) if grade else 'empty'}. Give one from 0 to 3.")
    if not target_section and number:
        raise InputError(
            f"{place}: there is a grade but no target_section. "
            "Name the section, or leave both empty to say that there is no counterpart."
        )
    return place, query, target_section, number


def _merge(judgements: Iterator[_Judgement]) -> dict[Query, Grades]:
    merged: dict[Query, Grades] = {}
    without_counterpart = {}
    spellings: dict[str, str] = {}
    for place, typed, section, grade in judgements:
        book, target = (spellings.setdefault(id.casefold(), id) for id in (typed.book, typed.target))
        query = Query(book, typed.section, target)
        grades = merged.setdefault(query, {})
        if not section:
            without_counterpart[query] = place
        elif grades.setdefault(section, grade) != grade:
            raise InputError(
                f"{place}: the link from {query.section} to {section} has grade {grade:g} here "
                f"and {grades[section]:g} further up. Keep one. "
                "If a spreadsheet turned an id such as 1.10 into 1.1, format the column as text."
            )
    for query, place in without_counterpart.items():
        best = max(merged[query].values(), default=0)
        if best >= MATCH:
            raise InputError(
                f"{place}: section {query.section} has no counterpart in {query.target} here, "
                f"but a link with grade {best:g} elsewhere. Keep one."
            )
        if best == 0:
            merged[query] = {}
    return merged
