"""From one page of HTML to a row of headings and blocks."""

import re
from collections.abc import Iterator

import lxml.html
from lxml import etree
from lxml.html import HtmlElement

from crossbook.books.finishing import clean_text
from crossbook.books.markup import tidying
from crossbook.books.markup.images import take_images
from crossbook.books.markup.maths import FORMULA_TAG, mark_formulas
from crossbook.books.markup.plain_text import BLOCK_TAGS, HEADING_TAGS, plain_text
from crossbook.books.markup.types import Block, Document
from crossbook.books.upload import Upload
from crossbook.errors import InputError

LONGEST_HEADING = 150

_CONTAINERS = {"body", "main", "article", "section", "div", "header", "footer", "hgroup", "center", "form"}
_PROLOGUE = re.compile(r"<\?xml[^>]*>|<!DOCTYPE[^>\[]*\[.*?\]\s*>", re.DOTALL)
_CONTROL_CHARACTER = re.compile(r"(?i)&#(?:0*(?:[0-8]|1[124-9]|2\d|3[01]|6553[45])|x0*(?:[0-8bcef]|1[\da-f]|fff[ef]));")
_MATH_PREFIX = re.compile(r"(</?)(?:m|mml|math|mathml):")
# In XHTML these may close themselves. In HTML they would swallow the rest of the page.
_SELF_CLOSED = re.compile(r"<(title|script|style|textarea|iframe)\b[^<>]*/>")
_GENERATED_ID = re.compile(
    r"_|h\.\w{8,}$|calibre_|sigil_toc_id|toc[-_]?\d|id[mp-]?[\d.]+$|OLE_LINK|X[0-9a-f]{30}|anchor-?\d*$"
)
_NUMBER_CLASSES = ("header-section-number", "section-header-number", "section-number")
_LONGEST_BOX = 3000


def parse_page(source: str, name: str) -> HtmlElement:
    source = _SELF_CLOSED.sub("", _MATH_PREFIX.sub(r"\1", _PROLOGUE.sub("", clean_text(source))))
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # Text after the closing tags belongs to the page, as in browsers.
    source = _CONTROL_CHARACTER.sub("", re.sub(r"(?i)</(?:body|html)\s*>", "", source))
    root = etree.fromstring(source.encode(), parser)
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        raise InputError(f"{name} nests its elements too deeply. Look for tags that are never closed.")
    return lxml.html.Element("html") if root is None else root


def read_page(source: str, upload: Upload, path: str, *, typed_formulas: bool = True) -> Document:
    """Images are sought beside `path`. `typed_formulas` finds TeX in running text, which pandoc has already done."""
    root = parse_page(source, path)
    document = Document(
        title=" ".join((root.findtext("head/title") or "").split()),
        language=root.get("lang") or root.get("xml:lang") or "",
        authors=", ".join(meta.get("content", "") for meta in root.iterfind("head/meta[@name='author']")),
    )
    if (body := root.find("body")) is None:
        return document
    body = tidying.main_content(body)
    try:
        mark_formulas(body, path, typed=typed_formulas)
        tidying.remove_furniture(body)
        tidying.place_footnotes(body)
        tidying.mark_boxes(body)
        take_images(body, upload, path, document)
        document.blocks = list(_Walk(len(body.text_content())).blocks(body))
    except RecursionError:
        raise InputError(f"{path} nests its elements too deeply. Look for tags that are never closed.") from None
    return document


class _Walk:
    def __init__(self, page_length: int) -> None:
        self.page_length = page_length
        self.targets: list[str] = []
        """Ids seen since the last block. A link to one of them means the next block."""

    def blocks(self, container: HtmlElement) -> Iterator[Block]:
        self.targets += _ids(container)
        loose = container.makeelement("p")
        loose.text = container.text
        for child in list(container):
            if child.tag not in BLOCK_TAGS and next(child.iter(*BLOCK_TAGS), None) is None:
                if child.tag == "br" and len(loose) and loose[-1].tag == "br" and not (loose[-1].tail or "").strip():
                    yield from self._block(loose)
                    loose = container.makeelement("p")
                    loose.text = child.tail
                else:
                    loose.append(child)
                continue
            yield from self._block(loose)
            loose = container.makeelement("p")
            loose.text, child.tail = child.tail, None
            if child.tag in HEADING_TAGS:
                yield from self._heading(child)
            elif child.tag in _CONTAINERS or child.tag not in BLOCK_TAGS or self._holds_sections(child):
                yield from self.blocks(child)
            else:
                yield from self._block(child)
        yield from self._block(loose)

    def _holds_sections(self, element: HtmlElement) -> bool:
        """Whether a table, list or box only lays out the page. Otherwise its headings are just its captions."""
        headings = list(element.iter(*HEADING_TAGS))
        if not headings:
            return False
        if element.tag in ("p", "tbody", "tr", "td", "li"):
            return True
        length = len(element.text_content().strip())
        if element.tag in ("ol", "ul") and length <= sum(len(heading.text_content()) + 20 for heading in headings):
            return True  # How word processors export numbered headings.
        opens_with_heading = element.text_content().strip().startswith(headings[0].text_content().strip())
        if not opens_with_heading and headings[0].tag in ("h1", "h2"):
            return True
        if len(headings) == 1:
            return headings[0].tag == "h1" and length > self.page_length / 2
        return length > self.page_length / 2 or length > _LONGEST_BOX * len(headings)

    def _heading(self, element: HtmlElement) -> Iterator[Block]:
        number = element.get("data-number", "")
        for label in [label for name in _NUMBER_CLASSES for label in element.find_class(name)]:
            number = number or label.text_content().strip(" .\xa0").rpartition(" ")[2]
            label.drop_tree()
        title = " ".join(plain_text(element).split())
        if not title or len(title) > 2 * LONGEST_HEADING:
            element.tag = "p"
            yield from self._block(element)
            return
        own = [target for inner in element.iter() for target in _ids(inner)]
        parent = element.getparent()
        wrapped = parent is not None and (parent.tag == "section" or "section" in parent.get("class", "").split())
        around = [target for target in _ids(parent) if target in self.targets] if parent is not None and wrapped else []
        anchor = next((target for target in own + around if not _GENERATED_ID.match(target)), "")
        targets, self.targets = self.targets + own, []
        unnumbered = "unnumbered" in element.get("class", "").split()
        yield Block(
            title, level=int(str(element.tag)[1]), anchor=anchor, number=number, unnumbered=unnumbered, targets=targets
        )
        for image in list(element.iter("img")):
            image.tail = None
            yield from self._block(image)

    def _block(self, element: HtmlElement) -> Iterator[Block]:
        if not len(element) and not element.attrib and not (element.text or "").strip():
            return
        self.targets += [target for inner in element.iter() for target in _ids(inner)]
        text = plain_text(element)
        if not text and next(element.iter("img"), None) is None:
            return
        for caption in element.iter(*HEADING_TAGS):
            caption.tag = "h4"
        is_line = element.tag == "p" and 0 < len(text) <= LONGEST_HEADING and "\n" not in text
        targets, self.targets = self.targets, []
        contents_entries = _contents_entries(element)
        yield Block(
            text,
            _serialise(element),
            targets=targets,
            is_line=is_line and next(element.iter("img"), None) is None,
            is_bold=is_line and _covers(list(element.iter("b", "strong")), element),
            contents_entries=contents_entries,
        )


def _ids(element: HtmlElement) -> list[str]:
    target = element.get("id") or (element.get("name") if element.tag == "a" else None)
    return [target] if target else []


def _covers(parts: list[HtmlElement], whole: HtmlElement) -> bool:
    """Whether the parts hold all letters of the whole."""

    def letters(element: HtmlElement) -> int:
        return sum(map(str.isalpha, element.text_content()))

    return bool(parts) and sum(map(letters, parts)) >= letters(whole) > 0


def _contents_entries(element: HtmlElement) -> int:
    links = [link for link in element.iter("a") if re.match(r"#|[^:]+\.x?html?(?:#|$)", link.get("href", ""))]
    return len(links) if _covers(links, element) else 0


def _serialise(element: HtmlElement) -> str:
    for link in element.iter("a"):
        if not link.get("href", "").lower().startswith("http"):
            link.tag = "span"
    etree.strip_tags(element, "span", FORMULA_TAG)
    if element.tag in ("li", "td", "th", "dd", "dt", "summary", "caption"):
        element.tag = "div"
    return lxml.html.tostring(element, encoding="unicode", with_tail=False)
