"""Glossaries in CSV, TSV and workbooks: a concept per row, or a term per row beside its id and language."""

from dataclasses import replace
from pathlib import Path

from crossbook.errors import InputError
from crossbook.glossaries.cells import split_references, split_terms
from crossbook.glossaries.entries import Entry, Tagged, examples
from crossbook.glossaries.headings import Column, Role, parse_heading
from crossbook.glossaries.layout import separate_tables
from crossbook.tables import Table, read_tables


def read_spreadsheet(path: Path, name: str, language: str | None) -> tuple[list[Entry], list[str]]:
    """The entries of every sheet, and warnings about what was not read."""
    entries: list[Entry] = []
    unread_sheets, unread_columns = [], []
    tables = read_tables(path, lambda cell: parse_heading(cell) is not None, name=name)
    tables = [part for table in tables for part in separate_tables(table)]
    for table in tables:
        columns = _columns(table, language)
        if any(column.role is Role.TERMS for column in columns.values()):
            entries += _entries(table, columns, name)
            unread_columns += [
                heading or f"column {index + 1}"
                for index, heading in enumerate(table.header)
                if index not in columns and any(row.cells[index] for row in table.rows)
            ]
        else:
            unread_sheets.append(table.sheet)
    if len(unread_sheets) == len(tables):
        raise InputError(
            f"{name} has no header that names a language. Put a row above the terms that gives each column's "
            "language, such as en, German or Français. SKOS and TBX files are read too."
        )
    warnings = []
    if unread_sheets:
        warnings.append(f"Sheets without a header that names a language were not read: {examples(unread_sheets)}.")
    if unread_columns:
        warnings.append(
            f"Some columns were not read: {examples(unread_columns)}. "
            "If one holds terms or definitions, put its language in the heading, as in 'Definition (en)'."
        )
    return entries, warnings


def _headings(table: Table) -> dict[int, Column]:
    columns = {index: column for index, heading in enumerate(table.header) if (column := parse_heading(heading))}
    for index, column in list(columns.items()):
        # `No.` is Norwegian's code too.
        if column == Column(Role.TERMS, "no") and not any(split_terms(row.cells[index]) for row in table.rows):
            del columns[index]
    if not any(column.language for column in columns.values()):
        # Languages may stand one row higher, each in a cell merged over its `Term` and `Definition`.
        for index, column in columns.items():
            groups = [cell for cell in table.above[: index + 1] if cell]
            if groups and (group := parse_heading(groups[-1])):
                columns[index] = replace(column, language=group.language)
    return columns


def _columns(table: Table, language: str | None) -> dict[int, Column]:
    """By position, with preferred terms before synonyms."""
    columns = _headings(table)
    term_columns = [index for index, column in columns.items() if column.role is Role.TERMS]
    bare_terms = [index for index in term_columns if not columns[index].language]
    has_language_column = Column(Role.LANGUAGE) in columns.values()
    named = {columns[index].language for index in term_columns} - {None}
    # `language` can be that of one column only, and only if no heading names it.
    if not has_language_column and (len(bare_terms) > 1 or (named and (not language or language in named))):
        columns = {index: column for index, column in columns.items() if index not in bare_terms}
        term_columns = [index for index in term_columns if index not in bare_terms]
    for role in (Role.SYNONYMS, Role.DEFINITION):
        bare = [index for index, column in columns.items() if column == Column(role)]
        for index in bare:
            before = [other for other in term_columns if other < index]
            # A lone `Definition` after several languages could be in any of them.
            if before and (len(before) == 1 or len(bare) > 1):
                columns[index] = replace(columns[index], language=columns[before[-1]].language)
            elif len(term_columns) > 1 and not language and not has_language_column:
                del columns[index]
    return dict(sorted(columns.items(), key=lambda item: item[1].role is not Role.TERMS))


def _entries(table: Table, columns: dict[int, Column], name: str) -> list[Entry]:
    first = {column.role: index for index, column in reversed(columns.items())}
    term_per_row = Role.LANGUAGE in first and Column(Role.TERMS) in columns.values()
    if term_per_row and Role.ID not in first:
        raise InputError(
            f"{name} has a language in each row, but nothing says which rows belong together. "
            "Add a column named id, or give each language a column."
        )
    entries: dict[str | int, Entry] = {}
    for row in table.rows:
        id = row.cells[first[Role.ID]] if Role.ID in first else ""
        entry = entries.setdefault(id if term_per_row and id else row.number, Entry(id))
        row_language = _language_in(row.cells[first[Role.LANGUAGE]]) if term_per_row else None
        for index, column in columns.items():
            if not (cell := row.cells[index]):
                continue
            tag = column.language or row_language
            if column.role in (Role.TERMS, Role.SYNONYMS):
                entry.terms += [Tagged(term, tag) for term in split_terms(cell)]
            elif column.role is Role.DEFINITION:
                entry.definitions.append(Tagged(cell, tag))
            elif column.role is Role.BROADER:
                entry.broader += split_references(cell)
    return list(entries.values())


def _language_in(cell: str) -> str:
    column = parse_heading(cell)
    return column.language if column and column.language else cell
