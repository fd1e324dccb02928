"""The order of files that no project file lists."""

import posixpath
import re

from crossbook.books.markup.pages import parse_page
from crossbook.books.projects.types import Entry, Outline
from crossbook.books.upload import Upload
from crossbook.errors import listing

MARKDOWN_ENDINGS = (".rmd", ".qmd", ".md", ".markdown", ".myst", ".ipynb", ".rst")
_PAGES = (".html", ".htm", ".xhtml")
_SOURCES = (*MARKDOWN_ENDINGS, ".tex", *_PAGES)
_FINISHED = (".docx", ".odt", ".rtf", ".epub", ".pdf")
_LAST_RESORTS = ((".txt",), (".json",), (".zip", ".imscc"))
_FIGURE = re.compile(r"(?i)(?:^|/)(?:fig\w*|im(?:g|age)s?|graphics|plots|assets|libs|site_libs|[^/]*_(?:files|cache))/")
NOT_CHAPTERS = re.compile(
    r"(?i)(?:^|/)(?:_[^/]*|(?:licen[cs]e|copying|changelog|contributing|code_of_conduct|requirements|404|search"
    r"|genindex)\.\w+)(?:/|$)"
)


def loose_files(upload: Upload) -> Outline:
    """Without a project file: a main LaTeX file, else the documents in the order of their names."""
    files = [path for path in upload.paths if not NOT_CHAPTERS.search(path)]
    if mains := _main_latex_files(upload, files):
        return Outline([Entry(1, path) for path in mains], continuous=len(mains) == 1)
    top = min((path.count("/") for path in files), default=0)
    readmes = [path for path in files if path.count("/") == top and _stem(path) == "readme"]
    files = [path for path in files if path not in readmes and not _FIGURE.search(path)]
    documents = _one_form_each(_ending_in(files, _SOURCES + _FINISHED))
    sources = _ending_in(documents, _SOURCES)
    # Among many sources, a PDF or Word file is the same book built, or an attachment.
    chosen = sources if len(sources) > len(documents) / 2 else documents
    left_out = sorted(set(documents) - set(chosen))
    chosen = chosen or next(filter(None, (_ending_in(files, endings) for endings in _LAST_RESORTS)), readmes)
    chosen = sorted(
        chosen, key=lambda path: not (path.count("/") == top and _stem(path).partition(".")[0] in ("index", "preface"))
    )
    if chosen and _stem(chosen[0]).startswith("index") and chosen[0].lower().endswith(_PAGES):
        chosen = _in_order_of_links(upload, chosen)
    continuous = len(chosen) == 1 or chosen == _ending_in(chosen, (".tex",))
    outline = Outline([Entry(1, path) for path in chosen], continuous=continuous)
    if left_out:
        outline.document.warnings.append(f"These files were taken for attachments and left out: {listing(left_out)}.")
    return outline


def _stem(path: str) -> str:
    return posixpath.basename(path).lower().rpartition(".")[0].removesuffix(".nb")


def _ending_in(paths: list[str], endings: tuple[str, ...]) -> list[str]:
    return [path for path in paths if path.lower().endswith(endings)]


def _one_form_each(paths: list[str]) -> list[str]:
    """Of `mean.Rmd`, `docs/mean.html` and `mean.pdf`, the source."""
    ranks = {path: (_SOURCES + _FINISHED).index("." + path.lower().rpartition(".")[2]) for path in paths}
    best = {_stem(path): ranks[path] for path in sorted(paths, key=lambda path: -ranks[path])}
    return [path for path in paths if ranks[path] == best[_stem(path)]]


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
