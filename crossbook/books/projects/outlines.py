"""The order of a project's files, as its own tool would take it."""

import posixpath
import re
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from itertools import islice
from typing import Any

import yaml

from crossbook.books import tex
from crossbook.books.limits import MAX_SECTIONS
from crossbook.books.markdown import metadata
from crossbook.books.markdown.dialects import Conventions
from crossbook.books.markup.types import Document
from crossbook.books.projects.loose_files import MARKDOWN_ENDINGS, NOT_CHAPTERS, loose_files
from crossbook.books.projects.types import Entry, Outline
from crossbook.books.upload import Upload
from crossbook.errors import InputError

_DEEPEST = 20


def project_outline(upload: Upload) -> Outline:
    found = [(path, read) for names, read in _PROJECT_FILES if (path := upload.topmost(*names))]
    for path, read in sorted(found, key=lambda pair: pair[0].count("/")):
        if (outline := read(upload, path)).entries:
            return outline
    return loose_files(upload)


def _settings(upload: Upload, path: str | None) -> Any:
    try:
        return metadata.load_yaml(upload.text(path)) if path else None
    except (yaml.YAMLError, RecursionError) as error:
        cause = " ".join(str(error).replace('in "<unicode string>",', "at").split())[:200]
        raise InputError(f"{path} in {upload.name} is not valid YAML: {cause}. Correct it and try again.") from None


def _items(value: Any, level: int) -> list[Any]:
    if level > _DEEPEST:
        raise InputError(f"The project's table of contents has more than {_DEEPEST} levels. Flatten it.")
    return value if isinstance(value, list) else [value] if value else []


def _listed(entries: Iterator[Entry]) -> list[Entry]:
    """YAML's aliases let a small file list millions."""
    listed = list(islice(entries, MAX_SECTIONS + 1))
    if len(listed) > MAX_SECTIONS:
        raise InputError(f"The project's table of contents has more than {MAX_SECTIONS:,} entries. Split the book.")
    return listed


def _quarto(upload: Upload, path: str) -> Outline:
    def entries(items: Any, level: int) -> Iterator[Entry]:
        open_part = 0  # A part without a list of its own covers the chapters after it.
        for item in _items(items, level):
            part = metadata.field(item, "part") or metadata.field(item, "section")
            children = metadata.field(item, "chapters") or metadata.field(item, "contents")
            if isinstance(part, str):
                open_part = 0 if children else 1
                reference, title = (part, "") if part.lower().endswith(MARKDOWN_ENDINGS) else ("", part)
                yield Entry(level, reference, title, is_part=True)
                yield from entries(children, level + 1)
            elif isinstance(file := metadata.field(item, "href") or metadata.field(item, "file") or item, str):
                yield from [Entry(level + open_part, file)] if file.lower().endswith(MARKDOWN_ENDINGS) else []

    settings = _settings(upload, path)
    book = metadata.field(settings, "book")
    listed = list(
        entries(metadata.field(book, "chapters") or metadata.field(settings, "website", "sidebar", "contents"), 1)
    )
    if appendices := _listed(entries(metadata.field(book, "appendices"), 1)):
        listed += [Entry(1, title="(APPENDIX)"), *appendices]
    outline = Outline(listed, path, Document(counts_headings=bool(book)), _conventions(upload, path))
    for fields in (settings, metadata.field(settings, "website"), book):
        metadata.describe(outline.document, fields)
    return outline


def _jupyter_book(upload: Upload, path: str) -> Outline:
    def entries(items: Any, level: int) -> Iterator[Entry]:
        for item in _items(items, level):
            if not isinstance(item, dict):
                continue
            title = str(item.get("title") or item.get("caption") or item.get("part") or "")
            file, pattern = item.get("file") or item.get("root"), item.get("glob") or item.get("pattern")
            if isinstance(pattern, str):
                yield from (Entry(level, match) for match in _matching(upload, path, pattern))
            elif "url" not in item and (file or title):
                yield Entry(level, str(file or ""), title)
            below = level + bool((file or title) and "root" not in item)
            for key in ("parts", "chapters", "sections", "subtrees", "entries", "children"):
                yield from entries(item.get(key), below)

    settings = _settings(upload, path)
    project = metadata.field(settings, "project")
    config = upload.find("_config.yml", path)
    listed = _listed(entries(metadata.field(project, "toc") if project else settings, 1))
    outline = Outline(listed, path, conventions=_conventions(upload, path))
    about = project or _settings(upload, config)
    metadata.describe(outline.document, about)
    macros = metadata.field(about, "math") or metadata.field(
        about, "sphinx", "config", "mathjax3_config", "tex", "macros"
    )
    for name, definition in macros.items() if isinstance(macros, dict) else ():
        body = str(next(iter(_items(definition, 0)), ""))
        command = "\\" + name.lstrip("\\")
        outline.conventions.macros[command] = tex.Macro(command, body, len(set(re.findall(r"#\d", body))))
    return outline


def _bookdown(upload: Upload, path: str) -> Outline:
    settings = _settings(upload, upload.find("_bookdown.yml", path))
    files = metadata.field(settings, "rmd_files")
    files = (files.get("html") or files.get("latex")) if isinstance(files, dict) else files
    if not files:
        found = _matching(upload, path, "*.rmd")
        subfolders = metadata.field(settings, "rmd_subdir")
        files = [
            f for f in found if not NOT_CHAPTERS.search(f) and ("/" not in f or subfolders not in (None, "false", "no"))
        ]
        files.sort(key=lambda file: (file.lower() != "index.rmd", "/" in file))
    entries = [Entry(1, str(file)) for file in _items(files, 0)]
    outline = Outline(entries, path, Document(counts_headings=True), _conventions(upload, path), continuous=True)
    if first := entries and upload.find(entries[0].reference, path):
        metadata.describe(outline.document, metadata.split_front_matter(upload.text(first))[0])
    return outline


def _mkdocs(upload: Upload, path: str) -> Outline:
    def entries(items: Any, level: int) -> Iterator[Entry]:
        for item in _items(items, level):
            for title, target in item.items() if isinstance(item, dict) else [("", item)]:
                if not isinstance(target, str):
                    yield Entry(level, title=title)
                    yield from entries(target, level + 1)
                elif "://" not in target:
                    yield Entry(level, f"{metadata.field(settings, 'docs_dir') or 'docs'}/{target}", title)

    settings = _settings(upload, path)
    title = str(metadata.field(settings, "site_name") or "")
    return Outline(_listed(entries(metadata.field(settings, "nav"), 1)), path, Document(title=title))


def _summary(upload: Upload, path: str) -> Outline:
    """The list of links by which mdBook and GitBook order their files."""
    links = re.findall(r"(?m)^([ \t]*)(?:[-*+] +)?\[(.+)\]\(<?([^():#>]+)>?\)\s*$", upload.text(path))
    indents = sorted({len(indent.expandtabs(4)) for indent, _, _ in links})
    return Outline([Entry(1 + indents.index(len(gap.expandtabs(4))), file, title) for gap, title, file in links], path)


def _conventions(upload: Upload, path: str) -> Conventions:
    """Macros and chunk options, from where projects keep them for all chapters."""
    conventions = Conventions().with_settings_of(upload.text(path))
    shared = (
        r"(?i)(?:index\.[rq]?md|_?(?:common|setup)\.r|[^/]*(?:macro|preamble|header|def)[^/]*\.(?:tex|html|[rq]?md))"
    )
    for file in upload.paths:
        if re.fullmatch(shared, posixpath.basename(file)):
            source = upload.text(file)
            conventions = conventions.with_settings_of(source)
            conventions.macros |= tex.take_definitions(source)[1]
    return conventions


def _matching(upload: Upload, beside: str, pattern: str) -> list[str]:
    folder = posixpath.join(posixpath.dirname(beside), "")
    inside = (path.removeprefix(folder) for path in upload.paths if path.startswith(folder))
    return [
        path
        for path in inside
        if path.lower().endswith(MARKDOWN_ENDINGS) and fnmatchcase(path.lower(), pattern.lower())
    ]


_PROJECT_FILES: list[tuple[tuple[str, ...], Callable[[Upload, str], Outline]]] = [
    (("_quarto.yml", "_quarto.yaml"), _quarto),
    (("myst.yml",), _jupyter_book),
    (("_toc.yml",), _jupyter_book),
    (("_bookdown.yml", "index.rmd"), _bookdown),
    (("mkdocs.yml",), _mkdocs),
    (("summary.md",), _summary),
]
