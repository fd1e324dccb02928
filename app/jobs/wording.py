"""A job's errors and warnings in the language of a page.

They are stored in English, as the API and the commands give them. `strings.toml` has each one's wording with blanks,
by which it is recognised.
"""

import re
from contextlib import suppress
from functools import cache

from babel.numbers import format_decimal

from app.pages.strings import all_strings, translate
from crossbook.errors import InputError
from crossbook.languages import language_name, parse_language

_BLANK = re.compile(r"{(\w+)}")
_MORE = re.compile(r" and ([\d,]+) more$")
_NEXT_WARNING = re.compile(r"(?<=\.) (?=Terms (?:with|of) )")
"""A glossary without usable terms is refused with all of its warnings."""


def in_language(message: str, language: str) -> tuple[str, str]:
    """The message and the language that it is in, which is English if it has no translation."""
    for key, pattern in _patterns().items() if language != "en" else ():
        if match := pattern.fullmatch(message):
            blanks = {name: _blank(name, value, language) for name, value in match.groupdict().items()}
            return translate(language, key, **blanks), language
    return message, "en"


def _blank(name: str, value: str, language: str) -> str:
    if name == "message":
        return " ".join(in_language(message, language)[0] for message in _NEXT_WARNING.split(value))
    if name == "cause":
        return in_language(value, language)[0]
    if name in ("number", "limit", "other_limit") and (digits := value.replace(",", "")).isdecimal():
        return format_decimal(int(digits), locale=language)
    if name in ("language", "other_language"):
        with suppress(InputError):
            return language_name(parse_language(value), language)
    if name == "names" and (more := _MORE.search(value)):
        rest = _blank("number", more[1], language)
        return translate(language, "desk.and_more", names=value[: more.start()], number=rest)
    return value


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    """Those that start with words of their own come first, since they may quote another; then the longest."""
    wordings = {key: str(wording["en"]) for key, wording in all_strings().items() if key.startswith("jobs.")}
    order = sorted(wordings, key=lambda key: (wordings[key].startswith("{"), -len(wordings[key])))
    return {key: _pattern(wordings[key]) for key in order}


def _pattern(wording: str) -> re.Pattern[str]:
    """Each blank ends at the first place where it can, so that no file name can make the search slow."""
    start, *rest = _BLANK.split(wording)
    groups = [f"(?P<{name}>.+?){re.escape(text.format())}" for name, text in zip(rest[::2], rest[1::2], strict=True)]
    return re.compile(
        re.escape(start.format()) + "".join(f"(?>{group})" for group in groups[:-1]) + "".join(groups[-1:])
    )
