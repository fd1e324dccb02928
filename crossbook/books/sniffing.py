"""What a file is. Its content decides where it is unmistakable, and its name otherwise."""

import posixpath
import re
from enum import Enum, auto

from crossbook.errors import InputError

FORMATS = "PDF, EPUB, Word, ODT, HTML, Markdown, notebooks, LaTeX, text, Book JSON, course exports and zips of these"


class Format(Enum):
    JSON = auto()
    MARKDOWN = auto()
    HTML = auto()
    LATEX = auto()
    RST = auto()
    RTF = auto()
    COURSE_MESSAGE = auto()
    TEXT = auto()


_BY_ENDING = {
    **dict.fromkeys((".md", ".markdown", ".mdx", ".rmd", ".qmd", ".myst"), Format.MARKDOWN),
    **dict.fromkeys((".html", ".htm", ".xhtml"), Format.HTML),
    **dict.fromkeys((".tex", ".latex", ".ltx"), Format.LATEX),
    ".rst": Format.RST,
}
_BINARY_ENDINGS = (".pdf", ".epub", ".docx", ".odt", ".zip", ".imscc")
_GLOSSARY_ENDINGS = (".csv", ".tsv", ".ttl", ".rdf", ".tbx", ".nt", ".jsonld", ".tmx")
_OTHER_FILES = [
    (rb"\xd0\xcf\x11\xe0", "an old Office file, or one with a password. Save it as .docx without a password"),
    (
        rb"\x1f\x8b|Rar!|7z\xbc\xaf|BZh\d1AY|\xfd7zXZ|.{257}ustar",
        "an archive, but not a zip. Pack it as a zip; from Moodle, export an IMS Content Package",
    ),
    (
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|AT&TFORM",
        "a picture or a scan. Run OCR on it, for example with ocrmypdf, and upload the PDF",
    ),
    (rb".{60}BOOKMOBI", "a Kindle book. Upload its EPUB or PDF edition"),
    (rb"%!PS", "PostScript. Convert it to PDF"),
    (rb"version https://git-lfs", "only a Git LFS pointer. Run `git lfs pull` to get the file itself"),
]
_CONTROL_BYTES = bytes([*range(1, 9), *range(14, 26), *range(28, 32)])
_UNMISTAKABLE = [
    (Format.RTF, re.compile(r"\{\\rtf")),
    (Format.JSON, re.compile(r'\{\s*"[^"\n]*"\s*:|\[\s*\{\s*"')),
    (Format.HTML, re.compile(r"(?is)(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*+<(?:!doctype html|html)\b")),
    (Format.COURSE_MESSAGE, re.compile(r"(?:<\?xml[^>]*>\s*)?<(?:\w+:)?(?:topic|assignment)\b[^>]*imsglobal")),
    (Format.LATEX, re.compile(r"(?:%.*\n\s*)*+\\documentclass")),
]
_LIKELY = [
    (Format.LATEX, re.compile(r"(?m)^\\(?:begin\{document\}|(?:chapter|section)\*?\{)")),
    (Format.MARKDOWN, re.compile(r"\A#{1,6} +\S|\n\n#{1,6} +\S.*\n\n|\A---\n\w+:")),
    (Format.HTML, re.compile(r"(?i)\A<(?:h[1-6]|p|div|body|head|meta|section|article)\b")),
]


def is_pdf(start: bytes) -> bool:
    """Some servers put a few bytes before the signature. A text that merely mentions it is no PDF."""
    return not is_zip(start) and bool(re.search(rb"\A%PDF-|%PDF-\d\.\d\s*[\r\n]", start[:1024]))


def is_zip(start: bytes) -> bool:
    return start.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def check_is_text(data: bytes, name: str) -> None:
    start = data[:4096]
    for signature, advice in _OTHER_FILES:
        if re.match(signature, start, re.DOTALL):
            raise InputError(f"{name} is {advice}.")
    wide = start.startswith((b"\xff\xfe", b"\xfe\xff"))
    if not wide and len(start) - len(start.translate(None, _CONTROL_BYTES)) > 2 + len(start) / 50:
        raise InputError(f"{name} is damaged, or of a format that Crossbook does not read. It reads {FORMATS}.")


def text_format(text: str, name: str) -> Format:
    ending = posixpath.splitext(name)[1].lower()
    start = text.lstrip()[:100_000]
    found = next((kind for kind, pattern in _UNMISTAKABLE if pattern.match(start)), None) or _BY_ENDING.get(ending)
    found = found or next((kind for kind, pattern in _LIKELY if pattern.search(start)), None)
    if ending in _BINARY_ENDINGS and found in (None, Format.HTML):
        # Importing it would replace a book with a login page or an error message.
        actual = "a web page" if found else "plain text"
        raise InputError(
            f"{name} is not a {ending} file but {actual}, as a failed download leaves it. "
            f"Download it again, or rename it to {'.html' if found else '.txt'} if it is the book."
        )
    if ending in _GLOSSARY_ENDINGS or (not found and start.startswith("<?xml")):
        raise InputError(f"{name} is not a book. If it is a glossary, upload it as one. Books are {FORMATS}.")
    if ending in (".json", ".ipynb") and (not found or start.startswith(("{", "[", "/"))):
        return Format.JSON
    return found or Format.TEXT
