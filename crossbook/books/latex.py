"""LaTeX. Its includes are resolved here, inside the upload, and pandoc gets one source without the page layout."""

import re
from contextlib import suppress
from html import escape

from crossbook.books import pandoc, tex
from crossbook.books.finishing import clean_text
from crossbook.books.formulas import split_formulas
from crossbook.books.limits import MAX_TEXT_CHARACTERS
from crossbook.books.markup.pages import read_page
from crossbook.books.markup.types import REFERENCE_END, REFERENCE_START, Document
from crossbook.books.upload import Upload
from crossbook.errors import InputError, listing

_READER = "latex-auto_identifiers"
_VERBATIM = (
    r"\\begin\{(?P<kind>[vV]erbatim\*?|lstlisting|minted|alltt)\}.*?\\end\{(?P=kind)\}"
    r"|\\verb\*?(?P<bar>[^\w\s])[^\n]*?(?P=bar)"
)
_COMMENT = re.compile(
    rf"(?P<kept>{_VERBATIM}|\\(?:url|href)\{{[^{{}}]*\}}|\\[\\%])|%[^\n]*(?:\n[ \t]*(?!\n))?"
    r"|\\begin\{comment\}.*?\\end\{comment\}|\\iffalse\b(?:(?!\\else\b|\\if).)*?\\fi\b",
    re.DOTALL,
)
_INCLUDE = re.compile(
    rf"{_VERBATIM}"
    r"|\\(?:input|include|subfile|subfileinclude)(?:\s*\{(?P<file>[^{}#\\]+)\}|[ \t]+(?P<bare>[^\s{}#\\]+))"
    r"|\\(?:sub)?(?:import|inputfrom|includefrom)\*?\s*\{(?P<folder>[^{}]*)\}\s*\{(?P<imported>[^{}]+)\}"
    r"|\\(?:usepackage|RequirePackage)\s*(?:\[[^\]]*\])?\s*\{(?P<packages>[^{}]+)\}",
    re.DOTALL,
)
_GENERATED = (".ind", ".bbl", ".toc", ".gls", ".pdf_tex", ".pgf", ".tikz")
_DRAWING = re.compile(
    r"\\begin\{(tikzpicture|pspicture|picture|circuitikz|tikzcd|titlepage)\*?\}.*?\\end\{\1\*?\}", re.DOTALL
)
_THEOREM = re.compile(r"\\newtheorem\*?\s*\{[^{}]+\}\s*(?:\[\w+\])?\s*\{(?:[^{}]|\{[^{}]*\})+\}(?:\[\w+\])?")
_ENVIRONMENT = re.compile(r"\\(?:re)?newenvironment\*?\s*\{([\w*]+)\}\s*(?:\[[^\]]*\]\s*){0,2}(?=\{)")
# Definitions that program TeX itself. pandoc fails on them or never ends, and they hold no text.
_PROGRAMMING = re.compile(r"@|\\(?:if[a-z]*|expandafter|csname|catcode|[gex]?def|let|[be]group|(?:begin|end)group)\b")
_STRUCTURE = re.compile(r"\\(?:part|chapter|(?:sub)*section|(?:sub)?paragraph|item|label|ref|emph|caption|begin|end)$")
_LEVELS = {"chapter": 1, "section": 2, "subsection": 3, "subsubsection": 4}
_DIVISION = re.compile(r"\\(chapter|(?:sub){0,2}section)(\*?)\s*(?:\[[^\]]*\])?\s*(?=\{)")
_DIVISION_START = re.compile(r"(?=\\(?:chapter|(?:sub){0,2}section)\*?\s*[\[{])")
_FRAME = re.compile(r"\\begin\{frame\}(?:<[^<>]*>)?(?:\[[^\]]*\])*")
_MARKUP = re.compile(r"\\(?:begin|end|label|index|ref|cite)\{[^{}]*\}|\\[A-Za-z]+\*?|[{}]")
_GERMAN = dict(zip("aouAOUsz`'<>=~-|\"", [*"äöüÄÖÜßß„“«»--", "", "", ""], strict=True))
_BABEL_NAMES = {
    "ngerman": "de",
    "naustrian": "de",
    "nswissgerman": "de",
    "frenchb": "fr",
    "francais": "fr",
    "american": "en",
    "british": "en",
    "brazil": "pt",
    "brazilian": "pt",
}
_DEEPEST = 30


def read_latex(upload: Upload, path: str) -> Document:
    includes = _Includes(upload, path)
    source = includes.source_of(path, above=())
    preamble, begins, body = source.partition(r"\begin{document}")
    preamble, body = (preamble, body.partition(r"\end{document}")[0]) if begins else ("", source)
    language = _language(preamble)
    if re.search(r"german|austrian", preamble):
        body = re.sub(
            rf"(?s){_VERBATIM}|(?<!\\)\"(?P<letter>[aouAOUsz`'<>=~|\"-])",
            lambda m: _GERMAN.get(m["letter"], m[0]),
            body,
        )
    body, macros = _take_macros(preamble, _DRAWING.sub("", body))
    body = _find_graphics(_mark_divisions(_mark_slides(body)), source, upload, path)
    failed: list[str] = []
    page = _convert(macros, _DIVISION_START.split(body), path, failed)
    page = re.sub(r'(data-reference="([^"]*)"[^<>]*>)\[[^<]*\]<', rf"\1{REFERENCE_START}\2{REFERENCE_END}<", page)
    document = read_page(f"<body>{page}", upload, path, typed_formulas=bool(failed))
    document.title, document.authors = (_field(command, source, macros, path) for command in ("title", "author"))
    document.title = document.title or _largest_on_title_page(source, macros, path)
    document.language, document.counts_headings = language, True
    document.missing_files += includes.missing
    if failed:
        document.warnings.append(f"The LaTeX of these parts could be read only as plain text: {listing(failed, 10)}.")
    return document


class _Includes:
    def __init__(self, upload: Upload, main: str) -> None:
        self.upload = upload
        self.main = main
        self.missing: list[str] = []
        self.room = MAX_TEXT_CHARACTERS

    def source_of(self, path: str, above: tuple[str, ...]) -> str:
        source = _COMMENT.sub(lambda match: match["kept"] or "", clean_text(self.upload.text(path)))
        self.room -= len(source) + 100
        if self.room < 0 or len(above) > _DEEPEST:
            raise InputError(f"{self.main} is too long, or nests its includes too deeply. Split it into several books.")
        source = re.split(r"(?m)^\\endinput\b", source)[0]
        if above and (own := re.search(r"(?s)\\begin\{document\}(.*)\\end\{document\}", source)):
            source = own[1] if r"\documentclass" in source else source
        return _INCLUDE.sub(lambda match: self._included(match, (*above, path)), source)

    def _included(self, match: re.Match[str], above: tuple[str, ...]) -> str:
        if match["packages"]:
            own = (self.upload.find(f"{name.strip()}.sty", self.main) for name in match["packages"].split(","))
            return match[0] + "".join(self.source_of(path, above) for path in own if path and path not in above)
        reference = (
            match["file"] or match["bare"] or (match["imported"] and f"{match['folder'] or '.'}/{match['imported']}")
        )
        if not reference:
            return match[0]
        reference = reference.strip(' "')
        if reference.endswith(_GENERATED):
            return ""
        places = (self.upload.find(reference, beside, (".tex", "")) for beside in (self.main, *reversed(above)))
        if (path := next(filter(None, places), None)) is None:
            self.missing.append(reference)
        return "" if path is None or path in above else self.source_of(path, above) + "\n"


def _language(preamble: str) -> str:
    stated = re.search(r"\[([^\]]*)\]\s*\{babel\}|\\set(?:main|default)language(?:\[[^\]]*\])?\{(\w+)\}", preamble)
    options = (stated[1] or stated[2] or "") if stated else ""
    name = main[1] if (main := re.search(r"main\s*=\s*(\w+)", options)) else options.split(",")[-1].strip()
    return _BABEL_NAMES.get(name, name)


def _take_macros(preamble: str, body: str) -> tuple[str, str]:
    """The body without its definitions, and those definitions of the whole source that pandoc can follow."""
    environments: dict[str, str] = {}
    texts = []
    for text in (preamble, body):
        while match := _ENVIRONMENT.search(text):
            end = tex.argument(text, tex.argument(text, match.end())[1])[1]
            environments.setdefault(match[1], text[match.start() : end])
            text = text[: match.start()] + text[end:]
        texts.append(text)
    body, own = tex.take_definitions(texts[1])
    lines = _THEOREM.findall(preamble + body)
    lines += [text for text in environments.values() if not _PROGRAMMING.search(text) and _is_balanced(text)]
    for macro in (tex.take_definitions(texts[0])[1] | own).values():
        if "@" in macro.name or _STRUCTURE.match(macro.name):
            continue
        recursive = re.search(re.escape(macro.name) + "(?![A-Za-z])", macro.body)
        if not recursive and not _PROGRAMMING.search(macro.body):
            default = "" if macro.default is None else f"[{macro.default}]"
            lines.append(rf"\renewcommand{{{macro.name}}}[{macro.arguments}]{default}{{{macro.body}}}")
    return _THEOREM.sub("", body), "\n".join(lines) + "\n"


def _is_balanced(text: str) -> bool:
    return sorted(re.findall(r"\\begin\{(.*?)\}", text)) == sorted(re.findall(r"\\end\{(.*?)\}", text))


def _mark_slides(body: str) -> str:
    """Each titled beamer frame is a section below the author's own. One that repeats the last title continues it."""
    pieces = _FRAME.split(body)
    last = ""
    for place, frame in enumerate(pieces[1:], 1):
        if named := re.match(r"\s*(?=\{)", frame) or re.search(r"\\frametitle\s*(?:<[^<>]*>)?\s*(?=\{)", frame):
            title, end = tex.argument(frame, named.end())
            heading = "" if title == last else rf"\subsubsection*{{{title}}}"
            pieces[place], last = f"{heading}{frame[: named.start()]}\n\n{frame[end:]}", title
    return "\n\n".join(pieces).replace(r"\end{frame}", "\n\n")


def _mark_divisions(body: str) -> str:
    """Parts and appendices in bookdown's spelling, which the numbering knows. Run-in headings are not sections."""
    body = re.sub(r"\\add(chap|sec)\b\*?", lambda m: r"\chapter*" if m[1] == "chap" else r"\section*", body)
    top = r"\\chapter*" if r"\chapter" in body else r"\\section*"
    front, main, rest = body.partition(r"\mainmatter")
    if main:
        body = re.sub(r"\\(chapter|(?:sub)*section)(?![*\w])", r"\\\1*", front) + rest
    body = re.sub(r"\\part\*?\s*(?:\[[^\]]*\])?\s*\{", top + "{(PART) ", body)
    body = re.sub(r"\\appendix\b", top + "{(APPENDIX)}", body)
    return re.sub(r"\\(?:sub)?paragraph\*?(?=\s*\{)", r"\n\n\\textbf", body)


def _find_graphics(body: str, source: str, upload: Upload, path: str) -> str:
    stated = re.search(r"\\graphicspath\s*\{((?:\s*\{[^{}]*\})+)", source)
    folders = re.findall(r"\{([^{}]*)\}", stated[1]) if stated else []

    def located(graphic: re.Match[str]) -> str:
        names = (f"{folder.rstrip('/')}/{graphic[2]}" for folder in folders)
        name = next((n for n in names if upload.find(n, path, ("", ".png", ".jpg", ".jpeg", ".pdf"))), graphic[2])
        return f"{graphic[1]}{{{name}}}"

    return re.sub(r"(\\includegraphics\*?\s*(?:\[[^\]]*\])?\s*)\{([^{}]+)\}", located, body)


def _convert(macros: str, divisions: list[str], path: str, failed: list[str]) -> str:
    """pandoc gives up on a whole source at one fault, so halve it until the fault costs only its own section."""
    source = "".join(divisions)
    # A macro that never ends must not use up the time of the whole book.
    seconds = 10 + len(source) / 20_000
    for preamble in (macros, "") if len(divisions) == 1 else (macros,):
        with suppress(InputError):
            # pandoc counts levels from the highest division that it sees. An empty heading is dropped later.
            return pandoc.to_html(rf"{preamble}\chapter*{{}}{source}".encode(), _READER, path, seconds=seconds)
    if len(divisions) == 1:
        return _as_plain_text(source, failed)
    middle = len(divisions) // 2
    return _convert(macros, divisions[:middle], path, failed) + _convert(macros, divisions[middle:], path, failed)


def _as_plain_text(source: str, failed: list[str]) -> str:
    heading = _DIVISION.match(source)
    title, end = tex.argument(source, heading.end()) if heading else ("", 0)
    label = re.match(r"\s*\\label\{([^{}]*)\}", source[end:])
    title = _MARKUP.sub("", title)
    failed.append(title or "the opening")
    text = "".join(_MARKUP.sub("", prose) + formula for prose, formula in split_formulas(source[end:]))
    paragraphs = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in text.split("\n\n"))
    if not heading:
        return paragraphs
    tag = f"h{_LEVELS[heading[1]]}"
    attributes = f'id="{escape(label[1]) if label else ""}" class="{"unnumbered" if heading[2] else ""}"'
    return f"<{tag} {attributes}>{escape(title)}</{tag}>{paragraphs}"


def _field(command: str, source: str, macros: str, path: str) -> str:
    if not (match := re.search(rf"\\{command}\s*(?:\[[^\]]*\])?\s*(?=\{{)", source)):
        return ""
    return _plain(tex.argument(source, match.end())[0], macros, path)


def _largest_on_title_page(source: str, macros: str, path: str) -> str:
    page = source.partition(r"\begin{titlepage}")[2].partition(r"\end{titlepage}")[0]
    for size in ("Huge", "huge", "LARGE"):
        if lines := [tex.argument(page, group.start())[0] for group in re.finditer(rf"\{{\s*\\{size}\b", page)]:
            return _plain(" ".join(lines), macros, path)
    return ""


def _plain(source: str, macros: str, path: str) -> str:
    value = re.sub(r"\\thanks\{[^{}]*\}|\\\\(?:\[[^\]]*\])?", " ", source)
    page = _convert(macros, [re.sub(r"\s*\\and\b", ",", value)], path, failed=[])
    return " ".join(block.text for block in read_page(f"<body>{page}", Upload(path, {}), path).blocks)
