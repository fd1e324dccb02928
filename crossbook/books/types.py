"""The book tree. Its JSON form is the Book JSON of docs/books.md."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from pydantic import BaseModel, ConfigDict, Field

IMAGE_PREFIX = "images/"
"""A section's HTML names one of its book's images as `<img src="images/NAME">`."""


class Section(BaseModel):
    id: str = ""
    title: str = ""
    text: str = ""
    """Its own text, without its children's. Blank lines part paragraphs; formulas are TeX between dollar signs."""
    html: str | None = None
    """Its own text as sanitised HTML with MathML, without its heading."""
    url: str | None = None
    pages: tuple[int, int] | None = None
    """First and last page of the file, from 1, children included."""
    top: float | None = None
    """Where the heading stands on its first page: 0 is the top edge and 1 the bottom."""
    sections: list["Section"] = Field(default_factory=list)


class Image(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    media_type: str
    data: bytes


class IndexEntry(BaseModel):
    """A term of the back-of-book index, and the ids of the sections that it points to."""

    term: str
    sections: list[str]


@dataclass(frozen=True, slots=True)
class Node:
    """A section at its place in reading order. Arrays over sections are indexed by `position`."""

    section: Section
    position: int
    parent: int | None
    depth: int
    """0 for a chapter."""
    end: int
    """The section and all below it hold the positions from `position` up to, not including, `end`."""


class Book(BaseModel):
    id: str = ""
    title: str = ""
    language: str = ""
    authors: str | None = None
    license: str | None = None
    url: str | None = None
    sections: list[Section]
    page_labels: list[str] = Field(default_factory=list)
    """The number printed on each page of a PDF."""
    index: list[IndexEntry] = Field(default_factory=list)
    images: dict[str, Image] = Field(default_factory=dict)

    def nodes(self) -> list[Node]:
        """Every section in reading order, parents before their children."""
        return list(_place(self.sections, start=0, parent=None, depth=0))


@dataclass(frozen=True, slots=True)
class Stray:
    """A part of a PDF's page that may be another section's than the one it is printed in, such as a floating figure.

    Its edges are shares of the page's width and height, from the top left corner.
    """

    page: int
    """From 1."""
    left: float
    top: float
    right: float
    bottom: float
    owners: tuple[int, ...]
    """The positions of the sections that it may belong to. Empty if it may tell of any, as the contents do."""
    printed_in: int | None = None
    """The position of the section in whose stretch of the book it stands."""
    text: str = ""
    """Its words, if it has several possible owners. They are then in no section's text, which all would see."""
    seems_in_place: bool = False
    """It is taken for a part of the section that it is printed in, although the file does not rule the others out."""


@dataclass(frozen=True, slots=True)
class Imported:
    """What reading a file gave."""

    book: Book
    warnings: list[str]
    strays: list[Stray] = field(default_factory=list)


def _place(sections: list[Section], start: int, parent: int | None, depth: int) -> Iterator[Node]:
    for section in sections:
        below = list(_place(section.sections, start + 1, start, depth + 1))
        end = start + 1 + len(below)
        yield Node(section, start, parent, depth, end)
        yield from below
        start = end
