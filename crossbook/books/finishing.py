"""The last step for every format. Finishing a finished book changes nothing."""

import re
import unicodedata
from dataclasses import replace
from pathlib import PurePath

from crossbook.books import limits
from crossbook.books.ids import assign_ids, book_id, is_valid_id
from crossbook.books.parts import opening_words, split_into_parts
from crossbook.books.sanitising import IMAGE_NAME, clean_html, html_cleaner, image_type, web_address
from crossbook.books.types import Book, Image, Imported, IndexEntry, Section
from crossbook.decoding import is_garbled, storable
from crossbook.errors import InputError, listing
from crossbook.languages import parse_language

_LINE_END = re.compile("\r\n?|[\x0b\x0c]")


def finish(imported: Imported, name: str) -> Imported:
    """Make what a reader gave safe to store and show, with an id and a title for the book and each section."""
    book, warnings = imported.book, list(imported.warnings)
    check_size(book, name)
    sections = [node.section for node in book.nodes()]
    for section in sections:
        section.title = clean_title(section.title)
        section.text = clean_text(section.text).strip()
    if not any(section.text or (section.title and section.id) for section in sections):
        raise InputError(f"{name} has no text. Check that it is the right file and that the export included the text.")
    if is_garbled(" ".join(section.text[:2000] for section in sections)):
        raise InputError(f"The letters of {name} are garbled by an old encoding. Save it as UTF-8; run OCR on a PDF.")
    if not any(section.title or section.id for section in sections):
        book.sections = sections = split_into_parts(sections)
        check_size(book, name)
        parts = "is kept as one section" if len(sections) == 1 else f"was split into {len(sections)} parts"
        warnings.append(f"{name} has no headings, so it {parts}. Mark its headings to get better links.")
    assign_ids(book)
    _describe(book, name)
    warnings += _keep_safe_images(book)
    warnings += _keep_web_addresses([book, *sections])
    cleaner = html_cleaner(book.images)
    for section in sections:
        section.title = section.title or opening_words(section.text) or section.id
        section.html = clean_html(clean_text(section.html), cleaner) if section.html else None
    book.page_labels = [clean_title(label) for label in book.page_labels]
    book.index = _known_entries(book.index, {section.id for section in sections})
    strays = [replace(stray, text=clean_text(stray.text).strip()) for stray in imported.strays]
    return Imported(book, [clean_text(warning) for warning in warnings], strays)


def check_size(book: Book, name: str) -> None:
    nodes = book.nodes()
    sizes = [
        (len(nodes), limits.MAX_SECTIONS, "sections"),
        (max((node.depth + 1 for node in nodes), default=0), limits.MAX_DEPTH, "levels of sections"),
        (sum(len(node.section.text) for node in nodes), limits.MAX_TEXT_CHARACTERS, "characters of text"),
    ]
    for size, limit, unit in sizes:
        if size > limit:
            raise InputError(f"{name} has {size:,} {unit}, and the limit is {limit:,}. Split it into several books.")


def clean_text(text: str) -> str:
    return unicodedata.normalize("NFC", _LINE_END.sub("\n", storable(text)))


def clean_title(text: str) -> str:
    return " ".join(clean_text(text).split())[: limits.MAX_TITLE_LENGTH].rstrip()


def _describe(book: Book, name: str) -> None:
    book.id = book.id if is_valid_id(book.id) else book_id(name)
    book.title = clean_title(book.title) or clean_title(PurePath(name).stem.replace("_", " ")) or book.id
    book.authors = clean_title(book.authors or "") or None
    book.license = clean_title(book.license or "") or None
    try:
        book.language = book.language and parse_language(book.language)
    except InputError:
        book.language = ""


def _keep_safe_images(book: Book) -> list[str]:
    kept: dict[str, Image] = {}
    room = limits.MAX_BOOK_IMAGE_BYTES
    for name, image in book.images.items():
        media_type = image_type(image.data)
        if media_type and IMAGE_NAME.fullmatch(name) and len(image.data) <= min(room, limits.MAX_IMAGE_BYTES):
            kept[name] = Image(media_type=media_type, data=image.data)
            room -= len(image.data)
    dropped = [name for name in book.images if name not in kept]
    book.images = kept
    reason = "Images that are too large, badly named or of a type that browsers do not show were left out"
    return [f"{reason}: {listing(dropped, most=10)}."] if dropped else []


def _keep_web_addresses(owners: list[Book | Section]) -> list[str]:
    dropped = []
    for owner in owners:
        given = clean_text(owner.url or "").strip()
        owner.url = web_address(given)
        if given and not owner.url:
            dropped.append(given)
    return [f"Addresses that do not start with http:// or https:// were left out: {listing(dropped, 3)}."] * bool(
        dropped
    )


def _known_entries(index: list[IndexEntry], ids: set[str]) -> list[IndexEntry]:
    entries = (IndexEntry(term=clean_title(e.term), sections=[s for s in e.sections if s in ids]) for e in index)
    return [entry for entry in entries if entry.term and entry.sections]
