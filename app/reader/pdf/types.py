"""Places on a page are shares of its width and height, from the top left corner."""

from dataclasses import dataclass

from crossbook.books.types import Stray

CUTTING_WIDTH = 1400
"""In pixels: sharp in half a window on a dense screen, and on a phone when zoomed."""


@dataclass(frozen=True, slots=True)
class Sheet:
    """What is printed where on one page."""

    aspect: float
    """Height over width."""
    left: float
    right: float
    inked: bytes
    """For each of its evenly spaced rows, 1 if anything is printed there."""
    tangles: list[tuple[float, float]]
    """From top to bottom, the stretches where a cut across the page would not part earlier text from later text."""


@dataclass(frozen=True, slots=True)
class Cutting:
    page: int
    """From 1."""
    left: float
    top: float
    right: float
    bottom: float
    aspect: float
    """Of the whole page."""
    blanks: tuple[Stray, ...]
    """What is painted over."""

    @property
    def size(self) -> tuple[int, int]:
        """In pixels."""
        height = CUTTING_WIDTH * self.aspect * (self.bottom - self.top) / (self.right - self.left)
        return CUTTING_WIDTH, max(1, round(height))
