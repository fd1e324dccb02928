"""The plain text of a piece of HTML."""

import re

from lxml.html import HtmlElement

from crossbook.books.markup.maths import FORMULA_TAG

HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5", "h6")
BLOCK_TAGS = {
    *HEADING_TAGS,
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "div", "dl", "dt"),
    *("fieldset", "figcaption", "figure", "footer", "form", "header", "hgroup", "hr", "li", "main", "nav", "ol", "p"),
    *("pre", "section", "summary", "table", "tbody", "td", "tfoot", "th", "thead", "tr", "ul"),
}
NOTE_MARK_TAG = "note-mark"

_SPACE = re.compile(r"[ \t\r\n\f]+")
_SPACE_AT_BREAK = re.compile(r"[ \xa0]*\n[ \xa0]*")
_BREAKS = re.compile(r"\n{2,}")
_INVISIBLE = re.compile("[\xad\u200b\u2060]")
_CODE_SPACE = "\ufdd2"
_SCRIPTS = {"sup": str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"), "sub": str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")}


def plain_text(element: HtmlElement) -> str:
    """Blank lines part paragraphs, formulas are TeX between dollar signs, and code keeps its layout."""
    text = _SPACE_AT_BREAK.sub("\n", re.sub("[ \xa0]{2,}", " ", _INVISIBLE.sub("", _text(element))))
    return _BREAKS.sub("\n\n", text).strip().replace(_CODE_SPACE, " ")


def _text(element: HtmlElement) -> str:
    tag = element.tag
    if tag == FORMULA_TAG:
        following = element.getnext()
        touches_next = not element.tail and following is not None and following.tag == FORMULA_TAG
        return element.get("text", "") + " " * touches_next
    if tag in (NOTE_MARK_TAG, "rt", "rp"):
        return ""
    if tag == "br":
        return "\n"
    if tag == "pre":
        for line_break in element.iter("br"):
            line_break.text = "\n"
        code = element.text_content().expandtabs(4).replace(" ", _CODE_SPACE)
        return f"\n\n{code}\n\n"
    if tag == "tr":
        cells = [" ".join(_text(cell).split()) for cell in element]
        return " | ".join(cell for cell in cells if cell) + "\n"
    inner = _SPACE.sub(" ", element.text or "") + "".join(
        _text(child) + _SPACE.sub(" ", child.tail or "") for child in element
    )
    if tag == "li":
        return f"- {inner.strip()}\n" if inner.strip() else ""
    if tag in _SCRIPTS:
        return inner.translate(_SCRIPTS[tag])
    if tag in ("thead", "tbody", "tfoot"):
        return inner
    return f"\n\n{inner}\n\n" if tag in BLOCK_TAGS else inner
