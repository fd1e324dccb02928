"""Brings the many ways in which web pages hold formulas to one: `<tex-formula text="$x$">` around what to show."""

import re

import lxml.html
from lxml import etree
from lxml.html import HtmlElement

from crossbook.books import pandoc
from crossbook.books.formulas import Formula, split_formulas

FORMULA_TAG = "tex-formula"

_NOT_PROSE = {"pre", "code", "kbd", "samp", "tt", "script", "style", "math", FORMULA_TAG}
_PARSER = lxml.html.XHTMLParser()
_DELIMITER = re.compile(r"\$|\\[(\[]|\\begin")


def mark_formulas(body: HtmlElement, path: str, *, typed: bool) -> None:
    """`typed` also finds TeX in running text, which a page leaves to MathJax."""
    _mark_mathml(list(body.iter("math")), path)
    for element in list(body.iter("span", "div", "script", "img")):
        if formula := _tex_of(element):
            tail = element.tail
            target = element.get("id")
            element.clear()
            element.tail = tail
            _fill(element, formula)
            if target:
                element.set("id", target)
    if typed:
        _mark_typed(body)


def _tex_of(element: HtmlElement) -> Formula | None:
    classes = element.get("class", "").split()
    if element.tag == "script":
        kind = element.get("type", "")
        return Formula.parse(element.text or "", display="display" in kind) if kind.startswith("math/tex") else None
    if element.tag == "img":
        drawn = {"equation_image", "math", "latex", "tex", "texrender"}.intersection(classes)
        tex = element.get("data-equation-content") or (element.get("alt") if drawn else None)
        return Formula.parse(tex) if tex else None
    if {"math", "arithmatex", "process-math"}.intersection(classes):
        text = element.text_content().strip()
        # Sphinx puts the equation's number before the TeX.
        if delimited := re.fullmatch(r"(?:\([\w.]+\)\W?\s*)?((?:\$|\\[(\[]|\\begin).*)", text, re.DOTALL):
            return Formula.parse(delimited[1], display="display" in classes)
    return None


def _fill(element: HtmlElement, formula: Formula) -> None:
    element.tag = FORMULA_TAG
    element.set("text", formula.as_text())
    if markup := formula.as_html():
        element.append(etree.fromstring(markup, _PARSER))


def _mark_mathml(formulas: list[HtmlElement], path: str) -> None:
    sources = [_stated_tex(math) for math in formulas]
    bare = [math for math, source in zip(formulas, sources, strict=True) if not source]
    derived = iter(_derive_tex(bare, path) if bare else [])
    for math, source in zip(formulas, sources, strict=True):
        formula = Formula.parse(source or next(derived), display=math.get("display") == "block")
        etree.strip_elements(math, "annotation", "annotation-xml", with_tail=False)
        for fenced in math.iter("mfenced"):
            _spell_out_fences(fenced)
        wrapper = math.makeelement(FORMULA_TAG, {"text": formula.as_text()})
        wrapper.tail, math.tail = math.tail, None
        math.addprevious(wrapper)
        wrapper.append(math)


def _stated_tex(math: HtmlElement) -> str:
    notes = (note.text for note in math.iter("annotation") if "tex" in note.get("encoding", "").lower().split("/")[-1])
    spoken_or_tex = math.get("alttext", "")
    return next(notes, None) or (spoken_or_tex if re.search(r"[\\^_]", spoken_or_tex) else "")


def _derive_tex(formulas: list[HtmlElement], path: str) -> list[str]:
    source = "".join(f"<div>{lxml.html.tostring(m, encoding='unicode', with_tail=False)}</div>" for m in formulas)
    converted = lxml.html.fragment_fromstring(pandoc.to_html(source.encode(), "html", path), create_parent="div")
    results = converted if len(converted) == len(formulas) else formulas
    return [result.text_content().strip() for result in results]


def _spell_out_fences(fenced: HtmlElement) -> None:
    """Browsers have dropped `mfenced`, and would show its content without the brackets."""
    separator = fenced.get("separators", ",").strip()[:1]
    signs = [fenced.get("open", "("), *[separator] * (len(fenced) - 1), fenced.get("close", ")")]
    for count, sign in enumerate(signs):
        operator = fenced.makeelement("mo")
        operator.text = sign
        fenced.insert(2 * count, operator)
    fenced.tag = "mrow"


def _mark_typed(element: HtmlElement) -> None:
    children = list(element)
    element.text, formulas = _split(element, element.text)
    element[:0] = formulas
    for child in children:
        if child.tag not in _NOT_PROSE:
            _mark_typed(child)
        child.tail, formulas = _split(element, child.tail)
        for formula in reversed(formulas):
            child.addnext(formula)


def _split(parent: HtmlElement, text: str | None) -> tuple[str | None, list[HtmlElement]]:
    """The text before the first formula, and the formulas with the text after each as its tail."""
    if not text or not _DELIMITER.search(text):
        return text, []
    proses, sources = zip(*split_formulas(text, single_dollars=False), strict=True)
    formulas = []
    for source, after in zip(sources, proses[1:], strict=False):
        formulas.append(formula := parent.makeelement(FORMULA_TAG))
        _fill(formula, Formula.parse(source))
        formula.tail = after
    return proses[0], formulas
