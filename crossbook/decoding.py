import re

from bs4.dammit import UnicodeDammit

# PostgreSQL rejects NUL and lone surrogates, and XML the other control characters. A terminal's colour codes go whole.
_UNSTORABLE = re.compile("\x1b\\[[0-9;]{0,20}m|[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff\ufeff\ufffe\uffff]")
_ACCENTED_RUN = re.compile("[\xa1-\xff]{5,}")


def decode_text(data: bytes, declared: str | None = None) -> str:
    """The text of a file, by its byte order mark, else as UTF-8, else in the encoding it declares, else Windows-1252.

    The order is fixed because statistical guesses take short French and Spanish files for Central European ones.
    """
    encodings = ["utf-8", declared or "windows-1252", "windows-1252"]
    return UnicodeDammit(data, user_encodings=encodings).unicode_markup or ""


def is_garbled(text: str) -> bool:
    """Whether it is Cyrillic, Greek, Arabic or Chinese taken for Western letters: `ñðåäíåå` is no language."""
    return 5 * sum(map(len, _ACCENTED_RUN.findall(text))) > len(text)


def storable(text: str) -> str:
    return _UNSTORABLE.sub("", text)
