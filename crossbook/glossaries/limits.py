"""What a glossary or translation memory may hold."""

from pathlib import Path

from crossbook.errors import InputError

MAX_FILE_BYTES = 200 * 1024 * 1024
MAX_CONCEPTS = 500_000
MAX_TERM_LENGTH = 300


def check_size(path: Path, name: str) -> None:
    if not path.is_file():
        raise InputError(f"{name} is not a file. Check the path.")
    size = path.stat().st_size
    if size == 0:
        raise InputError(f"{name} is empty. Save or export it again.")
    if size > MAX_FILE_BYTES:
        raise InputError(
            f"{name} is larger than {MAX_FILE_BYTES >> 20} MB. Export only the languages and subjects that you need."
        )
