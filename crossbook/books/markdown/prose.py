"""The running text of Markdown's dialects, as CommonMark. Formulas are masked, since it would mangle them."""

import html
import re

from crossbook.books import pandoc, tex
from crossbook.books.formulas import Formula, split_formulas
from crossbook.books.markup.types import REFERENCE_END, REFERENCE_START

_CODE = re.compile(
    r"(?:\{(?P<role>[\w:-]+)\})?(?<!`)(?P<ticks>`+)(?!`)(?P<code>(?:[^\n]|\n(?!\n)){1,1000}?)(?P=ticks)(?!`)"
)
_COMPUTED = re.compile(r"(?:r|\{r\}|\{python\}|\{julia\})\s")
_MASKED_CODE = re.compile("\ufdd3([0-9a-f]*)\ufdd4")
_MASKED_FORMULA = re.compile("\ufdd5([0-9a-f]*)\ufdd6")
_ONLY_DEFINITIONS = re.compile(r"(?:\$\$?|\\[(\[])\s*\ufdd7[\s\ufdd7]*(?:\$\$?|\\[)\]])")
_NOT_PROSE = re.compile(r"(<pre\b.*?</pre>|<code\b.*?</code>|<[^<>]*>)", re.DOTALL)
_BRACKETED = r"(?:[^\[\]]|\[[^\[\]]{0,500}\]){1,2000}+"
_REWRITES = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"\\@ref\(([^()\s]+)\)", rf"{REFERENCE_START}\1{REFERENCE_END}"),
        (r"\\(?:eq|auto|c|C)?ref\{([^{}\s]+)\}", rf"{REFERENCE_START}\1{REFERENCE_END}"),
        (r"\[([^\[\]@]{0,40}?)-?@((?i:sec|fig|tbl|eq)-[\w-]*\w)\]", r"\1@\2"),
        (r"(?<!\w)@((?i:sec|thm|def|exm|exr|lem|lst|cor|prp)-[\w-]*\w)", rf"{REFERENCE_START}\1{REFERENCE_END}"),
        (r"(?<!\w)@((?i:fig|tbl|eq))-[\w-]*\w", r"\1."),
        (r"\[-?@([^\[\]]{1,200})\](?![(\[])", r"(\1)"),
        (rf"(?<!\\)\^\[({_BRACKETED})\]", r" (\1)"),
        (r"\{\{<.*?>\}\}|\\index\{(?:[^{}]|\{[^{}]*\})*\}|\\(?:label|[hv]space\*?)\{[^{}]*\}", ""),
        (
            r"\\(?:newpage|clearpage|pagebreak|noindent|(?:small|med|big)skip|(?:front|main|back)matter|printindex)\b",
            "",
        ),
        (r"^\(ref:[\w-]+\) |^\+\+\+.*|^\([\w:.-]+\)=[ \t]*$|^\[(?:TOC|\[_?TOC_?\])\]$", ""),
        (r"\\textbf\{([^{}]*)\}", r"**\1**"),
        (r"\\(?:emph|textit)\{([^{}]*)\}", r"*\1*"),
        (r"(?<=\ufdd6)\s?\{#eq-[^{}]*\}", ""),
        (r"(?<=\n\n)(?:Table)?: (.*?)(?:\{[#.t][^{}]*\})?$(?<=[^\n])(?=\n\n|\n?\Z)", r"\1"),
    )
]
_RULE = r" {0,3}-{3,}[- ]*"
_COLUMNS = r" {0,3}-{2,}(?: +-{2,})+ *"
# The tables that only pandoc's own Markdown has: grid, multiline and simple.
_TABLE = re.compile(
    r"^\+[-=:+]+\+ *\n(?:[|+].*\n)+"
    rf"|(?<=\n\n){_RULE}\n(?:.+\n){{1,5}}{_COLUMNS}\n(?:.*\n){{1,300}}?{_RULE}\n"
    rf"|(?<=\n\n)(?:.+\n)?{_COLUMNS}\n(?:.+\n)+",
    re.MULTILINE,
)


def to_commonmark(prose: str, macros: dict[str, tex.Macro], name: str) -> str:
    """`macros` gains those that the prose defines."""
    prose = _CODE.sub(_mask_code, prose)
    prose, defined = tex.take_definitions(prose, leaving="\ufdd7")
    prose = _ONLY_DEFINITIONS.sub("", prose).replace("\ufdd7", "")
    macros.update(defined)
    prose = _TABLE.sub(lambda table: _table(table[0], name), f"\n\n{prose}\n")[2:]
    masked = []
    for before, source in split_formulas(prose):
        if before.rpartition("\n")[2].lstrip().startswith(">"):
            source = re.sub(r"\n\s*>+", "\n", source)
        masked += [before, mask_formula(tex.expand(_MASKED_CODE.sub("", source), macros)) if source else ""]
    prose = "".join(masked)
    for pattern, replacement in _REWRITES:
        prose = pattern.sub(replacement, prose)
    return _MASKED_CODE.sub(_unmasked, prose)


def mask_formula(source: str) -> str:
    source = _MASKED_FORMULA.sub(lambda inner: _unmasked(inner).strip("$"), source)
    return f"\ufdd5{source.encode(errors='ignore').hex()}\ufdd6"


def unmask_formulas(page: str) -> str:
    """In indented code and in attributes, what looked like a formula goes back to what it was."""

    def as_formula(masked: re.Match[str]) -> str:
        return f'<span class="math">{html.escape(Formula.parse(_unmasked(masked)).as_text())}</span>'

    def as_source(masked: re.Match[str]) -> str:
        return html.escape(_unmasked(masked))

    pieces = _NOT_PROSE.split(page)
    return "".join(_MASKED_FORMULA.sub(as_source if odd % 2 else as_formula, text) for odd, text in enumerate(pieces))


def _unmasked(masked: re.Match[str]) -> str:
    return bytes.fromhex(masked[1]).decode()


def _mask_code(span: re.Match[str]) -> str:
    role, code = span["role"], span["code"]
    if role == "math":
        return mask_formula(f"${code}$")
    if role:
        text, _, label = code.removesuffix(">").partition("<")
        if role.endswith("ref") or role in ("eq", "doc"):
            return text.replace("%s", "").strip() if label else f"{REFERENCE_START}{text}{REFERENCE_END}"
        return f"({code})" if role.startswith("cite") else text.strip()
    if _COMPUTED.match(code):
        return "…"
    return f"\ufdd3{span[0].encode(errors='ignore').hex()}\ufdd4"


def _table(source: str, name: str) -> str:
    table = pandoc.to_html(_MASKED_CODE.sub(_unmasked, source).encode(), "markdown", name, seconds=20)
    return f"\ufdd3{' '.join(table.split()).encode().hex()}\ufdd4\n\n"
