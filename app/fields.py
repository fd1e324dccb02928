"""Validated values that several endpoints take."""

from typing import Annotated

from fastapi import Path
from pydantic import AfterValidator, Field, StringConstraints

from crossbook.errors import InputError
from crossbook.languages import parse_language


def _language(text: str) -> str:
    try:
        return parse_language(text)
    except InputError as error:
        raise ValueError(str(error)) from None


def _new_id(text: str) -> str:
    if not (text[0].isalnum() and all(character.isalnum() or character in "._-:+@~" for character in text)):
        raise ValueError(f"{text!r} cannot be an id. An id starts with a letter or digit, and may also hold ._-:+@~")
    return text


Language = Annotated[str, StringConstraints(max_length=40), AfterValidator(_language)]
NewId = Annotated[str, StringConstraints(min_length=1, max_length=128), AfterValidator(_new_id)]
"""The id that a caller gives to a collection or a book."""
Title = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500, pattern=r"^[^\x00]*$")]
RowId = Annotated[int, Field(ge=1, lt=2**31)]

BookId = Annotated[str, Path(description="The book's id.", examples=["demo-en"])]
SectionId = Annotated[str, Path(description="The section's id, percent-encoded.", examples=["5.1"])]
CollectionId = Annotated[str, Path(description="The collection's id.", examples=["demo"])]
