"""The interface's words. `app/reader/strings.toml` holds the keys `reader.*`, each in all three languages."""

import tomllib
from functools import cache

from babel import Locale
from babel.numbers import format_decimal

from app.pages import FEATURES

INTERFACE_LANGUAGES = ("en", "de", "fr")

Wording = str | dict[str, str]
"""A sentence with `{names}` in it, or one for each plural form of `count`: `one` and `other`."""


@cache
def all_strings() -> dict[str, dict[str, Wording]]:
    return {
        f"{path.parent.name}.{key}": wordings
        for path in FEATURES.glob("*/strings.toml")
        for key, wordings in tomllib.loads(path.read_text("utf-8")).items()
    }


def translate(language: str, key: str, /, **values: object) -> str:
    wording = all_strings()[key][language]
    if isinstance(count := values.get("count"), int):
        values["count"] = format_decimal(count, locale=language)
    if isinstance(wording, dict):
        assert isinstance(count, int), f"{key} needs a count."
        wording = wording.get(Locale(language).plural_form(count), wording["other"])
    return wording.format_map(values)
