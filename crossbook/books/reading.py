"""The one way in for a book of any format."""

from functools import partial
from pathlib import Path
from threading import Thread

from crossbook.books.finishing import clean_title, finish
from crossbook.books.formats import late_imports, read_format
from crossbook.books.language import choose_language
from crossbook.books.language_model import language_model
from crossbook.books.limits import MAX_FILE_BYTES, MEGABYTE
from crossbook.books.types import Imported
from crossbook.errors import InputError
from crossbook.isolation import run_isolated
from crossbook.languages import parse_language
from crossbook.progress import Progress, unwatched


def read_book(
    path: Path,
    *,
    name: str | None = None,
    language: str | None = None,
    title: str | None = None,
    progress: Progress = unwatched,
) -> Imported:
    """Read a file or folder in a child process. `name` is what the user calls it, if `path` is a temporary file."""
    name = clean_title(name or path.absolute().name)
    given_language = parse_language(language) if language else None
    _check_file(path, name)
    Thread(target=language_model).start()  # Loads while the child reads.
    imported = run_isolated(partial(_read, path, name), name=name, progress=progress, imports=late_imports(path))
    book = imported.book
    book.title = clean_title(title or "") or book.title
    book.language, doubts = choose_language(book, given_language, name)
    progress(1.0)
    return Imported(book, imported.warnings + doubts, imported.strays)


def _check_file(path: Path, name: str) -> None:
    if path.is_dir():
        return
    try:
        size = path.stat().st_size
        path.open("rb").close()
    except OSError as error:
        raise InputError(f"{name} cannot be opened: {error.strerror}. Check its path and permissions.") from None
    if size == 0:
        raise InputError(f"{name} is empty (0 bytes). Save or download it again.")
    if size > MAX_FILE_BYTES:
        raise InputError(
            f"{name} has {size // MEGABYTE:,} MB, and the limit is {MAX_FILE_BYTES // MEGABYTE} MB. "
            "Split it, or export it with smaller images."
        )


def _read(path: Path, name: str, progress: Progress) -> Imported:
    return finish(read_format(path, name, progress), name)
