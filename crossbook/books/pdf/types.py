"""What the stages of reading a PDF hand to each other. Lengths are in points, from the page's top left corner."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Style(NamedTuple):
    size: float
    font: str
    bold: bool


@dataclass(slots=True, eq=False)
class Line:
    text: str
    page: int
    """From 0."""
    left: float
    right: float
    baseline: float
    style: Style
    """The style of most of it."""
    bold: bool
    """Bold from start to end, unlike a paragraph that opens with a bold phrase."""

    @property
    def size(self) -> float:
        return self.style.size

    @property
    def top(self) -> float:
        return self.baseline - self.style.size

    @property
    def bottom(self) -> float:
        return self.baseline + 0.3 * self.style.size


class Graphic(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    is_placed: bool
    """An image or an included drawing, as against a single line or shape."""


class Block(NamedTuple):
    """A part of a page, and the lines in it."""

    page: int
    left: float
    top: float
    right: float
    bottom: float
    lines: list[Line]


@dataclass(slots=True)
class Page:
    width: float
    height: float
    lines: list[Line]
    recognised: bool = False
    """Whether its text is the invisible layer that OCR puts on a scan."""
    graphics: list[Graphic] = field(default_factory=list)
    running: list[Line] = field(default_factory=list)
    """Its running heads and page number, once they are taken from `lines`."""


@dataclass(slots=True)
class Heading:
    """A heading takes up the book's lines from `start` up to `end`: none, if a bookmark names what is not printed."""

    start: int
    end: int
    page: int
    title: str
    """With its line breaks, if it comes from the page."""
    style: Style
    number: str = ""
    division: str = ""
    """`part`, `chapter`, `appendix` or `section`, where the book prints such a word beside the number."""
    level: int = 0
    """Only the order of levels counts: a heading lies inside the last one with a lower level."""

    @property
    def is_printed(self) -> bool:
        return self.end > self.start

    @property
    def depth(self) -> int:
        """How deep its number goes: 0 for `3`, 1 for `3.2`."""
        return self.number.count(".")
