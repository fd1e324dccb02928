"""Profiles as they are stored. Terms are numbers into the book's `Wording`, concepts positions in the glossary.

Teachers hide sections at any time, so every word comes with sections that use it, and is shown only if one of them is.
"""

from typing import NamedTuple

VERSION = 4
"""Raise it with any change to the code that changes what is stored."""


class Keyword(NamedTuple):
    term: int
    concepts: list[int]
    """Those that it may name, starting with those whose preferred name it is."""
    spelling: str
    """As the glossary has it, or else as the book mostly does."""
    keyness: float
    sections: list[int]


class Implied(NamedTuple):
    concept: int
    name: str | None
    """The one that the book mostly uses, if it uses any."""


class Profile(NamedTuple):
    keywords: list[Keyword]
    implied: list[Implied]
    """Concepts that the section does not name, the likeliest first."""


class Translation(NamedTuple):
    """Of a term into another book's language."""

    spelling: str
    stem: str
    sureness: float
    """How alike the sections are in which the two terms stand."""
    sections: list[int]
    is_listed: bool
    """It names some concept of the glossary."""


class Usage(NamedTuple):
    """A name that the glossary gives for a term, and that the other book uses."""

    concept: int
    name: str
    fit: float
    """How like the term it is, in meaning and in the sections that use it. Up to 1.3."""


class Dictionary(NamedTuple):
    """From one book into another."""

    learnt: dict[int, Translation]
    listed: dict[int, list[Usage]]
    """Both by term."""
    usual: dict[int, str]
    """By concept, the name that the other book mostly uses."""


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
