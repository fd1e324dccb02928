"""Tells a file's format by its content and name, and hands it to that format's reader."""

from pathlib import Path

from crossbook.books.book_json import parse_json, read_book_json
from crossbook.books.types import Imported
from crossbook.decoding import decode_text
from crossbook.progress import Progress


def read_format(path: Path, name: str, progress: Progress) -> Imported:
    with path.open("rb") as file:
        start = file.read(1024)
    if b"%PDF-" in start:
        from crossbook.books.pdf.reader import read_pdf

        return read_pdf(path, name, progress)
    return read_book_json(parse_json(decode_text(path.read_bytes()), name), name)
