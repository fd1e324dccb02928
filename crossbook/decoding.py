import re

from bs4.dammit import UnicodeDammit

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
