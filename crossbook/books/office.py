"""Word, OpenDocument and RTF files."""

import re

from crossbook.books import pandoc
from crossbook.books.markup.pages import read_page
from crossbook.books.markup.types import Document
from crossbook.books.upload import Upload

_TITLE_BLOCK = re.compile(r'<h1 class="title">.*?</h1>', re.DOTALL)


def read_office(data: bytes, reader: str, package: Upload) -> Document:
    """`package` holds the files inside it."""
    page = pandoc.to_html(data, reader, package.name, with_metadata=True)
    beside = "word/document.xml" if reader.startswith("docx") else "content.xml"
    document = read_page(_TITLE_BLOCK.sub("", page, count=1), package, beside, typed_formulas=False)
    if properties := package.find("docProps/core.xml") or package.find("meta.xml"):
        stated = package.xml(properties)
        document.title = document.title.strip("-") or stated.findtext(".//{*}title") or ""
        document.language = document.language or stated.findtext(".//{*}language") or ""
    return document
