import re

from crossbook.text.formulas import FORMULA

EXCERPT_CHARACTERS = 280

_TEX = re.compile(r"\\[a-zA-Z]+|[{}\\]")
_LONGEST_KEPT_FORMULA = 12


def excerpt(text: str, length: int = EXCERPT_CHARACTERS) -> str:
    """The start of a text as one line of plain prose, cut after a word."""
    prose = " ".join(_TEX.sub("", FORMULA.sub(_readable, text[: 20 * length])).split())
    if len(prose) <= length:
        return prose
    space = prose.rfind(" ", length // 2, length)
    return prose[: space if space > 0 else length].rstrip(",;:… ") + "…"


def _readable(formula: re.Match[str]) -> str:
    return formula[0].strip("$") if len(formula[0]) <= _LONGEST_KEPT_FORMULA and "\\" not in formula[0] else " … "
