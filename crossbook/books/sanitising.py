"""What a section's HTML and a book's images may hold. Pages print the result as it is."""

import re
from collections.abc import Container

import nh3

from crossbook.books.types import IMAGE_PREFIX

IMAGE_NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9._-]{0,99}")

_TEXT_TAGS = (
    "a abbr b bdi blockquote br caption cite code dd del details dfn div dl dt em figcaption figure h2 h3 h4 h5 h6 hr "
    "i img ins kbd li mark ol p pre q rp rt ruby s samp small strong sub summary sup table tbody td tfoot th thead tr "
    "u ul var"
)
_MATH_TAGS = (
    "math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow ms mspace msqrt "
    "mstyle msub msubsup msup mtable mtd mtext mtr munder munderover none"
)
_MATH_ATTRIBUTES = (
    "accent accentunder columnalign columnspan display displaystyle fence form largeop linethickness lspace "
    "mathvariant maxsize minsize movablelimits notation rowspan rspace scriptlevel separator stretchy symmetric"
)
_TAGS = {*_TEXT_TAGS.split(), *_MATH_TAGS.split()}
_ATTRIBUTES = {tag: set(_MATH_ATTRIBUTES.split()) for tag in _MATH_TAGS.split()} | {
    "*": set(),
    "a": {"href"},
    "abbr": {"title"},
    "img": {"src", "alt"},
    "mspace": {"width"},
    "ol": {"start", "type"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan", "scope"},
}
_DROPPED_WITH_CONTENT = {"script", "style", "title", "svg", "iframe", "select", "textarea", "annotation"}
_IMAGE_WITHOUT_SOURCE = re.compile(r'<img(?: alt="[^"]*")?>')
_WEB_ADDRESS = re.compile(r"https?://[^\s/\\]\S*", re.IGNORECASE)
_SIGNATURES = {
    "image/png": re.compile(rb"\x89PNG"),
    "image/jpeg": re.compile(rb"\xff\xd8\xff"),
    "image/gif": re.compile(rb"GIF8[79]a"),
    "image/webp": re.compile(rb"RIFF....WEBP", re.DOTALL),
    "image/avif": re.compile(rb"....ftypavif", re.DOTALL),
    "image/svg+xml": re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<[?!].*)?<svg[\s>]", re.DOTALL),
}


def html_cleaner(images: Container[str]) -> nh3.Cleaner:
    """A cleaner for the HTML of the book that has these images."""

    def keep(tag: str, attribute: str, value: str) -> str | None:
        if attribute == "src":
            return value if value.startswith(IMAGE_PREFIX) and value.removeprefix(IMAGE_PREFIX) in images else None
        return web_address(value) if attribute == "href" else value

    return nh3.Cleaner(
        tags=_TAGS, attributes=_ATTRIBUTES, clean_content_tags=_DROPPED_WITH_CONTENT, attribute_filter=keep
    )


def clean_html(html: str, cleaner: nh3.Cleaner) -> str | None:
    """None if nothing is left to show."""
    return _IMAGE_WITHOUT_SOURCE.sub("", cleaner.clean(html)).strip() or None


def web_address(url: str | None) -> str | None:
    """The address if it is an http or https one."""
    address = (url or "").strip().replace(" ", "%20")
    return address if _WEB_ADDRESS.fullmatch(address) else None


def image_type(data: bytes) -> str | None:
    """The media type by content, if browsers show it."""
    return next((media_type for media_type, start in _SIGNATURES.items() if start.match(data[:2048])), None)
