"""The books that labels name, and whether the labels fit them."""

import re
from collections.abc import Mapping
from pathlib import Path

from crossbook.books.ids import book_id
from crossbook.books.types import Book
from crossbook.errors import InputError, listing
from crossbook.evaluation.types import Labels

_SHOWN_IDS = 5
_ENDS_IN_ZERO = re.compile(r"\d+\.\d*[1-9]0+")


def find_books(labels: Labels, folder: Path) -> dict[str, Path]:
    """The file or folder that is named after each book, with any extension and in any letter case."""
    entries = sorted(entry for entry in folder.iterdir() if not entry.name.startswith("."))
    found = {}
    for id in labels.books:
        named = [
            entry
            for entry in entries
            if id.casefold() in (name.casefold() for name in (entry.name, entry.stem, book_id(entry.name)))
        ]
        # What `crossbook convert` printed often lies beside its source, and is the quicker to read.
        named = [entry for entry in named if entry.suffix.lower() == ".json"] or named
        if not named:
            raise InputError(
                f"The labels name the book {id!r}, which is not in {folder}. "
                f"Put it there, named {id} with its extension, or correct the labels."
            )
        if len(named) > 1:
            raise InputError(f"The book {id!r} could be {named[0]} or {named[1]}. Move one of them out of the folder.")
        found[id] = named[0]
    return found


def section_ids(book: Book) -> list[str]:
    return [node.section.id for node in book.nodes()]


def check_sections(labels: Labels, books: Mapping[str, Book]) -> None:
    """A mistyped id would otherwise pass for a link that the method missed."""
    for id, sections in _named_sections(labels).items():
        if unknown := sections.difference(section_ids(books[id])):
            raise InputError(
                f"The labels name sections that the book {id} does not have: {_listed(unknown)}. "
                "`crossbook convert` prints a book's section ids. If a spreadsheet made numbers or dates of them, "
                "format those columns as text and enter them again."
            )


def lost_zeros(labels: Labels, books: Mapping[str, Book]) -> list[str]:
    """Warnings for ids that a spreadsheet may have shortened from 1.10 to 1.1, which leaves no trace in the file."""
    named = _named_sections(labels)
    if any(_ENDS_IN_ZERO.fullmatch(section) for sections in named.values() for section in sections):
        return []
    warnings = []
    for id, sections in named.items():
        longer = filter(_ENDS_IN_ZERO.fullmatch, section_ids(books[id]))
        if doubtful := {section for section in longer if section.rstrip("0") in sections}:
            warnings.append(
                f"The book {id} has {_listed(doubtful)}, and the labels have only the same without the final zero. "
                "If a spreadsheet dropped it, format the section columns as text and enter those ids again."
            )
    return warnings


def _named_sections(labels: Labels) -> dict[str, set[str]]:
    named: dict[str, set[str]] = {id: set() for id in labels.books}
    for query, grades in labels.grades.items():
        named[query.book].add(query.section)
        named[query.target].update(grades)
    return named


def _listed(ids: set[str]) -> str:
    return listing(map(repr, sorted(ids)), _SHOWN_IDS)
