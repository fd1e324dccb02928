"""TeX formulas inside a section's text."""

import re

_MATH_ENVIRONMENT = r"(?:equation|align|alignat|eqnarray|gather|multline|displaymath|array|cases|[pbvBV]?matrix)\*?"
# Lengths are bounded, so that a delimiter that is never closed costs little and swallows no prose.
# A dollar sign before a digit closes nothing: "$5 or $10" are prices.
FORMULA = re.compile(
    r"\$\$.{1,3000}?\$\$"
    r"|\$(?<!\\\$)(?:[^$\n]|\n(?!\n)){1,500}+\$(?!\d)"
    r"|\\\[.{1,3000}?\\\]"
    r"|\\\(.{1,500}?\\\)"
    rf"|\\begin\{{({_MATH_ENVIRONMENT})\}}.{{1,3000}}?\\end\{{\1\}}",
    re.DOTALL,
)
_MARKUP = re.compile(r"\\(?:begin|end|label|ref|eqref|cite)\{[^{}\s]{0,80}\}|\\[a-zA-Z]+|https?://\S+")
_LETTER = re.compile(r"\$[a-zA-Z]\$-")


def blank_formulas(text: str) -> str:
    """The text with spaces in place of its formulas, TeX commands and web addresses. Offsets stay as they are."""

    def blank_formula(match: re.Match[str]) -> str:
        # The letter of "$t$-test" is part of a term.
        return f" {match[0][1]} " if _LETTER.match(text, match.start()) else " " * len(match[0])

    return _MARKUP.sub(lambda match: " " * len(match[0]), FORMULA.sub(blank_formula, text))
