"""Errors whose message is written for the user: it names the thing, the cause and the way out."""


class CrossbookError(Exception):
    """Shown as it is, without a traceback."""


class InputError(CrossbookError):
    """A file or value that the user gave cannot be used."""


class SetupError(CrossbookError):
    """The installation lacks something: the model, an extra, the database."""


SETUP_EXIT_CODE = 78
"""EX_CONFIG: tells a supervisor that starting the process again will not help."""
