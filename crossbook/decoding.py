import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from itertools import chain

from bs4.dammit import UnicodeDammit

from crossbook.errors import InputError

# PostgreSQL rejects NUL and lone surrogates, and XML the other control characters. A terminal's colour codes go whole.
_UNSTORABLE = re.compile("\x1b\\[[0-9;]{0,20}m|[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff\ufeff\ufffe\uffff]")
_ACCENTED_RUN = re.compile("[\xa1-\xff]{5,}")
_LEAST_CONFIDENCE = 0.05
_OLD_ENCODINGS = (
    "cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 iso8859-2 koi8-r mac-roman "
    "gb18030 big5 cp932 euc-jp cp949 utf-16-le utf-16-be"
)


def decode_text(data: bytes, name: str, declared: str | None = None) -> str:
    """The text of a file, by its byte order mark, else as UTF-8, else in the encoding it declares, else chardet's."""
    if data in (b"", BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE):
        return ""
    encodings = chain(filter(None, ("utf-8", declared)), _old_encoding(data, name))
    return UnicodeDammit(data, user_encodings=encodings).unicode_markup or ""


def _old_encoding(data: bytes, name: str) -> Iterator[str]:
    """A generator, because chardet's models take longer to load than most files take to read."""
    import chardet
    from ftfy.badness import badness

    guess = chardet.detect(data, max_bytes=len(data), prefer_superset=True, include_encodings=_OLD_ENCODINGS.split())
    encoding = guess["encoding"]
    text = data.decode(encoding or "ascii", "replace")
    # UTF-8 that is taken for an old encoding has pairs such as `Ã©` for most of its accents.
    is_mixed = 30 * badness(text) > len(text) - len(text.encode("ascii", "ignore"))
    # The commonest by far needs no evidence, of which a table of numbers has little.
    is_doubtful = encoding != "Windows-1252" and guess["confidence"] < _LEAST_CONFIDENCE
    if encoding is None or is_doubtful or is_mixed:
        line = data.decode("utf-8", "replace").partition("\ufffd")[0].count("\n") + 1
        raise InputError(
            f"{name} has a character in line {line} that is not UTF-8, and no other encoding clearly fits the file. "
            "Retype that character, or save the whole file as UTF-8."
        )
    yield encoding


def is_garbled(text: str) -> bool:
    """Whether it is Cyrillic, Greek, Arabic or Chinese taken for Western letters: `ñðåäíåå` is no language."""
    return 5 * sum(map(len, _ACCENTED_RUN.findall(text))) > len(text)


def storable(text: str) -> str:
    return _UNSTORABLE.sub("", text)
