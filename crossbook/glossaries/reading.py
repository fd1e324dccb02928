"""Reads a glossary file of any format."""

import gc
import re
from functools import partial
from pathlib import Path

from lxml import etree
from pyoxigraph import RdfFormat

from crossbook.decoding import decode_text
from crossbook.errors import InputError
from crossbook.glossaries import tbx
from crossbook.glossaries.entries import Entry, build_glossary
from crossbook.glossaries.limits import check_size
from crossbook.glossaries.markup import local_name, parse_xml
from crossbook.glossaries.skos import RDF, SKOS, read_skos
from crossbook.glossaries.spreadsheet import read_spreadsheet
from crossbook.glossaries.types import ImportedGlossary
from crossbook.isolation import run_isolated
from crossbook.languages import parse_language
from crossbook.progress import Progress
from crossbook.tables import WORKBOOK_SIGNATURES

_XML = re.compile(r"\s*<(?:[?!]|[\w:.-]+\s+[\w:.-]+\s*=|\w+>\s*<(?!\w+:/))")
_HTML = re.compile(r"\s*<(?:!doctype )?html", re.IGNORECASE)
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*["}]')
_TURTLE = re.compile(r"(?:\s|#[^\n]*+)*+(?:@prefix|@base|prefix\s+\S*:|base\s*<|<[^<>\n]*>\s+\S|_:)", re.IGNORECASE)
_TURTLE_SUFFIXES = {".ttl", ".trig", ".n3", ".nt", ".nq"}
_OTHER_FILES = {
    b"%PDF": "a PDF",
    b"\x1f\x8b": "compressed: unpack it first",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
}
_FORMATS = "Give the glossary as SKOS, TBX, CSV, xlsx or ods."


def read_glossary(path: Path, *, name: str | None = None, language: str | None = None) -> ImportedGlossary:
    """SKOS, TBX or a spreadsheet; the content tells which.

    `name` is what the user calls the file, when `path` is a temporary one. `language` is that of untagged terms.
    """
    name = name or path.name
    check_size(path, name)
    return run_isolated(partial(_read, path, name, parse_language(language) if language else None), name=name)


def _read(path: Path, name: str, language: str | None, _: Progress) -> ImportedGlossary:
    gc.disable()  # This process ends with the file, and makes millions of objects that all stay in use.
    data = path.read_bytes()
    for signature, kind in _OTHER_FILES.items():
        if data.startswith(signature):
            raise InputError(f"{name} is {kind}. {_FORMATS}")
    text = "" if data.startswith(WORKBOOK_SIGNATURES) else decode_text(data)
    if _HTML.match(text):
        raise InputError(f"{name} is a web page. {_FORMATS}")
    warnings: list[str] = []
    if _XML.match(text):
        entries = _read_xml(data, name)
    elif _JSON.match(text):
        entries = read_skos(text, RdfFormat.JSON_LD, name)
    elif _TURTLE.match(text) or (Path(name).suffix.lower() in _TURTLE_SUFFIXES and SKOS in text):
        # TriG includes Turtle and N-Triples.
        syntax = RdfFormat.N_QUADS if name.lower().endswith(".nq") else RdfFormat.TRIG
        entries = read_skos(text, syntax, name)
    else:
        entries, warnings = read_spreadsheet(path, name, language)
    imported = build_glossary(entries, name, language)
    return ImportedGlossary(imported.glossary, warnings + imported.warnings)


def _read_xml(data: bytes, name: str) -> list[Entry]:
    root = parse_xml(data, name)
    if local_name(root).lower() in tbx.ROOTS:
        return list(tbx.read_tbx(root))
    if RDF in root.nsmap.values():
        # lxml has settled the encoding and the entities, which the RDF parser would not do for every file.
        return read_skos(etree.tostring(root, encoding="utf-8"), RdfFormat.RDF_XML, name)
    raise InputError(f"{name} is XML with the root element <{local_name(root)}>, not a glossary. {_FORMATS}")
