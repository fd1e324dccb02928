"""A text's first lines as plain prose, for lists of results and for platforms that set no formulas."""

import re
import unicodedata
from functools import lru_cache
from xml.etree.ElementTree import Element, ParseError, fromstring

from crossbook.books.formulas import Formula, split_formulas

EXCERPT_CHARACTERS = 280

_TEX = re.compile(r"\\[a-zA-Z]+|[{}\\]")
_OPEN_ITEM = re.compile(r"(\n[^\S\n]*[-*•] .*[\w)$])(?=\n[^\S\n]*[-*•] )")
_BULLET = re.compile(r"\n[^\S\n]*(?:[-*•] +)+")
_LONGEST_KEPT_TEX = 40
_LOWERED = dict(zip("0123456789+−=()aehijklmnoprstuvx,", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ,", strict=True))
_RAISED = dict(zip("0123456789+−=()abcdijkmnptxyT′″*∗", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈⁱʲᵏᵐⁿᵖᵗˣʸᵀ′″**", strict=True))
_ACCENTS = {"¯": "\u0304", "―": "\u0304", "ˆ": "\u0302", "˜": "\u0303", "˙": "\u0307", "→": "\u20d7"}
_LARGE_OPERATORS = frozenset("∑∏∫")
_RELATIONS = frozenset("=≠<>≤≥≈∼∈⊂→")


class _NotOneLineError(Exception):
    """The formula needs more than characters can show."""


def excerpt(text: str, length: int = EXCERPT_CHARACTERS) -> str:
    """The start of a text as one line, cut after a word. A formula is in Unicode if that can show it, or left out."""
    prose = ""
    for words, formula in split_formulas(_BULLET.sub("\n", _OPEN_ITEM.sub(r"\1;", "\n" + text[: 20 * length]))):
        prose += _TEX.sub("", words)
        if len(prose) > length and len(" ".join(prose.split())) > length:
            break
        prose += _readable(formula)
    prose = " ".join(prose.split())
    if len(prose) <= length:
        return prose
    space = prose.rfind(" ", length // 2, length)
    return prose[: space if space > 0 else length].rstrip(",;:… ") + "…"


def with_plain_formulas(title: str) -> str:
    """For places that take no markup, such as a window's title."""
    return "".join(words.replace("\\$", "$") + _readable(formula) for words, formula in split_formulas(title))


@lru_cache(maxsize=4096)
def _readable(source: str) -> str:
    if not source:
        return ""
    formula = Formula.parse(source)
    if len(formula.tex) > _LONGEST_KEPT_TEX:
        return " … "
    try:
        line = unicodedata.normalize("NFC", _line(fromstring(formula.as_html())))
    except (_NotOneLineError, ParseError):
        return " … "
    return f" {line} " if formula.display else line.strip()


def _line(element: Element) -> str:
    """Of MathML."""
    parts = [_line(child) for child in element]
    match element.tag, parts:
        case "mi" | "mn" | "mo" | "mtext", [] if element.text not in _LARGE_OPERATORS:
            text = element.text or ""
            return f" {text} " if text in _RELATIONS else text
        case "mspace", []:
            return " "
        case "math" | "mrow" | "mstyle", _:
            return "".join(parts)
        case "msub", [base, below]:
            return base + _index(below)
        case "msup", [base, above]:
            return base + _shifted(above, _RAISED)
        case "msubsup", [base, below, above]:
            return base + _index(below) + _shifted(above, _RAISED)
        case "mover", [base, accent] if len(base) == 1 and accent.strip() in _ACCENTS:
            return base + _ACCENTS[accent.strip()]
        case "msqrt", _:
            return "√" + _grouped("".join(parts))
        case "mfrac", [above, below] if "linethickness" not in element.attrib:
            return f"({_grouped(above)}/{_grouped(below)})"
    raise _NotOneLineError


def _index(text: str) -> str:
    """Unicode lowers few letters, and an index is still understood on the line."""
    return text if text.isalpha() and not set(text) <= _LOWERED.keys() else _shifted(text, _LOWERED)


def _shifted(text: str, characters: dict[str, str]) -> str:
    try:
        return "".join(characters[character] for character in text if character != " ")
    except KeyError:
        raise _NotOneLineError from None


def _grouped(text: str) -> str:
    return text if len(text) == 1 or text.isdecimal() else f"({text})"
