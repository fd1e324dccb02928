"""What every linking method gives to the worker, the command line and the evaluation."""

from dataclasses import dataclass
from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from crossbook.books.types import Book
from crossbook.progress import Progress, unwatched

LINKS_PER_BOOK = 10
TERMS_PER_LINK = 5
NONE = -1
"""Pads an axis that has fewer entries than places."""


@dataclass(frozen=True, slots=True)
class Links:
    """The best sections of a target book for each section of a source book, best first.

    The rank axis has `LINKS_PER_BOOK` places, or as many as the target has sections if that is fewer.
    """

    targets: NDArray[np.int32]
    """Positions in the target book. (source section x rank)"""
    confidence: NDArray[np.float32]
    """The chance that the link serves the student; never rises with rank. (source section x rank)"""
    weak: NDArray[np.bool_]
    """After a weak link, all are weak. (source section x rank)"""
    terms: NDArray[np.int32]
    """Indexes into the source's and the target's `terms`, or `NONE`. (source section x rank x TERMS_PER_LINK x 2)"""


class BookVectors(Protocol):
    """All that a method computes from one book alone."""

    @property
    def terms(self) -> list[str]:
        """The words and phrases that links may cite, spelt as in the book. At most 65,535."""

    def to_bytes(self) -> bytes: ...


V = TypeVar("V", bound=BookVectors)


class Linker(Protocol[V]):
    """A method with its glossary, model and weights. Thread-safe.

    Results depend on nothing but the fingerprint and the one or two books at hand, bit for bit. That makes
    adding a book equal to a full recompute, and lets pairs spread over workers.
    """

    @property
    def fingerprint(self) -> str:
        """Changes whenever results could."""

    def prepare(self, book: Book, previous: bytes | None = None, progress: Progress = unwatched) -> V:
        """`previous` holds vectors of an earlier edition, by any linker; what they encoded is not encoded again."""

    def load(self, data: bytes) -> V:
        """The inverse of `to_bytes`."""

    def link(self, a: V, b: V) -> tuple[Links, Links]:
        """From a to b, and from b to a. Swapping the arguments swaps the results."""
