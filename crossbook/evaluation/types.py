from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

MATCH = 2
"""The lowest grade that serves the student. 1 is related, and 3 is the same topic at about the same scope."""
BEST_GRADE = 3


class Query(NamedTuple):
    """A student reads this section of this book, and asks for links into the target book."""

    book: str
    section: str
    target: str


Grades = dict[str, float]
"""By id of the target's section. One that is absent has grade 0; none at all means that there is no counterpart."""


@dataclass(frozen=True, slots=True)
class Labels:
    name: str
    grades: dict[Query, Grades]

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """The ids of source and target book."""
        return list(dict.fromkeys((query.book, query.target) for query in self.grades))

    @property
    def books(self) -> list[str]:
        return sorted({book for pair in self.pairs for book in pair})


class RankedLink(NamedTuple):
    section: str
    weak: bool = False
    confidence: float | None = None


Rankings = Mapping[Query, Sequence[RankedLink]]
"""Best first. A query that is absent has no links."""
