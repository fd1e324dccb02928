"""Book JSON: what `crossbook convert` prints and what a platform may upload."""

import json
import re
from collections import Counter
from decimal import Decimal
from functools import partial
from typing import Any

from pydantic import ValidationError

from crossbook.books.finishing import check_size, clean_text
from crossbook.books.formulas import split_formulas
from crossbook.books.ids import assign_ids, is_valid_id
from crossbook.books.limits import MAX_DEPTH, MAX_ID_LENGTH, MAX_PAGES
from crossbook.books.markup.pages import read_page
from crossbook.books.types import Book, Imported, Section
from crossbook.books.upload import Upload
from crossbook.decoding import storable
from crossbook.errors import InputError, listing

_SHAPE = 'Book JSON looks like {"sections": [{"title": "…", "text": "…"}]}.'
_SWALLOWED_COMMAND = re.compile(r"\x08[a-z]|\f(?:rac|orall)|\t(?:imes|heta|ext|ilde|au\b)|\r(?:ho|ight)")
_ESCAPE = re.compile(r"[\x08\f\t\r](?=[a-z])|\n(?=(?:u|eq?|abla|ot|otin)(?![a-z]))")


def parse_json(text: str, name: str) -> Any:
    try:
        # Not strict, since people type real line breaks and tabs into long texts.
        # As a float, the id 1.10 would become 1.1.
        return json.loads(text, strict=False, parse_float=Decimal, object_pairs_hook=partial(_object, name))
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name} is not valid JSON: {_cause(error)} (line {error.lineno}, column {error.colno}). "
            "Correct it or export it again."
        ) from None
    except RecursionError:
        raise InputError(f"{name} is nested too deeply: the limit is {MAX_DEPTH} levels of sections.") from None


def _object(name: str, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    for key, value in pairs if len(fields) < len(pairs) else ():
        if value != fields[key]:
            raise InputError(f"{name} has {key[:60]!r} twice in one object. Remove one, or give each its own braces.")
    return fields


def _cause(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :].strip()
    if not rest or error.msg.startswith("Unterminated"):
        return "it ends too early"
    if (before.endswith(",") and rest[0] in "]}") or "trailing comma" in error.msg:
        return "a comma stands before a closing bracket"
    if rest.startswith(("//", "/*", "#")):
        return "it has a comment, which JSON does not allow"
    if rest.startswith("```"):
        return "it is wrapped in a Markdown code fence"
    if rest[0] in "'“„‘":
        return 'text must stand in straight double quotes (")'
    if "escape" in error.msg:
        return "a backslash, as in TeX, must be written twice"
    if "','" in error.msg:
        return "a comma or a closing bracket is missing"
    if "':'" in error.msg:
        return "a colon is missing"
    return (
        "more follows after its end"
        if error.msg == "Extra data"
        else "a value, or a name in double quotes, is expected"
    )


def read_book_json(document: Any, name: str) -> Imported:
    if not isinstance(document, dict) or "sections" not in map(_field_name, document):
        raise InputError(f'{name} is JSON but not a book: it has no "sections" at the top. {_SHAPE}')
    unknown: list[str] = []
    try:
        book = Book.model_validate(_known_fields(document, Book, unknown, name, depth=0))
    except ValidationError as error:
        fault = error.errors()[0]
        place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in fault["loc"])
        raise InputError(f"{name} is not Book JSON at {place.lstrip('.')}: {fault['msg']}. {_SHAPE}") from None
    check_size(book, name)
    sections = [node.section for node in book.nodes()]
    _check_ids(sections, name)
    _check_pages(sections, name)
    for section in sections:
        if section.html and not section.text.strip():
            blocks = read_page(section.html, Upload(name, {}), name).blocks
            section.text = "\n\n".join(block.text for block in blocks if block.text)
    warnings = [f"Fields that Book JSON does not have were ignored: {listing(unknown, 10)}."] if unknown else []
    if not any(section.text.strip() for section in sections):
        if not any(section.title.strip() for section in sections):
            raise InputError(" ".join([f"{name} has no text.", *warnings, _SHAPE]))
        warnings.append(f'No section of {name} has a "text", so its links rest on titles alone.')
    if len(sections) > 1 or sections[0].title:
        assign_ids(book)  # Also keeps the platform's own division from being regrouped as a book without headings.
    return Imported(book, warnings)


def _known_fields(fields: Any, model: type[Book | Section], unknown: list[str], name: str, depth: int) -> Any:
    """The object as the model takes it: null means absent, and a platform's numeric ids are text."""
    if not isinstance(fields, dict):
        return fields
    if depth > MAX_DEPTH:
        raise InputError(f"{name} has more than {MAX_DEPTH} levels of sections, which is the limit. Flatten it.")
    known: dict[str, Any] = {}
    for key, value in fields.items():
        if (field := _field_name(key)) not in model.model_fields or field in known:
            unknown.append(key)
        elif value is not None:
            known[field] = value
    if isinstance(known.get("authors"), list):
        known["authors"] = ", ".join(map(str, known["authors"]))
    for key in ("id", "title"):
        if type(known.get(key)) in (int, Decimal):
            known[key] = str(known[key])
    if isinstance(known.get("id"), str):
        known["id"] = storable(known["id"]).strip()
    if isinstance(known.get("text"), str):
        known["text"] = _with_backslashes(known["text"])
    if isinstance(known.get("sections"), list):
        children = [child for child in known["sections"] if child is not None]
        known["sections"] = [_known_fields(child, Section, unknown, name, depth + 1) for child in children]
    return known


def _field_name(key: str) -> str:
    return key.strip().lower()


def _with_backslashes(text: str) -> str:
    """JSON reads `\\frac`, typed with one backslash, as a form feed and `rac`."""
    if "$" not in text or not _SWALLOWED_COMMAND.search(text):
        return text
    return "".join(
        prose + _ESCAPE.sub(lambda control: json.dumps(control[0]).strip('"'), formula)
        for prose, formula in split_formulas(text)
    )


def _check_ids(sections: list[Section], name: str) -> None:
    """A platform asks for links by its own ids, so a bad one is refused and never changed."""
    ids = Counter(section.id for section in sections if section.id)
    if invalid := [repr(given[:60]) for given in ids if not is_valid_id(given)]:
        raise InputError(
            f"{name} has section ids that cannot be used: {listing(invalid, 5)}. "
            f"An id has up to {MAX_ID_LENGTH} printable characters and no slash."
        )
    if repeated := [repr(given) for given, count in ids.items() if count > 1]:
        raise InputError(
            f"{name} has duplicate section ids: {listing(repeated, 5)}. Give each section an id of its own, or none."
        )


def _check_pages(sections: list[Section], name: str) -> None:
    for section in sections:
        pages_fit = section.pages is None or 1 <= section.pages[0] <= section.pages[1] <= MAX_PAGES
        if not pages_fit or not 0 <= (section.top or 0) <= 1:
            raise InputError(
                f"Section {clean_text(section.id or section.title)[:60]!r} of {name} has an impossible place. "
                f'"pages" is [first, last], from 1 to {MAX_PAGES:,}, and "top" is from 0 to 1.'
            )
