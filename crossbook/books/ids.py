"""Ids of books and sections."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePath

from crossbook.books.limits import MAX_ID_LENGTH
from crossbook.books.types import Book, Section

_NUMBER = re.compile(r"\d+(?:\.\d+)*")


def is_valid_id(text: str) -> bool:
    """Whether it can stand as one segment of a URL's path."""
    return 0 < len(text) <= MAX_ID_LENGTH and text.isprintable() and "/" not in text and text not in (".", "..")


def book_id(file_name: str) -> str:
    """`Einfuhrung-2024` for `Einführung (2024).pdf`."""
    stem = PurePath(file_name).stem
    plain = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", stem)))
    return re.sub(r"[^\w.-]+", "-", plain.replace("ß", "ss"))[:100].strip("-._") or "book"


def assign_ids(book: Book) -> None:
    """Keep the ids that sections have, number the repeats, and give the other sections their position."""
    placed = list(_positions(book.sections, ""))
    taken = {section.id for section, _ in placed if is_valid_id(section.id)}
    # Beside printed numbers, a bare position would pass for one.
    prefix = "at-" if any(_NUMBER.fullmatch(given) for given in taken) else ""
    unused = set(taken)
    repeats: Counter[str] = Counter()
    for section, position in placed:
        if section.id in unused:
            unused.remove(section.id)
            continue
        wanted = section.id[: MAX_ID_LENGTH - 8] if is_valid_id(section.id) else prefix + position
        while section.id in taken or not is_valid_id(section.id):
            repeats[wanted] += 1
            section.id = wanted if repeats[wanted] == 1 else f"{wanted}-{repeats[wanted]}"
        taken.add(section.id)


def _positions(sections: list[Section], above: str) -> Iterator[tuple[Section, str]]:
    for count, section in enumerate(sections, start=1):
        yield section, f"{above}{count}"
        yield from _positions(section.sections, f"{above}{count}.")
