"""Leaves of a page what a reader of the book needs: no menus, and each footnote after its paragraph."""

import re

from lxml.html import HtmlElement

from crossbook.books.markup.plain_text import BLOCK_TAGS, HEADING_TAGS, NOTE_MARK_TAG

_FURNITURE_TAGS = {"nav", "script", "style", "template", "noscript", "select", "textarea", "iframe", "svg"}
_FURNITURE_ROLES = {"navigation", "banner", "contentinfo", "search", "doc-toc", "toc", "doc-pagebreak", "pagebreak"}
_FURNITURE_CLASSES = {
    *("headerlink", "anchor-section", "anchorjs-link", "anchor-link", "mw-editsection", "footnote-back", "toc"),
    *("katex-html", "MathJax_Preview", "mwe-math-fallback-image-inline", "mwe-math-fallback-image-display"),
    *("book-summary", "book-header", "navbar", "breadcrumb", "onlyprint", "content-hidden", "hidden", "linenos"),
    *("navheader", "navfooter", "docnav", "sphinxsidebar", "prev-next-area", "skip-link"),
}
_BOX = re.compile(
    r"\b(?:callout|admonition|alert|box|note|tip|warning|important|caution|sidebar|theorem|lemma|corollary|proposition"
    r"|definition|example|exercise|remark|proof|solution|panel-tabset)\b"
)
_NOTE_ID = re.compile(r"_?(?:fn|ftnt|ftn|edn|footnote|endnote|sdfootnote)[-_:]?\d+(?:sym)?")
_RENAMED = {"tt": "code", "strike": "s", "embed": "img", "aside": "blockquote"}


def main_content(body: HtmlElement) -> HtmlElement:
    found = [element for element in body.iter("main", "div") if element.tag == "main" or element.get("role") == "main"]
    outermost = [element for element in found if not any(above in found for above in element.iterancestors())]
    return outermost[0] if len(outermost) == 1 else body


def remove_furniture(body: HtmlElement) -> None:
    for drawing in list(body.iter("svg")):
        # The way that EPUBs scale a full-page picture.
        if (picture := next(drawing.iter("image"), None)) is not None:
            drawing.addprevious(body.makeelement("img", {"src": picture.get("xlink:href") or picture.get("href", "")}))
    for element in [element for element in body.iterdescendants() if _is_furniture(element)]:
        if (target := element.get("id")) and element.tag in ("span", "a"):
            element.addprevious(body.makeelement("span", {"id": target}))
        element.drop_tree()


def place_footnotes(body: HtmlElement) -> None:
    """Notes stand at the end of the file, where they would all fall to its last section."""
    marks = [link for link in body.iter("a") if link.get("href", "").startswith("#") and _is_note_mark(link)]
    by_id = {element.get("id") or element.get("name"): element for element in body.iter()} if marks else {}
    for mark in reversed(marks):
        note = _paragraph_of(by_id.pop(mark.get("href", "")[1:], None))
        paragraph = _paragraph_of(mark)
        if note is None or paragraph is None or note is body or paragraph is body:
            continue
        if note in mark.iterancestors() or mark in note.iterancestors() or note.getparent() is None:
            continue
        label = mark.text_content().strip()
        mark.tag = NOTE_MARK_TAG
        if mark.find("sup") is None and next(mark.iterancestors("sup"), None) is None:
            mark.text, mark[:] = None, [raised := body.makeelement("sup")]
            raised.text = label
        if note.tag == "li":
            opening = note[0] if len(note) and note[0].tag == "p" and not (note.text or "").strip() else note
            opening.text = f"{label} {opening.text or ''}"
        box = body.makeelement("blockquote")
        note.drop_tree()
        note.tag, note.tail = "div", None
        box.append(note)
        if paragraph.tag in ("p", *HEADING_TAGS):
            paragraph.addnext(box)
        else:
            paragraph.append(box)
    for notes in body.find_class("footnotes"):
        if not notes.text_content().strip():
            notes.drop_tree()


def mark_boxes(body: HtmlElement) -> None:
    """Examples, theorems and asides become block quotes, the one kind of box that needs no class."""
    for element in list(body.iter("div", *_RENAMED)):
        if element.tag != "div":
            element.tag = _RENAMED[str(element.tag)]
            continue
        classes = element.get("class", "")
        boxed = _BOX.search(classes) and "section" not in classes.split()
        if boxed and next(element.iterancestors("blockquote"), None) is None:
            element.tag = "blockquote"


def _is_furniture(element: HtmlElement) -> bool:
    if element.tag == "button":  # An accordion's titles are buttons.
        return next(element.iterancestors(*HEADING_TAGS), None) is None
    if element.tag in _FURNITURE_TAGS:
        return True
    if element.tag == "footer":
        return next(element.iterancestors("blockquote", "section", "article", "figure"), None) is None
    return bool(element.attrib) and (
        element.get("hidden") is not None
        or element.get("id") in ("TOC", "toc")
        or not _FURNITURE_ROLES.isdisjoint(_roles(element))
        or not _FURNITURE_CLASSES.isdisjoint(element.get("class", "").split())
    )


def _roles(element: HtmlElement) -> list[str]:
    return f"{element.get('role', '')} {element.get('epub:type', '')}".split()


def _is_note_mark(link: HtmlElement) -> bool:
    return any(role.endswith("noteref") for role in _roles(link)) or bool(_NOTE_ID.fullmatch(link.get("href", "")[1:]))


def _paragraph_of(element: HtmlElement | None) -> HtmlElement | None:
    while element is not None and element.tag not in BLOCK_TAGS:
        element = element.getparent()
    return element
