"""Errors whose message is written for the user: it names the thing, the cause and the way out."""

from collections.abc import Iterable


class CrossbookError(Exception):
    """Shown as it is, without a traceback."""


class InputError(CrossbookError):
    """A file or value that the user gave cannot be used."""


class SetupError(CrossbookError):
    """The installation lacks something: the model, an extra, the database."""


SETUP_EXIT_CODE = 78
"""EX_CONFIG: tells a supervisor that starting the process again will not help."""


def listing(names: Iterable[str], most: int = 40) -> str:
    """Names for a message, each once."""
    unique = list(dict.fromkeys(name[:200] for name in names))
    return ", ".join(unique[:most]) + (f" and {len(unique) - most:,} more" if len(unique) > most else "")
