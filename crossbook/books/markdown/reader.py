from typing import Any

from crossbook.books import pandoc
from crossbook.books.finishing import clean_text
from crossbook.books.markdown.dialects import Conventions, Rewriter, code_block
from crossbook.books.markdown.metadata import describe, field, split_front_matter
from crossbook.books.markdown.prose import unmask_formulas
from crossbook.books.markup.pages import read_page
from crossbook.books.markup.types import Document
from crossbook.books.upload import Upload
from crossbook.errors import InputError

_COMMONMARK = (
    "commonmark+attributes+bracketed_spans+definition_lists+fancy_lists+footnotes+implicit_figures+pipe_tables"
    "+raw_attribute+strikeout+subscript+superscript+alerts"
)
_LONGEST_OUTPUT = 1500


def read_markdown(source: str, upload: Upload, path: str, conventions: Conventions) -> Document:
    return _read([source], upload, path, conventions)


def read_notebook(notebook: Any, upload: Upload, path: str, conventions: Conventions) -> Document:
    cells = field(notebook, "cells")
    if not isinstance(cells, list) or not all(isinstance(cell, dict) for cell in cells):
        raise InputError(f"{path} is not a notebook of version 4. Open it in Jupyter and save it again.")
    document = _read([_cell_markdown(cell) for cell in cells] or [""], upload, path, conventions)
    describe(document, {key: field(notebook, "metadata", key) for key in ("title", "authors")})
    return document


def _read(sources: list[str], upload: Upload, path: str, conventions: Conventions) -> Document:
    """Each source is rewritten alone, so that a dollar sign or a fence left open in one cell ends with it."""
    sources = [clean_text(source) for source in sources]
    rewriter = Rewriter(upload, path, conventions.with_settings_of(sources[0]))
    fields, sources[0] = split_front_matter(sources[0])
    commonmark = "\n\n".join(map(rewriter.rewrite, sources))
    page = unmask_formulas(pandoc.to_html(commonmark.encode(), _COMMONMARK, path))
    document = read_page(f"<body>{page}", upload, path, typed_formulas=False)
    document.missing_files += rewriter.missing_files
    document.warnings += rewriter.warnings
    describe(document, fields)
    return document


def _cell_markdown(cell: dict[str, Any]) -> str:
    source = _joined(cell.get("source"))
    tags = str(field(cell, "metadata", "tags")).replace("_", "-")
    if "remove-cell" in tags:
        return ""
    if cell.get("cell_type") == "markdown":
        for name, bundle in (cell.get("attachments") or {}).items():
            source = source.replace(f"attachment:{name}", _data_address(bundle))
        return source
    if cell.get("cell_type") != "code":
        return source if split_front_matter(source)[0] else ""
    pieces = [code_block(source)] if source.strip() and "remove-input" not in tags else []
    for output in [] if "remove-output" in tags else cell.get("outputs") or []:
        text = _joined(field(output, "text") or field(output, "data", "text/plain"))
        if picture := _data_address(field(output, "data")):
            pieces.append(f'<p><img src="{picture}"></p>')
        elif text.strip() and field(output, "name") != "stderr":
            pieces.append(code_block(text[:_LONGEST_OUTPUT].rstrip()))
    return "\n\n".join(pieces)


def _data_address(bundle: Any) -> str:
    for media_type in ("image/png", "image/jpeg", "image/gif"):
        if encoded := _joined(field(bundle, media_type)):
            return f"data:{media_type};base64,{''.join(encoded.split())}"
    return ""


def _joined(lines: Any) -> str:
    return "".join(map(str, lines)) if isinstance(lines, list) else str(lines or "")
