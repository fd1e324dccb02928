"""The books of the benchmark data folder, by subject."""

from pathlib import Path

from crossbook.books.types import Book

BOOKS = {
    "statistics": (
        *("en-openintro", "en-openstax", "en-lsj", "de-lsj", "de-wrstat", "de-gerber"),
        *("fr-epfl", "fr-marchand", "fr-bolr", "es-openstax"),
    ),
    "calculus": ("en-lebl", "de-valentin", "fr-exo7-analyse"),
    "algebra": ("en-algebra-ellis", "en-algebra-redden"),
}


def read_subject(shared: Path, subject: str) -> dict[str, Book]:
    return {id: Book.model_validate_json((shared / f"bench/books/{id}.json").read_bytes()) for id in BOOKS[subject]}
