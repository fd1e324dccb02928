"""The terms in one cell, as people type them: `mean / average (also: arithmetic mean)`."""

import re
from collections.abc import Callable, Iterable

from crossbook.glossaries.entries import without_html

_QUOTED = re.compile(r'(?:^|(?<=[|;,\n])) *"((?:[^"]|"")+)" *(?=$|[|;,\n])')
_REFERENCE = re.compile(r' *(?:"((?:[^"]|"")+)" *(?=$|[|;\n])|([^|;\n]+))')
_EMPHASIS = re.compile(r"(?<![\w*])\*{1,2}(?=\S)([^*]+)\*{1,2}")
# A bracket that touches a word belongs to it: AR(1), (co)variance.
_ASIDE = re.compile(r"(?<![\w)\]])(?:\(([^()]*)\)|\[([^\[\]]*)\])(?![\w-])")
_ALSO = re.compile(
    r"^[^:]{0,30}\b(?:also|auch|aussi|también|anche|ook|short|kurz|syn\w*|abbr\w*|abk\w*|pl|plural)\.?:\s*"
    r"|^(?:also|auch|aussi|or|oder|ou|syn\.|abbr\.|abk\.)\s+",
    re.IGNORECASE,
)
_ABBREVIATION = re.compile(r"[A-Z][A-Za-z]?[A-Z][A-Z0-9]{0,5}")
# Not inside a number, a bracket or an elision: 0,5 and N,N-dimethyl and ARMA(p, q) and "Ober-, Unter- und Mittelwert".
_SEPARATOR = re.compile(
    r"[\n\r]|(?:[;；，、،]|(?<![\d-]),(?![A-Zα-ω]['′]?-)|(?<=\d),(?!\d)|\s/|/\s)(?![^()\[\]]{0,40}[)\]])"
)
_GRAMMAR = re.compile(r"der|die|das|de|het|(?:n\.? ?)?[mfn]\.?|(?:pl|adj|v)\.|-\w{1,3}")
_WORDS_WITH_SLASHES = re.compile(r"[^\W\d]{4,}(?:/[^\W\d]{4,})+")
_PLACEHOLDERS = {"n/a", "#n/a", "#nv", "#ref!", "#value!", "#name?", "tbd", "todo", "k.a.", "k. a."}


def split_terms(cell: str) -> list[str]:
    """Text in quotation marks is one term, exactly as written."""
    terms: list[str] = []
    for index, part in enumerate(_QUOTED.split(cell)):
        terms += [part.replace('""', '"')] if index % 2 else _typed_terms(part, has_bars="|" in cell)
    return terms


def join_terms(terms: Iterable[str]) -> str:
    """A cell that `split_terms` reads back as these terms."""
    return _join(terms, split_terms)


def split_references(cell: str) -> list[str]:
    """Ids or terms of other concepts. An id may hold any punctuation, so only bars, semicolons and lines separate."""
    return [quoted.replace('""', '"') or bare.strip() for quoted, bare in _REFERENCE.findall(cell)]


def join_references(ids: Iterable[str]) -> str:
    """A cell that `split_references` reads back as these ids."""
    return _join(ids, split_references)


def _join(values: Iterable[str], split: Callable[[str], list[str]]) -> str:
    return " | ".join(
        value if '"' not in value and split(value) == [value] else '"' + value.replace('"', '""') + '"'
        for value in values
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

    text = _ASIDE.sub(take_aside, _EMPHASIS.sub(r"\1", without_html(text)))
    # Whoever separates with bars means commas and slashes as part of a term.
    parts = text.split("|") if has_bars else _SEPARATOR.split(text)
    terms: list[str] = []
    for part in parts + extra:
        term = " ".join(part.split())
        if ":" in term:
            term = _ALSO.sub("", term)
        # Dictionaries put gender and plural after the term: "Varianz, die, -en".
        if _is_term(term) and not (terms and not has_bars and _GRAMMAR.fullmatch(term)):
            terms += term.split("/") if not has_bars and _WORDS_WITH_SLASHES.fullmatch(term) else [term]
    return terms


def _is_term(text: str) -> bool:
    """Not `?`, `n/a`, or the dangling first half of `Test- / Validierungsdaten`."""
    return any(map(str.isalpha, text)) and not text.endswith("-") and text.casefold() not in _PLACEHOLDERS
