"""Tells TeX formulas from prices in running text, and sets them as MathML."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from crossbook.text.formulas import FORMULA

_TEX_SIGN = re.compile(r"\\[A-Za-z]|[_^=<>{]")
_TEXT_OR_COMMAND = re.compile(r"\\(?:text|math|operatorname|mbox)[a-z]*\s*\{[^{}]*\}|\\[A-Za-z]+|[_^]\{[^{}]*\}")
_WORD = re.compile(r"[^\W\d_]{2,}")
_PHRASE = re.compile(r"[^\W\d_]{2,}[,.]? +[^\W\d_]{2,}[,.]? +[^\W\d_]{2,}")
_BETWEEN_PRICES = re.compile(r"\d(?:.*[-–/(]$|[\d.,]* [^\W\d_]{2,} )")
_NUMBERING = re.compile(r"\\(?:label|tag\*?|index)\s*\{[^{}]*\}|\(\\#eq:[^)]*\)|\\(?:nonumber|notag|qedhere)\b")
_COMMENT = re.compile(r"(?<!\\)%.*\n")
_FORMULA_IN_TEXT = re.compile(r"\\(?:text[a-z]*|[mh]box|intertext)\s*\{((?:[^{}$]*+(?<!\\)\$[^$]++\$)++[^{}$]*+)\}")
_UNKNOWN_COMMAND = re.compile(r"\\([A-Za-z]+)")
_WRAPPER = re.compile(r"\\(?:begin|end)\{(?:equation|displaymath|math)\*?\}")
# What latex2mathml does not know, in words that it does.
_SPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\\(begin|end)\{(?:align(?:ed)?(?:at)?|flalign|eqnarray|split)\*?\}(?:\{\d\})?", r"\\\1{align*}"),
        (r"\\(begin|end)\{(?:gather(?:ed)?|multline)\*?\}", r"\\\1{matrix}"),
        (r"\\(begin|end)\{dcases\}", r"\\\1{cases}"),
        (r"\\(?:bm|pmb)\b", r"\\boldsymbol"),
        (r"\\(?:mathds|mathbbm)\b", r"\\mathbb"),
        (r"\\(?:textnormal|textup|emph|intertext)\b", r"\\text"),
        (r"\\operatorname\*", r"\\operatorname"),
        (r"\\(?:ensuremath|xspace|allowbreak|nolimits|protect|smash|mathclap|[lr]lap)\b", ""),
        (r"\\(?:math)?strut\b|\\(?:eq)?ref\{[^{}]*\}|\\renewcommand\{?\\arraystretch\}?\{[\d.]+\}", "{}"),
        (r"\\(?:nice|s)frac\b", r"\\frac"),
        # Nearly every author defines these, and an uploaded text comes without the definitions.
        (r"(?<!\\)\\([RNZQC])(?i:\1)?(?![A-Za-z])", r"\\mathbb{\1}"),
        (r"(\\begin\{(?:cases|align\*|\w?matrix)\})\s*\[", r"\1{}["),
        (r"\\(?:hline|[hv]fill|noindent|(?:small|med|big)skip)\b(?![\s\S]*\\end\{array)|\\vspace\*?\{[^{}]*\}", ""),
        (r"(\\\\)\s*\[-?[\d.]+\s*[a-z]{2}\]", r"\1"),
    )
]
_OPERATORS = {"~": "∼", "±": "±", "∓": "∓"}
"""latex2mathml sets these as letters."""
_ACCENTS = {"¯": "¯", "˙": "˙", "¨": "¨", "^": "ˆ", "~": "˜"}
_LONGEST = 10_000


@dataclass(frozen=True, slots=True)
class Formula:
    tex: str
    display: bool = False

    @classmethod
    def parse(cls, source: str, *, display: bool = False) -> "Formula":
        """From TeX with or without its delimiters."""
        tex = source.strip()
        for opening, closing in (("$$", "$$"), (r"\[", r"\]"), (r"\(", r"\)"), ("$", "$")):
            if len(tex) >= 2 * len(opening) and tex.startswith(opening) and tex.endswith(closing):
                tex, display = tex[len(opening) : -len(closing)], display or opening in ("$$", r"\[")
                break
        else:
            display = display or tex.startswith(r"\begin")
        tex = _WRAPPER.sub("", _NUMBERING.sub("", _COMMENT.sub("", tex)))
        tex = _FORMULA_IN_TEXT.sub(_unnest, tex) if "$" in tex else tex
        return cls(" ".join(tex.split()).rstrip("\\"), display)

    def as_text(self) -> str:
        dollars = "$$" if self.display else "$"
        return f"{dollars}{self.tex}{dollars}" if self.tex else ""

    def as_html(self) -> str:
        """MathML, or the TeX as code if it cannot be set."""
        return _html(self.tex, self.display) if self.tex else ""


def split_formulas(text: str, *, single_dollars: bool = True) -> Iterator[tuple[str, str]]:
    """Pairs of prose and the formula after it, with its delimiters. The last formula is empty."""
    start = position = 0
    while match := FORMULA.search(text, position):
        if _is_formula(match[0], single_dollars):
            yield text[start : match.start()], match[0]
            start = position = match.end()
        else:
            position = match.start() + 1
    yield text[start:], ""


def _unnest(text: re.Match[str]) -> str:
    r"""`\text{if $x$}` as `\text{if }x`, so that the only dollar signs are those around the formula."""
    pieces = enumerate(text[1].split("$"))
    return "".join(f"{{{piece}}}" if odd % 2 else rf"\text{{{piece}}}" for odd, piece in pieces if piece)


def _is_formula(source: str, single_dollars: bool) -> bool:
    if source.startswith(("$$", r"\begin", r"\(")):
        return True
    if source.startswith(r"\["):  # Also how Markdown escapes square brackets.
        return bool(_TEX_SIGN.search(source) or (re.search(r"\s", source) and not _WORD.search(source)))
    inside = source[1:-1]
    if not inside.strip() or inside.endswith("\\"):
        return False
    if not single_dollars:
        return not inside[0].isspace() and not inside[-1].isspace() and bool(re.search(r"\\[A-Za-z]|[_^]\{", inside))
    plain = _TEXT_OR_COMMAND.sub("#", inside)
    loose = inside[0].isspace() or inside[-1].isspace() or inside[0] in ",.;)"
    if _TEX_SIGN.search(inside):
        return not (_PHRASE.search(plain) and (loose or inside[0].isdigit()))
    if loose:
        return inside[0].isspace() and not _WORD.search(plain) and not re.fullmatch(r"[\s,;+–-]+[\d.,\s]*\d", inside)
    return not _PHRASE.search(plain) and not _BETWEEN_PRICES.match(inside)


@lru_cache(maxsize=4096)
def _html(tex: str, display: bool) -> str:
    standard = tex
    if "\\" in tex:
        for pattern, replacement in _SPELLINGS:
            standard = pattern.sub(replacement, standard)
    try:
        if len(tex) <= _LONGEST:
            content = "".join(map(_serialise, convert_to_element(standard, display="block" if display else "inline")))
            return f'<math display="block">{content}</math>' if display else f"<math>{content}</math>"
    except Exception:  # latex2mathml's errors share no base class, and bad TeX also trips it into built-in ones.
        pass
    return f"<code>{html.escape(tex)}</code>"


def _serialise(element: Element) -> str:
    """latex2mathml's own serialiser would let the `<b>` of `\\text{<b>}` through as a tag."""
    text = html.unescape(element.text or "")
    if element.tag == "mi" and text in _OPERATORS:
        return f"<mo>{_OPERATORS[text]}</mo>"
    # Browsers would space the bars of |x| like operators, and shrink an accent like a superscript.
    if element.tag == "mo" and text == "|" and element.get("stretchy") == "false":
        element.attrib.update(lspace="0", rspace="0")
    if element.tag == "mover" and (accent := _ACCENTS.get(html.unescape(element[-1].text or ""))):
        element.set("accent", "true")
        element[-1].text = accent
    attributes = "".join(f' {name}="{html.escape(value)}"' for name, value in element.items())
    if element.tag == "mi":
        # An author's own command reads best as its name, and a stray column mark as nothing.
        text = "" if text == "&" else _UNKNOWN_COMMAND.sub(r"\1", text)
    text = html.escape(text, quote=False)
    return f"<{element.tag}{attributes}>{text}{''.join(map(_serialise, element))}</{element.tag}>"
