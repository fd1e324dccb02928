"""Rewrites the fences and headings of R Markdown, Quarto and MyST as CommonMark.

pandoc's own Markdown reader knows none of the three, and takes exponential time on a div that is never closed.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from textwrap import dedent, indent

from crossbook.books import tex
from crossbook.books.limits import MAX_TEXT_CHARACTERS
from crossbook.books.markdown.metadata import split_front_matter
from crossbook.books.markdown.prose import mask_formula, to_commonmark
from crossbook.books.upload import Upload
from crossbook.errors import InputError

_FENCE = re.compile(r"(?P<indent>\s*)(?P<fence>`{3,}(?!.*```)|~{3,}|:{3,})\s*(?P<info>.*?)\s*")
_DIRECTIVE = re.compile(r"\{(?P<name>[A-Za-z][\w:-]*)(?P<options>[ ,].*)?\}\s*(?P<title>.*)")
_HEADING = re.compile(r"(?P<marks>#{1,6})(?:[^\S\n]+|(?=[A-ZÀ-Þ][a-zß-ÿ]+(?:\s|$)))(?P<title>.*)")
_ATTRIBUTES = re.compile(r"\{\s*(?:-|[#.:][^\W\d]|#\d|[\w-]+=)[^{}]*\}\s*$")
_TARGET = re.compile(r"\(([^()\s]+)\)=\s*")
_INCLUDE = re.compile(r"\s*\{\{<\s*include\s+(.+?)\s*>\}\}\s*")
_OPTION_LINES = re.compile(r"\A\s*(?:---\n.*?\n---[ \t]*(?:\n|\Z)|(?::[\w-]+:[^\n]*(?:\n|\Z))+)", re.DOTALL)
_CHUNK_OPTION = re.compile(r"^\s*#\|.*\n?", re.MULTILINE)
_CAPTION = re.compile(r"""(?:fig|tbl)[.-]cap\s*[=:]\s*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|(?<=: )(.+))""")
_GRAPHIC = re.compile(r"""include_graphics\(\s*(?:path\s*=\s*)?["']([^"']+)["']""")
_LANGUAGES = {
    *("r", "python", "julia", "bash", "sh", "sql", "stan", "rcpp", "stata", "sas", "ojs", "webr", "webr-r", "octave"),
    *("code", "code-cell", "code-block", "sourcecode"),
}
_NOT_TEXT = {
    *("toctree", "tableofcontents", "contents", "bibliography", "index", "raw", "eval-rst", "literalinclude", "css"),
    *("js", "tikz", "dot", "mermaid", "youtube", "video", "comment", "glue"),
}
_DEEPEST = 30


@dataclass(slots=True)
class Conventions:
    """What a project, or the start of a file, settles for all that follows."""

    macros: dict[str, tex.Macro] = field(default_factory=dict)
    shows_code: bool = True

    def with_settings_of(self, source: str) -> "Conventions":
        settings = re.findall(r"(?:opts_chunk\$set\([^)]{0,500}?\becho\s*=|^ +echo:)\s*([TFtf])", source, re.MULTILINE)
        return Conventions(dict(self.macros), settings[0] in "Tt" if settings else self.shows_code)


class Rewriter:
    def __init__(self, upload: Upload, path: str, conventions: Conventions) -> None:
        self.upload = upload
        self.path = path
        self.conventions = conventions
        self.missing_files: list[str] = []
        self.warnings: list[str] = []
        self._including = [path]
        self._depth = 0
        self._room = MAX_TEXT_CHARACTERS

    def rewrite(self, source: str) -> str:
        self._depth += 1
        self._room -= len(source) + 100
        if self._depth > _DEEPEST or self._room < 0:
            raise InputError(f"{self.path} is too long, or nests its boxes and includes too deeply. Split it up.")
        rewritten = "".join(self._pieces(iter(source.split("\n"))))
        self._depth -= 1
        return rewritten

    def _pieces(self, lines: Iterator[str]) -> Iterator[str]:
        prose: list[str] = []
        target = ""
        for line in lines:
            if line.lstrip().startswith("<!--"):
                line = _after_comment(line, lines)
            if (block := self._block(line, lines)) is not None:
                yield self._prose("\n".join(prose)) + block + "\n"
                prose = []
            elif heading := _HEADING.fullmatch(line):
                prose.append(_heading(heading["marks"], heading["title"], target))
            elif re.fullmatch(r"(?:=+|-{3,})\s*", line) and prose and _ATTRIBUTES.search(prose[-1]):
                prose[-1] = _heading("#" if "=" in line else "##", prose[-1], target)
            else:
                prose.append(line)
            if line.strip():
                target = label[1] if (label := _TARGET.fullmatch(line)) else ""
        yield self._prose("\n".join(prose))

    def _prose(self, text: str) -> str:
        return to_commonmark(text, self.conventions.macros, self.path) if text.strip() else "\n"

    def _block(self, line: str, lines: Iterator[str]) -> str | None:
        if included := _INCLUDE.fullmatch(line):
            return self._include(included[1].strip("\"'"))
        if not (opening := _FENCE.fullmatch(line)):
            return None
        fence, info = opening["fence"], opening["info"]
        directive = _DIRECTIVE.fullmatch(info)
        if fence[0] == ":" and (not directive or directive["options"]):
            return indent(self._div(info.strip(": ")), opening["indent"])
        content = dedent("\n".join(self._until_closed(fence, lines)))
        if directive:
            block = self._directive(directive["name"].lower(), directive["options"] or "", directive["title"], content)
        elif info == "math":
            block = self._formula(content)
        else:
            block = f"{fence}{info if info.startswith('{=') else ''}\n{content}\n{fence}"
        return indent(block, opening["indent"]) + "\n"

    def _until_closed(self, fence: str, lines: Iterator[str]) -> Iterator[str]:
        heading = ""
        for line in lines:
            if line.strip().startswith(fence) and not line.strip().strip(fence[0]):
                return
            heading = heading or (line[:60] if _HEADING.fullmatch(line) else "")
            yield line
        if heading:
            self.warnings.append(f"A {fence} in {self.path} is never closed, so {heading!r} is no section. Close it.")

    def _div(self, info: str) -> str:
        if not info:
            return "\n</div>\n"
        title = re.search(r'\b(?:name|title)="([^"]+)"', info)
        classes = re.findall(r"(?:^|(?<=[{ ])\.)([\w-]+)", info)
        # Quarto's content for one output format: take what its web edition shows.
        if (when := re.search(r"when-format=\W?(\w+)", info)) and ("content-hidden" in classes) != (when[1] == "html"):
            classes = [] if "content-hidden" in classes or when[1] == "html" else ["hidden"]
        return f'\n<div class="{" ".join(classes)}">\n\n{self._caption(title[1] if title else "")}'

    def _directive(self, name: str, options: str, title: str, content: str) -> str:
        if name in _LANGUAGES or (options and not _is_prose_chunk(name)):
            return self._chunk(options, content)
        content = _OPTION_LINES.sub("", content)
        if name in _NOT_TEXT:
            return ""
        if name == "include":
            return self._include(title)
        if name == "math":
            return self._formula(f"{title} {content}")
        if name in ("figure", "image"):
            caption = self.rewrite(content.lstrip(": "))
            return f'\n<figure><img src="{html.escape(title)}"><figcaption>\n\n{caption}\n</figcaption></figure>\n'
        named = re.search(r"""name\s*=\s*["'](.+?)["']""", options)
        kind = "" if name.startswith(("grid", "tab-set", "div", "container", "only")) else "box"
        return (
            f'\n<div class="{kind}">\n\n{self._caption(named[1] if named else title)}{self.rewrite(content)}\n</div>\n'
        )

    def _chunk(self, options: str, content: str) -> str:
        """Code is not run. What the built book hides is left out, and a figure keeps its caption."""
        stated = _OPTION_LINES.match(content)
        options += "\n" + "".join(_CHUNK_OPTION.findall(content)) + (stated[0] if stated else "")
        if child := re.search(r"""child\s*[=:]\s*(?:c\()?["']([^"']+)""", options):
            return self._include(child[1])
        if re.search(r"include\s*[=:]\s*[Ff]|remove[-_]cell", options):
            return ""
        echo = re.search(r"echo\s*[=:]\s*(\w)", options)
        shown = (echo[1] not in "Ff" if echo else self.conventions.shows_code) and "remove-input" not in options
        code = _CHUNK_OPTION.sub("", _OPTION_LINES.sub("", content)).strip("\n")
        pieces = [code_block(code)] if shown and code.strip() else []
        pieces += [f'\n<p><img src="{html.escape(source)}"></p>\n' for source in _GRAPHIC.findall(code)]
        if (caption := _CAPTION.search(options)) and not (text := "".join(caption.groups(""))).startswith("(ref:"):
            pieces.append("\n" + self._prose(text.replace("\\\\", "\\").replace('\\"', '"')))
        return "\n".join(pieces)

    def _formula(self, source: str) -> str:
        if "&" in source and r"\begin" not in source:
            source = rf"\begin{{aligned}}{source}\end{{aligned}}"
        return f"\n{mask_formula(f'$${tex.expand(source, self.conventions.macros)}$$')}\n"

    def _caption(self, title: str) -> str:
        return f"<strong>{self._prose(title).strip()}</strong>\n\n" if title.strip() else ""

    def _include(self, reference: str) -> str:
        path = self.upload.find_upwards(reference, self._including[-1])
        if path is None:
            self.missing_files.append(reference)
        if path is None or path in self._including:
            return ""
        self._including.append(path)
        included = self.rewrite(split_front_matter(self.upload.text(path))[1])
        self._including.pop()
        return f"\n{included}"


def code_block(code: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", code)), default=0))
    return f"{fence}\n{code}\n{fence}"


def _is_prose_chunk(engine: str) -> bool:
    """bookdown's theorems and custom blocks are chunks that hold Markdown."""
    theorems = ("theorem", "lemma", "corollary", "proposition", "conjecture", "definition", "example", "exercise")
    return engine in (*theorems, "proof", "remark", "solution", "block", "block2", "asis")


def _heading(marks: str, title: str, target: str) -> str:
    attributes = match[0] if (match := _ATTRIBUTES.search(title)) else ""
    title = re.sub(r"\s#+$", "", title.removesuffix(attributes).rstrip())
    anchor = own[1] if (own := re.search(r"#([^\s{}]+)", attributes)) else target
    unnumbered = re.search(r"[{\s]-[\s#}]|\.unnumbered", attributes)
    anchor = anchor.replace('"', "")
    kept = [f'id="{anchor}"'] * bool(anchor) + [".unnumbered"] * bool(unnumbered)
    return f"\n{marks} {title}" + (f" {{{' '.join(kept)}}}" if kept else "")


def _after_comment(line: str, lines: Iterator[str]) -> str:
    while "-->" not in line:
        line = next(lines, "-->")
    return line.partition("-->")[2]
