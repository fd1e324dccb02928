"""Word, OpenDocument and RTF files."""

import io
import re
import zipfile

from lxml import etree

from crossbook.books import pandoc
from crossbook.books.markup.pages import read_page
from crossbook.books.markup.types import Document
from crossbook.books.office import odt, word
from crossbook.books.upload import Upload

_WORD_PARTS = ("word/document.xml", "word/styles.xml")
_ODT_PARTS = ("content.xml", "styles.xml", "meta.xml", "mimetype", "Pictures/", "media/")
_TITLE_BLOCK = re.compile(r'<h1 class="title">.*?</h1>', re.DOTALL)
_FORMULA_MARK = re.compile("\ufdd5(\\d+)\ufdd6")


def read_word(data: bytes, package: Upload) -> Document:
    """`package` holds the files inside it."""
    if all(path in package.paths for path in _WORD_PARTS):
        parts = {path: package.xml(path) for path in _WORD_PARTS}
        if word.make_explicit(*parts.values()):
            data = _repacked(package, package.paths, parts)
    page = pandoc.to_html(data, "docx", package.name, with_metadata=True)
    return _read(page, package, beside="word/document.xml", properties="docProps/core.xml")


def read_rtf(data: bytes, name: str) -> Document:
    return _read(pandoc.to_html(data, "rtf", name, with_metadata=True), Upload(name, {}), beside=name, properties="")


def read_odt(package: Upload) -> Document:
    """Each formula is a MathML file of its own, which pandoc drops. So it gets a mark in the formula's place."""
    content = package.xml("content.xml")
    odt.make_explicit(content, package.xml("styles.xml") if "styles.xml" in package.paths else None)
    formulas: dict[str, str] = {}
    for embedded in list(content.iter("{*}object")):
        path = package.find(embedded.get("{http://www.w3.org/1999/xlink}href", "missing") + "/content.xml")
        math = package.xml(path) if path else next(iter(embedded), None)
        if math is not None and str(math.tag).endswith("}math") and (frame := embedded.getparent()) is not None:
            mark = str(len(formulas))
            formulas[mark] = etree.tostring(math, encoding="unicode", with_tail=False)
            frame.clear(keep_tail=True)
            frame.tag, frame.text = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}span", f"\ufdd5{mark}\ufdd6"
    needed = [path for path in package.paths if path.startswith(_ODT_PARTS)]
    marked = _repacked(package, needed, {"content.xml": content})
    page = pandoc.to_html(marked, "odt", package.name, with_metadata=True)
    page = _FORMULA_MARK.sub(lambda mark: formulas.get(mark[1], ""), page)
    return _read(page, package, beside="content.xml", properties="meta.xml")


def _repacked(package: Upload, paths: list[str], changed: dict[str, etree._Element]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in paths:
            archive.writestr(path, etree.tostring(changed[path]) if path in changed else package.data(path))
    return packed.getvalue()


def _read(page: str, package: Upload, beside: str, properties: str) -> Document:
    document = read_page(_TITLE_BLOCK.sub("", page, count=1), package, beside, typed_formulas=False)
    for block in document.blocks:
        block.anchor = ""  # Made up by pandoc or the word processor, not by the author.
    if path := package.find(properties):
        stated = package.xml(path)
        document.title = document.title.strip("-") or stated.findtext(".//{*}title") or ""
        document.language = document.language or stated.findtext(".//{*}language") or ""
    return document
