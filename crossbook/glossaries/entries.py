"""From entries as a file states them to a clean glossary. Every format ends here."""

import html
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from crossbook.decoding import is_garbled, storable
from crossbook.errors import InputError, listing
from crossbook.glossaries.limits import MAX_CONCEPTS, MAX_TERM_LENGTH
from crossbook.glossaries.types import Concept, Glossary, ImportedGlossary
from crossbook.languages import code_of_tag

# Joiners (U+200C, U+200D) stay: Persian and Indic spelling need them.
_INVISIBLE = re.compile("[\xad\u200b\u2060]")
# Terminology tools leave HTML in their exports.
_HTML_TAG = re.compile(r"</?(?:a|b|i|u|p|br|em|strong|sub|sup|span)(?: ?/?|(?: \w+)?=[^<>]*)>", re.IGNORECASE)
_HTML_ENTITY = re.compile(r"&#?\w{1,10};")

language_of_tag = lru_cache(maxsize=1024)(code_of_tag)


class Tagged(NamedTuple):
    text: str
    tag: str | None
    """The language tag as the file has it."""


@dataclass(slots=True)
class Entry:
    id: str = ""
    terms: list[Tagged] = field(default_factory=list)
    """Preferred ones first."""
    definitions: list[Tagged] = field(default_factory=list)
    broader: list[str] = field(default_factory=list)
    """Ids or terms of other entries."""


def clean_text(text: str) -> str:
    """One line in NFC, without HTML or characters that a reader cannot see or PostgreSQL cannot store."""
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", without_html(storable(text))).split()))


def without_html(text: str) -> str:
    text = _HTML_TAG.sub(lambda tag: " " if tag[0].strip("</> ").lower() in ("p", "br") else "", text)
    return _HTML_ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def examples(values: Iterable[str]) -> str:
    """The first few distinct values, for a message."""
    return listing((repr(value[:60]) for value in values), most=5)


def build_glossary(entries: Iterable[Entry], name: str, language: str | None) -> ImportedGlossary:
    """`language` is that of untagged text."""
    concepts: list[Concept] = []
    untagged: list[str] = []
    unknown_tags: list[str] = []
    too_long: list[str] = []
    for entry in entries:
        terms: dict[str, dict[str, None]] = {}
        for text, tag in entry.terms:
            if not (term := clean_text(text)):
                continue
            if len(term) > MAX_TERM_LENGTH:
                too_long.append(term)
            elif code := _language(tag, language):
                terms.setdefault(code, {})[term] = None
            elif tag:
                unknown_tags.append(tag)
            else:
                untagged.append(term)
        if terms:
            concepts.append(
                Concept(
                    id=clean_text(entry.id),
                    terms={code: list(terms[code]) for code in sorted(terms)},
                    definitions=_definitions(entry, language),
                    broader=entry.broader,
                )
            )
        if len(concepts) > MAX_CONCEPTS:
            raise InputError(f"{name} has more than {MAX_CONCEPTS:,} concepts. Export only your subject's part.")

    losses = [
        (untagged, "Terms without a language were left out: {}. Give their language with the upload, or tag them."),
        (unknown_tags, "Terms with an unknown language tag were left out: {}. Use codes such as de or pt-BR."),
        (too_long, f"Terms of more than {MAX_TERM_LENGTH} characters were left out: {{}}. Shorten them."),
    ]
    warnings = [message.format(examples(values)) for values, message in losses if values]
    if not concepts:
        advice = " ".join(warnings) or "It needs SKOS labels, TBX terms, or rows under headings such as en and de."
        raise InputError(f"{name} has no usable terms. {advice}")
    _check_letters(concepts, name)
    if repeated := _assign_ids(concepts):
        warnings.append(f"Several concepts have the same id, and were kept apart: {examples(repeated)}.")
    if missing := _resolve_broader(concepts):
        warnings.append(f"Broader concepts that are not in the glossary were left out: {examples(missing)}.")
    glossary = Glossary(concepts=concepts)
    if len(languages := glossary.concepts_per_language()) == 1:
        warnings.append(f"All terms are in one language ({min(languages)}), so they cannot link across languages.")
    return ImportedGlossary(glossary, warnings)


def _check_letters(concepts: list[Concept], name: str) -> None:
    sample = concepts[:1000]
    for code in sorted({code for concept in sample for code in concept.terms}):
        terms = [term for concept in sample for term in concept.terms.get(code, ())]
        if is_garbled(" ".join(terms)):
            raise InputError(
                f"The terms in {code} of {name} are garbled by an old encoding: {examples(terms)}. "
                "Save it as xlsx, or as CSV in UTF-8."
            )


def _language(tag: str | None, untagged: str | None) -> str | None:
    return untagged if not tag or tag == "und" else language_of_tag(tag)


def _definitions(entry: Entry, language: str | None) -> dict[str, str]:
    definitions: dict[str, str] = {}
    for text, tag in entry.definitions:
        if (code := _language(tag, language)) and (definition := clean_text(text)):
            definitions.setdefault(code, definition)
    return dict(sorted(definitions.items()))


def _assign_ids(concepts: list[Concept]) -> list[str]:
    """Make ids unique, and return those that the file repeats.

    A concept without one is named after its preferred term, which survives sorting the rows or adding some.
    """
    given = Counter(concept.id for concept in concepts if concept.id)
    taken = set(given)
    unclaimed = set(given)
    repeats: Counter[str] = Counter()
    for concept in concepts:
        if concept.id in unclaimed:
            unclaimed.remove(concept.id)
            continue
        base = concept.id = concept.id or (concept.terms.get("en") or concept.terms[min(concept.terms)])[0]
        while concept.id in taken:
            repeats[base] += 1
            concept.id = f"{base}-{repeats[base] + 1}"
        taken.add(concept.id)
    return [id for id, count in given.items() if count > 1]


def _resolve_broader(concepts: list[Concept]) -> list[str]:
    """Turn each reference into an id, and return those that name no concept."""
    ids = {concept.id for concept in concepts}
    by_term: dict[str, str] = {}
    if any(reference not in ids for concept in concepts for reference in concept.broader):
        for synonyms in (slice(1), slice(1, None)):
            for concept in concepts:
                for terms in concept.terms.values():
                    for term in terms[synonyms]:
                        by_term.setdefault(term.casefold(), concept.id)

    def find(reference: str) -> str | None:
        return reference if reference in ids else by_term.get(reference.casefold())

    missing = []
    for concept in concepts:
        found: dict[str, None] = {}
        for whole in filter(None, map(clean_text, concept.broader)):
            # A comma may be part of a term, so it separates only when the whole names nothing.
            for reference in [whole] if find(whole) else filter(None, map(str.strip, whole.split(","))):
                if (id := find(reference)) is None:
                    missing.append(reference)
                elif id != concept.id:
                    found[id] = None
        concept.broader = list(found)
    return missing
