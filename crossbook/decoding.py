import re

import chardet

# PostgreSQL rejects NUL and lone surrogates, and XML the other control characters. A terminal's colour codes go whole.
_UNSTORABLE = re.compile("\x1b\\[[0-9;]{0,20}m|[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff\ufeff\ufffe\uffff]")
_ACCENTED_RUN = re.compile("[\xa1-\xff]{5,}")
_BEYOND_ASCII = re.compile("[^\x00-\x7f]+")
_MULTIBYTE = re.compile(rb"[\xc2-\xc5\xce-\xd1\xd7-\xd9][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}")
"""Not every first byte: `’é` in Mac Roman would be an Armenian letter."""
_SAMPLE = 50_000
_ALPHABETS = [*(f"cp{page}" for page in (874, *range(1250, 1258))), "iso8859-2", "koi8-r", "mac-roman"]
_UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
_ENCODINGS = [*_UNICODE, *_ALPHABETS, "gb18030", "big5", "cp932", "euc-jp", "cp949"]


def decode_text(data: bytes) -> str:
    found = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True, include_encodings=_ENCODINGS)
    return data.decode(found["encoding"] or "utf-8", "replace")


def is_garbled(text: str) -> bool:
    """Whether it was once read in the wrong encoding: neither `ñðåäíåå` nor `GrÃ¶ÃŸe` is a language."""
    runs = _BEYOND_ASCII.findall(text, 0, _SAMPLE)
    sample, length = " ".join(runs), sum(map(len, runs))
    is_utf8 = any(_spell_utf8(sample.encode(alphabet, "replace"), length) for alphabet in _ALPHABETS)
    return is_utf8 or 5 * sum(map(len, _ACCENTED_RUN.findall(text))) > len(text)


def _spell_utf8(data: bytes, length: int) -> bool:
    """Most of `length` bytes, and in several ways: sound text does so now and then, as `√π` does in Mac Roman."""
    letters = _MULTIBYTE.findall(data)
    return len(set(letters)) > 1 and sum(map(len, letters)) > 0.75 * length


def storable(text: str) -> str:
    return _UNSTORABLE.sub("", text)
