"""XML for the terminology formats, read without touching the network or another file."""

import re

from lxml import etree

from crossbook.decoding import decode_text
from crossbook.errors import InputError

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
# In TBX and TMX these hold the formatting codes of the tool that the text came from.
_NATIVE_CODES = {"bpt", "ept", "it", "ph", "ut"}
# XML forbids control characters, but translation tools export them, bare or as references.
_CONTROL = re.compile(
    r"[\0-\x08\x0b\x0c\x0e-\x1f]|&#x0*(?:1[\da-fA-F]|[0-8bcefBCEF]);|&#0*(?:[0-8]|1[124-9]|2\d|3[01]);"
)


def parse_xml(data: bytes, name: str) -> etree._Element:
    text = _CONTROL.sub("", decode_text(data)).lstrip()
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities="internal", no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        return etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{name} is not well-formed XML: {error.msg[:300]}. Correct it or export it again.") from None


def local_name(element: etree._Element) -> str:
    return str(element.tag).rpartition("}")[2]


def language_tag(element: etree._Element) -> str | None:
    """The element's own tag. Early versions of both formats wrote `lang`."""
    return element.get(_XML_LANG) or element.get("lang")


def plain_text(element: etree._Element) -> str:
    parts = [element.text or ""]
    for child in element:
        parts += ["" if local_name(child) in _NATIVE_CODES else plain_text(child), child.tail or ""]
    return "".join(parts)
