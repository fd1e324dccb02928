"""Profiles as they are stored. Terms are numbers into the book's `Wording`, concepts positions in the glossary.

Teachers hide sections at any time, so every word comes with sections that use it, and is shown only if one of them is.
"""

from typing import NamedTuple


class Keyword(NamedTuple):
    term: int
    concept: int | None
    spelling: str
    """As the glossary has it, or else as the book mostly does."""
    keyness: float
    sections: list[int]


class Profile(NamedTuple):
    keywords: list[Keyword]
    implied: list[int]
    """Concepts that the section does not name, the likeliest first."""


class Translation(NamedTuple):
    """Of a term into another book's language."""

    spelling: str
    stem: str
    sureness: float
    """How alike the sections are in which the two terms stand."""
    sections: list[int]


Dictionary = dict[int, Translation]


class Spot(NamedTuple):
    book: int
    position: int


class Label(NamedTuple):
    spelling: str
    spots: list[Spot]


class Topic(NamedTuple):
    column: float
    row: int
    """On a grid of hexagons: the columns of every other row are shifted by a half."""
    labels: dict[str, list[Label]]
    """By language, best first."""
    spots: list[Spot]
    """The most typical first."""
