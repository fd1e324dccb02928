"""Language tags and names. Everything else in Crossbook uses the bare code: `de`, `pt`, `zh`."""

import re
from functools import cache

from babel import Locale, UnknownLocaleError
from babel.core import get_global

from crossbook.errors import InputError

_TAG = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]{1,12}){0,4}")
# The two written standards of Norwegian are one language to a student and to the stemmer.
_MERGED = {"nb": "no", "nn": "no"}


def code_of_tag(tag: str) -> str | None:
    """`de` for `de`, `DE`, `de-AT`, `de_DE`, `ger` or Moodle's `de_du`; None for anything that is not a tag."""
    match = _TAG.fullmatch(tag.strip().lower())
    return _codes().get(match[1]) if match else None


def parse_language(text: str) -> str:
    """The code for a tag, or for a language's name in English or in itself."""
    code = code_of_tag(text) or _names().get(text.strip().casefold())
    if code is None:
        raise InputError(f"{text[:40]!r} is not a language. Give a code such as de, en or pt-BR.")
    return code


def language_name(code: str, in_language: str | None = None) -> str:
    """What speakers of `in_language` call the language; by default, its own speakers."""
    return str(_locale(in_language or code).languages.get(code, code))


def text_direction(code: str) -> str:
    """`ltr` or `rtl`."""
    return _locale(code).text_direction


@cache
def _locale(code: str) -> Locale:
    try:
        return Locale.parse(code)
    except (UnknownLocaleError, ValueError):
        return Locale("en")


@cache
def _codes() -> dict[str, str]:
    named = map(str, Locale("en").languages)
    known = {code: code for code in named if code.isalpha() and code not in ("und", "mul", "zxx")}
    aliases = {old: new.split("_")[0] for old, new in get_global("language_aliases").items()}
    codes = known | {old: new for old, new in aliases.items() if new in known}
    return {tag: _MERGED.get(code, code) for tag, code in codes.items()}


@cache
def _names() -> dict[str, str]:
    codes = sorted(set(_codes().values()), key=len, reverse=True)
    own = {language_name(code).casefold(): code for code in codes if len(code) == 2}
    return own | {language_name(code, "en").casefold(): code for code in codes}
