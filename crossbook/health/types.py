from dataclasses import dataclass
from typing import Literal

Finding = Literal["off_topic", "not_checked", "glossary_lacks_language", "glossary_barely_covers"]


@dataclass(frozen=True, slots=True)
class Relatedness:
    """Of a book or chapter to the others of its language. The last three are Costa's, as means over the others."""

    belonging: float
    """In standard deviations from the median one."""
    common_tokens: float
    spearman: float
    chi_square: float


@dataclass(frozen=True, slots=True)
class ChapterHealth:
    position: int
    relatedness: Relatedness


@dataclass(frozen=True, slots=True)
class BookHealth:
    findings: list[Finding]
    relatedness: Relatedness | None
    """None for the only book of its language."""
    related_books: int
    compared_books: int
    """All others; without a model, those of its language."""
    glossary_coverage: float | None
    chapters: list[ChapterHealth]
