"""YAML, as front matter and as project files."""

import re
from typing import Any

import yaml

from crossbook.books.markup.types import Document

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?!\s*\n)(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_FIELD = re.compile(r"^([\w-]+):[ \t]*(.*)$", re.MULTILINE)


def load_yaml(source: str) -> Any:
    """Every value stays text, so `lang: no` is Norwegian and tags such as `!expr` do no harm."""
    return yaml.load(source.expandtabs(2), Loader=yaml.BaseLoader)


def split_front_matter(source: str) -> tuple[dict[str, Any], str]:
    match = _FRONT_MATTER.match(source)
    if not match or not _FIELD.search(match[1]):
        return {}, source
    try:
        fields = load_yaml(match[1])
    except yaml.YAMLError:  # Usually a colon in a title without quotes.
        fields = {key: value.strip("\"' ") for key, value in _FIELD.findall(match[1])}
    return (
        ({key.lower(): value for key, value in fields.items()}, source[match.end() :])
        if isinstance(fields, dict)
        else ({}, source)
    )


def field(fields: Any, *path: str) -> Any:
    """The value at this path of keys, or None."""
    for key in path:
        fields = fields.get(key) if isinstance(fields, dict) else None
    return fields


def describe(document: Document, fields: Any) -> None:
    """Take the title, language, authors and licence that the fields give."""
    document.title = _words(field(fields, "title")) or document.title
    document.language = _words(field(fields, "lang") or field(fields, "language")) or document.language
    document.authors = _words(field(fields, "author") or field(fields, "authors")) or document.authors
    document.license = _words(field(fields, "license")) or document.license


def _words(value: Any) -> str:
    values = value if isinstance(value, list) else [value]
    names = [field(one, "name") or field(one, "text") or one for one in values]
    text = ", ".join(name for name in names if isinstance(name, str))
    return " ".join(re.sub(r"<[^<>]*>|`r [^`]*`|\*\*|\\\\", " ", text).split())
