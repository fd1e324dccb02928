"""The terms in one cell, as people type them: `mean / average (also: arithmetic mean)`."""

import re
from collections.abc import Iterable

_QUOTED = re.compile(r'(?:^|(?<=[|;,\n]))\s*"((?:[^"]|"")+)"\s*(?=$|[|;,\n])')
_EMPHASIS = re.compile(r"(?<![\w*])\*{1,2}(?=\S)([^*]+)\*{1,2}")
# A bracket that touches a word belongs to it: AR(1), (co)variance.
_ASIDE = re.compile(r"(?<![\w)\]])(?:\(([^()]*)\)|\[([^\[\]]*)\])(?![\w-])")
_ALSO = re.compile(
    r"^[^:]{0,30}\b(?:also|auch|aussi|también|anche|ook|short|kurz|syn\w*|abbr\w*|abk\w*|pl|plural)\.?:\s*"
    r"|^(?:also|auch|aussi|or|oder|ou|syn\.|abbr\.|abk\.)\s+",
    re.IGNORECASE,
)
_ABBREVIATION = re.compile(r"[A-Z][A-Za-z]?[A-Z][A-Z0-9]{0,5}")
_SEPARATOR = re.compile(r"[;\n\r；，、،]|(?<![\d-]),|(?<=\d),(?!\d)|\s/|/\s")
_WORDS_WITH_SLASHES = re.compile(r"[^\W\d]{4,}(?:/[^\W\d]{4,})+")
_PLACEHOLDERS = {"n/a", "#n/a", "#nv", "#ref!", "#value!", "#name?", "tbd", "todo", "k.a.", "k. a."}


def split_terms(cell: str) -> list[str]:
    """Text in quotation marks is one term, exactly as written."""
    terms = []
    for index, part in enumerate(_QUOTED.split(cell)):
        terms += [part.replace('""', '"')] if index % 2 else _typed_terms(part, has_bars="|" in cell)
    return terms


def join_terms(terms: Iterable[str]) -> str:
    """A cell that `split_terms` reads back as these terms."""
    return " | ".join(
        term if '"' not in term and split_terms(term) == [term] else '"' + term.replace('"', '""') + '"'
        for term in terms
    )


def _typed_terms(text: str, *, has_bars: bool) -> list[str]:
    extra: list[str] = []

    def take_aside(match: re.Match[str]) -> str:
        aside = (match[1] or match[2] or "").strip()
        if also := _ALSO.match(aside):
            extra.extend(_SEPARATOR.split(aside[also.end() :]))
        elif _ABBREVIATION.fullmatch(aside):
            extra.append(aside)
        return " "

    text = _ASIDE.sub(take_aside, _EMPHASIS.sub(r"\1", text))
    # Whoever separates with bars means commas and slashes as part of a term.
    parts = text.split("|") if has_bars else _SEPARATOR.split(text)
    terms = []
    for part in parts + extra:
        term = " ".join(part.split())
        if ":" in term:
            term = _ALSO.sub("", term)
        if _is_term(term):
            terms += term.split("/") if not has_bars and _WORDS_WITH_SLASHES.fullmatch(term) else [term]
    return terms


def _is_term(text: str) -> bool:
    """Not `?`, `n/a`, or the dangling first half of `Test- / Validierungsdaten`."""
    return any(map(str.isalpha, text)) and not text.endswith("-") and text.casefold() not in _PLACEHOLDERS
