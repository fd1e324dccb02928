"""Temporary copies of PDFs. Each is locked while its process lives, which tells them from those of a killed one."""

import fcntl
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile, gettempdir
from typing import IO

_PREFIX = "crossbook-pages-"


def new_copy() -> IO[bytes]:
    """Empty, and deleted once nothing refers to it."""
    file = NamedTemporaryFile(prefix=_PREFIX, suffix=".pdf")  # noqa: SIM115
    fcntl.flock(file, fcntl.LOCK_SH)
    return file


def remove_abandoned_copies() -> None:
    for path in Path(gettempdir()).glob(f"{_PREFIX}*.pdf"):
        # In use, another user's, or removed by another process that is starting.
        with suppress(OSError), path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            path.unlink()
