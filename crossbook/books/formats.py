"""Tells a file's format by its content and name, and hands it to that format's reader."""

import io
import posixpath
import re
from pathlib import Path

from crossbook.books import pandoc
from crossbook.books.book_json import parse_json, read_book_json
from crossbook.books.display import section_html
from crossbook.books.epub import CONTAINER, read_epub
from crossbook.books.latex import read_latex
from crossbook.books.limits import MAX_TEXT_CHARACTERS
from crossbook.books.markdown.dialects import Conventions
from crossbook.books.markdown.reader import read_markdown, read_notebook
from crossbook.books.markup.pages import read_page
from crossbook.books.markup.sections import to_book
from crossbook.books.markup.types import Block, Document
from crossbook.books.office.reader import read_odt, read_rtf, read_word
from crossbook.books.projects.cartridge import cartridge_outline, message_html
from crossbook.books.projects.joining import join_files
from crossbook.books.projects.outlines import project_outline
from crossbook.books.sniffing import FORMATS, Format, check_is_text, is_pdf, is_zip, text_format
from crossbook.books.text import text_blocks
from crossbook.books.types import Imported
from crossbook.books.upload import Upload
from crossbook.errors import InputError
from crossbook.progress import Progress, unwatched

_DEEPEST_ARCHIVE = 2


def read_format(path: Path, name: str, progress: Progress) -> Imported:
    if path.is_dir():
        return to_book(_read_files(Upload.of_folder(path, name), progress, depth=0))
    if _is_pdf_file(path):
        return _read_pdf(path, name, progress)
    upload = Upload(name, {posixpath.basename(name): path.read_bytes})
    read = _read_file(upload, upload.paths[0], Conventions(), progress, depth=0)
    return read if isinstance(read, Imported) else to_book(read)


def late_imports(path: Path) -> tuple[str, ...]:
    """The modules that reading this file needs and other formats do without."""
    return ("crossbook.books.pdf.reader",) if path.is_file() and _is_pdf_file(path) else ()


def _is_pdf_file(path: Path) -> bool:
    with path.open("rb") as file:
        return is_pdf(file.read(1024))


def _read_pdf(source: Path | bytes, name: str, progress: Progress) -> Imported:
    from crossbook.books.pdf.reader import read_pdf

    return read_pdf(source, name, progress)


def _read_file(
    upload: Upload, path: str, conventions: Conventions, progress: Progress, depth: int
) -> Document | Imported:
    data = upload.data(path)
    if is_zip(data):
        return _read_zip(data, path, progress, depth)
    if is_pdf(data):
        return _read_pdf(data, path, progress)
    check_is_text(data, path)
    text = upload.text(path)
    kind = text_format(text, path)
    # The other formats carry images, or far more markup than text.
    if kind in (Format.TEXT, Format.RST) and len(text) > MAX_TEXT_CHARACTERS:
        raise InputError(f"{path} has more than {MAX_TEXT_CHARACTERS:,} characters. Split it into several books.")
    match kind:
        case Format.JSON:
            content = parse_json(text, path)
            if (
                isinstance(content, dict)
                and "sections" not in content
                and ("cells" in content or "nbformat" in content)
            ):
                return read_notebook(content, upload, path, conventions)
            return read_book_json(content, path)
        case Format.MARKDOWN:
            return read_markdown(text, upload, path, conventions)
        case Format.HTML:
            return read_page(text, upload, path)
        case Format.LATEX:
            return read_latex(upload, path)
        case Format.RST:
            return read_page(pandoc.to_html(text.encode(), "rst", path), upload, path, typed_formulas=False)
        case Format.RTF:
            return read_rtf(data, path)
        case Format.COURSE_MESSAGE:
            return read_page(message_html(upload, path), upload, path)
        case Format.TEXT:
            return Document(text_blocks(text))


def _read_zip(data: bytes, name: str, progress: Progress, depth: int) -> Document:
    if depth > _DEEPEST_ARCHIVE:
        raise InputError(f"{name} lies in too many archives, one inside another. Unpack it and upload it by itself.")
    package = Upload.of_zip(io.BytesIO(data), name)
    if package.find("[Content_Types].xml"):
        if not any(path.startswith("word/") for path in package.paths):
            raise InputError(f"{name} is a spreadsheet or a slide show. Export it as PDF, or upload it as a glossary.")
        return read_word(data, package)
    if "content.xml" in package.paths and (kind := package.find("mimetype")):
        if (manifest := package.find("META-INF/manifest.xml")) and b"encryption-data" in package.data(manifest):
            raise InputError(f"{name} is protected by a password. Save it again without one.")
        if b"opendocument.text" not in package.data(kind):
            raise InputError(f"{name} is a spreadsheet or a slide show. Export it as PDF, or upload it as a glossary.")
        return read_odt(package)
    return _read_files(package, progress, depth)


def _read_files(upload: Upload, progress: Progress, depth: int) -> Document:
    if container := next((path for path in upload.paths if re.fullmatch(f"([^/]+/)?{CONTAINER}", path)), None):
        return read_epub(upload, container, progress)
    if upload.topmost("moodle_backup.xml"):
        raise InputError(f"{upload.name} is a Moodle backup. Export the book as an IMS Content Package instead.")
    manifest = upload.topmost("imsmanifest.xml")
    outline = cartridge_outline(upload, manifest) if manifest else project_outline(upload)
    if not outline.entries:
        raise InputError(f"{upload.name} holds no text that Crossbook can read. It reads {FORMATS}.")

    def read(path: str) -> Document:
        content = _read_file(upload, path, outline.conventions, unwatched, depth + 1)
        return _as_document(content) if isinstance(content, Imported) else content

    return join_files(outline, upload, read, progress)


def _as_document(imported: Imported) -> Document:
    """A PDF or Book JSON among other files. Page numbers would point into a file that is not kept, so they go."""
    book = imported.book
    document = Document(title=book.title, language=book.language, images=book.images, warnings=imported.warnings)
    for node in book.nodes():
        section = node.section
        if section.title:
            document.blocks.append(Block(section.title, level=node.depth + 1, anchor=section.id, url=section.url))
        if section.text:
            document.blocks.append(Block(section.text, section_html(section)))
    return document
