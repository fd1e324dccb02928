"""What an OpenDocument text says through formatting that pandoc does not read: large lines, hidden text."""

import re

from lxml import etree

from crossbook.books.office.looks import Element, Look, Paragraph, unmarked_headings

_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_FONT = "{urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0}"
_POINTS = re.compile(r"(\d+(?:\.\d+)?)pt")
_DEFAULT_SIZE = 24


def make_explicit(content: Element, styles: Element | None) -> None:
    """Removes hidden text and marks every heading as one."""
    sheet = _StyleSheet([content] if styles is None else [styles, content])
    for element in list(content.iter(f"{_TEXT}span", f"{_TEXT}p")):
        if sheet.setting([element], f"{_TEXT}display") == "none":
            element.clear(keep_tail=True)
    paragraphs = [p for element in content.iter(f"{_TEXT}p", f"{_TEXT}h") if (p := sheet.read(element))]
    for paragraph, level in unmarked_headings(paragraphs):
        paragraph.element.tag = f"{_TEXT}h"
        paragraph.element.set(f"{_TEXT}outline-level", str(level))


class _StyleSheet:
    def __init__(self, roots: list[Element]) -> None:
        self._styles = {style.get(f"{_STYLE}name"): style for root in roots for style in root.iter(f"{_STYLE}style")}

    def read(self, paragraph: Element) -> Paragraph | None:
        text = etree.tostring(paragraph, method="text", encoding="unicode", with_tail=False).strip()
        if not any(map(str.isalpha, text)):
            return None
        spans = paragraph.findall(f"{_TEXT}span")
        loose = "".join([paragraph.text or "", *(child.tail or "" for child in paragraph)])
        ends = [[paragraph]] if loose.strip() or not spans else [[spans[0], paragraph], [spans[-1], paragraph]]
        sizes = [_POINTS.fullmatch(self.setting(end, f"{_FONT}font-size")) for end in ends]
        look = Look(
            size=min(round(2 * float(size[1])) if size else _DEFAULT_SIZE for size in sizes),
            bold=all(self.setting(end, f"{_FONT}font-weight") == "bold" for end in ends),
            list_depth=None,
        )
        is_heading = paragraph.tag == f"{_TEXT}h"
        in_table = next(paragraph.iterancestors("{*}table-cell"), None) is not None
        return Paragraph(paragraph, text, look, level=1 if is_heading else None, styled=is_heading, in_table=in_table)

    def setting(self, owners: list[Element], attribute: str) -> str:
        """The value in the first of their styles, or of those that these inherit from, that has one."""
        for owner in owners:
            name, seen = owner.get(f"{_TEXT}style-name"), set()
            while name not in seen and (style := self._styles.get(name)) is not None:
                seen.add(name)
                if (font := style.find(f"{_STYLE}text-properties")) is not None and (value := font.get(attribute)):
                    return value
                name = style.get(f"{_STYLE}parent-style-name")
        return ""
