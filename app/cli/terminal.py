"""Progress bars and warnings, on standard error. Bars appear only on a terminal."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from tqdm import tqdm

from crossbook.progress import Progress

if TYPE_CHECKING:
    from crossbook.books.types import Imported


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}"
    with tqdm(total=1.0, desc=label, bar_format=layout, disable=None, leave=False, delay=0.3, miniters=0) as bar:

        def show(share: float) -> None:
            bar.update(max(0.0, min(share, 0.9999) - bar.n))

        yield show


def read_with_progress(file: Path, language: str | None = None, title: str | None = None) -> "Imported":
    """Also shows the warnings."""
    from crossbook.books.reading import read_book

    with progress_bar(f"Reading {file.name}") as progress:
        imported = read_book(file, language=language, title=title, progress=progress)
    warn(imported.warnings)
    return imported


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        tqdm.write(f"Warning: {warning}", file=sys.stderr)
