"""Translation memories in TMX 1.1 to 1.4."""

import re
from functools import partial
from pathlib import Path

from crossbook.errors import InputError
from crossbook.glossaries.entries import clean_text, examples, language_of_tag
from crossbook.glossaries.limits import check_size
from crossbook.glossaries.markup import language_tag, local_name, parse_xml, plain_text
from crossbook.glossaries.types import ImportedMemory, TranslationUnit
from crossbook.isolation import run_isolated
from crossbook.progress import Progress

# OmegaT leaves its placeholders for formatting in the text: <a0>, </a0>, <br1/>.
_PLACEHOLDER = re.compile(r"</?[a-z]{1,4}\d{1,4}>|(<[a-z]{1,4}\d{1,4}/>)")


def read_memory(path: Path, *, name: str | None = None) -> ImportedMemory:
    """The distinct units that have text in at least two languages, in the file's order."""
    name = name or path.name
    check_size(path, name)
    return run_isolated(partial(_read, path, name), name=name)


def _read(path: Path, name: str, _: Progress) -> ImportedMemory:
    root = parse_xml(path.read_bytes(), name)
    if local_name(root).lower() != "tmx":
        raise InputError(f"{name} is XML with the root element <{local_name(root)}>. Export the memory as TMX.")
    units: dict[frozenset[tuple[str, str]], TranslationUnit] = {}
    unknown_tags = []
    untranslated = 0
    for element in root.iter("{*}tu"):
        unit: TranslationUnit = {}
        for segment in element.iterfind("{*}tuv/{*}seg"):
            tag = language_tag(next(segment.iterancestors())) or ""
            text = clean_text(_PLACEHOLDER.sub(lambda match: " " if match[1] else "", plain_text(segment)))
            if (language := language_of_tag(tag)) is None:
                unknown_tags.append(tag)
            elif text:
                unit.setdefault(language, text)
        if len(unit) > 1:
            units.setdefault(frozenset(unit.items()), unit)
        else:
            untranslated += 1
    warnings = []
    if unknown_tags:
        warnings.append(f"Segments with an unknown language tag were left out: {examples(unknown_tags)}.")
    if not units:
        raise InputError(" ".join([f"{name} has no unit with text in two languages.", *warnings, "Export it again."]))
    if untranslated:
        warnings.append(f"Units with text in fewer than two languages were left out: {untranslated:,}.")
    return ImportedMemory(list(units.values()), warnings)
