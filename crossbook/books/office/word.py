"""What a Word file says through formatting that pandoc does not read: headings without a heading style, hidden text."""

import re
from collections.abc import Iterator

from lxml import etree

from crossbook.books.office.looks import Element, Look, Paragraph, unmarked_headings

_HEADING_STYLE = re.compile(r"(?i)heading ([1-9])")
_OTHER_STYLE = re.compile(r"(?i)(?:sub)?title|author|date|caption|toc .*")
_OFF = ("0", "false", "off")
_DEFAULT_SIZE = 20


def make_explicit(document: Element, styles: Element) -> bool:
    """Removes hidden text and gives every heading a heading style. Says whether anything changed."""
    sheet = _StyleSheet(styles)
    marks = [mark for mark in document.iterfind(".//{*}r/{*}rPr/{*}vanish") if _value(mark) not in _OFF]
    for run in [run for mark in marks for run in mark.iterancestors("{*}r")]:
        run.clear()
    paragraphs = [paragraph for element in document.iter("{*}p") if (paragraph := sheet.read(element))]
    headings = unmarked_headings(paragraphs)
    for paragraph, level in headings:
        sheet.make_heading(paragraph.element, level)
    return bool(marks or headings)


class _StyleSheet:
    def __init__(self, root: Element) -> None:
        self._root = root
        self._namespace = f"{{{etree.QName(root).namespace}}}"
        self._styles = {style.get(f"{self._namespace}styleId"): style for style in root.iterfind("{*}style")}
        self._defaults = [
            *(style for style in self._styles.values() if _setting([style], "name") == "Normal"),
            *root.iterfind("{*}docDefaults/{*}rPrDefault"),
        ]

    def read(self, paragraph: Element) -> Paragraph | None:
        runs = [(run, "".join(run.itertext("{*}t", with_tail=False))) for run in paragraph.iter("{*}r")]
        worded = [run for run, text in runs if any(map(str.isalpha, text))]
        if not worded:
            return None
        own = list(self._inherited(_setting([paragraph], "pPr/{*}pStyle")))
        names = [_setting([style], "name") or "" for style in own]
        heading = next(filter(None, map(_HEADING_STYLE.fullmatch, names)), None)
        outline = _number(_setting([paragraph, *own], "pPr/{*}outlineLvl"), default=9)
        in_list = _number(_setting([paragraph, *own], "pPr/{*}numPr/{*}numId"), default=0) > 0
        ends = [[run, *self._inherited(_setting([run], "rPr/{*}rStyle")), *own] for run in (worded[0], worded[-1])]
        look = Look(
            size=min(_number(_setting(end + self._defaults, "rPr/{*}sz"), _DEFAULT_SIZE) for end in ends),
            bold=all(_setting(end, "rPr/{*}b") not in (None, *_OFF) for end in ends),
            list_depth=_number(_setting([paragraph, *own], "pPr/{*}numPr/{*}ilvl"), default=0) if in_list else None,
        )
        level = int(heading[1]) if heading else outline + 1 if outline < 9 else None
        styled = bool(heading or (names and _OTHER_STYLE.fullmatch(names[0])))
        in_table = next(paragraph.iterancestors("{*}tc"), None) is not None
        return Paragraph(paragraph, "".join(text for _, text in runs).strip(), look, level, styled, in_table)

    def make_heading(self, paragraph: Element, level: int) -> None:
        w, name = self._namespace, f"CrossbookHeading{level}"
        if name not in self._styles:
            self._styles[name] = etree.SubElement(
                self._root, f"{w}style", {f"{w}type": "paragraph", f"{w}styleId": name}
            )
            etree.SubElement(self._styles[name], f"{w}name", {f"{w}val": f"heading {level}"})
        for old in paragraph.findall("{*}pPr"):
            paragraph.remove(old)
        paragraph.insert(0, properties := paragraph.makeelement(f"{w}pPr"))
        etree.SubElement(properties, f"{w}pStyle", {f"{w}val": name})

    def _inherited(self, name: str | None) -> Iterator[Element]:
        seen = set()
        while name and name not in seen and (style := self._styles.get(name)) is not None:
            seen.add(name)
            yield style
            name = _setting([style], "basedOn")


def _setting(owners: list[Element], path: str) -> str | None:
    """The value in the first owner that has one."""
    return next((_value(found) for owner in owners if (found := owner.find(f"{{*}}{path}")) is not None), None)


def _value(element: Element) -> str:
    return element.get(f"{{{etree.QName(element).namespace}}}val", "")


def _number(value: str | None, default: int) -> int:
    return int(value) if value and value.isdecimal() else default
