"""The order of files that no project file lists."""

import posixpath
import re

from crossbook.books.finishing import listing
from crossbook.books.markup.pages import parse_page
from crossbook.books.projects.types import Entry, Outline
from crossbook.books.upload import Upload

MARKDOWN_ENDINGS = (".md", ".markdown", ".rmd", ".qmd", ".myst", ".ipynb", ".rst")
_PAGES = (".html", ".htm", ".xhtml")
_FAMILIES = (MARKDOWN_ENDINGS, (".tex",), _PAGES, (".docx", ".odt", ".rtf"), (".epub",), (".pdf",), (".txt",))
NOT_CHAPTERS = re.compile(
    r"(?i)(?:^|/)(?:_[^/]*|(?:licen[cs]e|copying|changelog|contributing|code_of_conduct|requirements|404|search"
    r"|genindex)\.\w+)(?:/|$)"
)
_OPENING = re.compile(r"(?i)(?:^|/)(?:index|readme|preface)\.\w+$")


def loose_files(upload: Upload) -> Outline:
    """Without a project file: a main LaTeX file, else the documents in the order of their names."""
    files = [path for path in upload.paths if not NOT_CHAPTERS.search(path)]
    readmes = [path for path in files if posixpath.basename(path).lower().startswith("readme")]
    files = [path for path in files if path not in readmes or path.count("/") > min(r.count("/") for r in readmes)]
    if mains := _main_latex_files(upload, files):
        return Outline([Entry(1, path) for path in mains], continuous=len(mains) == 1)
    documents = [path for path in files if path.lower().endswith(sum(_FAMILIES, ()))]
    # Sources win over what was built from them, and over the figures and data beside them.
    family = max(_FAMILIES[:-2], key=lambda endings: sum(path.lower().endswith(endings) for path in documents))
    chosen = [path for path in documents if path.lower().endswith(family)]
    if family in (_FAMILIES[3], _FAMILIES[4]) or not chosen:
        chosen = [path for path in documents if not path.lower().endswith(".txt")] or documents
    by_stem = {posixpath.splitext(path)[0]: path for path in sorted(chosen, key=_preference, reverse=True)}
    chosen = [path for path in chosen if path in set(by_stem.values())]
    chosen = chosen or [path for path in files if path.lower().endswith((".json", ".zip", ".imscc"))][:1] or readmes
    chosen.sort(key=lambda path: not (_OPENING.search(path) and path.count("/") == min(c.count("/") for c in chosen)))
    if family == _PAGES and chosen:
        chosen = _in_order_of_links(upload, chosen)
    outline = Outline([Entry(1, path) for path in chosen], continuous=len(chosen) == 1 or family == (".tex",))
    if left_out := [path for path in documents if posixpath.splitext(path)[0] not in by_stem]:
        outline.document.warnings.append(
            f"These files are not of the book's format and were left out: {listing(left_out, 10)}."
        )
    return outline


def _preference(path: str) -> int:
    return next(rank for rank, endings in enumerate(_FAMILIES) if path.lower().endswith(endings))


def _main_latex_files(upload: Upload, files: list[str]) -> list[str]:
    """The document that includes the most others, or all documents if none includes any."""
    sources = {path: re.sub(r"(?<!\\)%.*", "", upload.text(path)) for path in files if path.lower().endswith(".tex")}
    includes = {
        path: len(re.findall(r"\\(?:input|include|subfile|(?:sub)?import)\b", source.partition(r"\begin{document}")[2]))
        for path, source in sources.items()
        if r"\begin{document}" in source
        and not re.search(r"\{(?:standalone|subfiles)\}", source.partition("\\usepackage")[0])
    }
    most = max(includes, key=lambda path: (includes[path], len(sources[path])), default=None)
    return [most] if most and includes[most] > 1 else list(includes)


def _in_order_of_links(upload: Upload, pages: list[str]) -> list[str]:
    """A web book's first page links to the others in reading order."""
    links = (link.get("href", "").partition("#")[0] for link in parse_page(upload.text(pages[0]), pages[0]).iter("a"))
    known = set(pages)
    linked = [path for link in links if (path := upload.find(link, pages[0])) and path in known]
    return list(dict.fromkeys([pages[0], *linked, *pages]))
