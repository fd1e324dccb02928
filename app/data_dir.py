"""The data folder: the embedded database, the admin key and the lock of the process that owns them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from app.keys.secrets import new_key
from crossbook.errors import SetupError


def admin_key_file(data_dir: Path) -> Path:
    return data_dir / "admin.key"


def stored_admin_key(data_dir: Path) -> str:
    """Made on first use."""
    path = admin_key_file(data_dir)
    _create(data_dir)
    if not path.exists() or not path.stat().st_size:
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600), "w") as file:
            file.write(f"{new_key()}\n")
    return path.read_text().strip()


@contextmanager
def owning(data_dir: Path) -> Iterator[None]:
    _create(data_dir)
    try:
        lock = FileLock(data_dir / "lock", mode=0o600).acquire(blocking=False)
    except Timeout:
        raise SetupError(
            f"Another Crossbook is running on {data_dir}. Stop it first, or give this one another --data-dir."
        ) from None
    with lock:
        yield


def _create(data_dir: Path) -> None:
    try:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(f"Cannot create {data_dir}: {error.strerror}. Choose another --data-dir.") from None
    if not os.access(data_dir, os.W_OK | os.X_OK):
        raise SetupError(f"Cannot write to {data_dir}. Run Crossbook as its owner, or choose another --data-dir.")
