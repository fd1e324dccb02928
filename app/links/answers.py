"""Students' answers to the main query. They follow from the catalog, so they are kept until it changes."""

from collections.abc import Hashable

from app.db.catalog import Catalog
from app.links.schemas import LinksQuery

_MOST_BYTES = 300 << 20
"""About every section of 100 books in three languages."""
_BYTES_OF_AN_ENTRY = 250


def question_of(book_id: str, position: int, query: LinksQuery) -> Hashable:
    """With every field of the query. The model itself would be slower to hash and larger to keep."""
    return book_id, position, *query.__dict__.values()


class AnswerCache:
    def __init__(self, most_bytes: int = _MOST_BYTES) -> None:
        self._most_bytes = most_bytes
        self._catalog: Catalog | None = None
        self._answers: dict[Hashable, bytes] = {}
        self._bytes = 0

    def get(self, catalog: Catalog, question: Hashable) -> bytes | None:
        if catalog is not self._catalog:
            self._catalog, self._answers, self._bytes = catalog, {}, 0
        return self._answers.get(question)

    def keep(self, catalog: Catalog, question: Hashable, answer: bytes) -> None:
        """When full it starts afresh, which spares every request the bookkeeping of what was asked last."""
        if catalog is not self._catalog:  # It has changed while the answer was found.
            return
        if self._bytes > self._most_bytes:
            self._answers, self._bytes = {}, 0
        # A copy, because orjson's result holds on to a larger buffer.
        self._answers[question] = bytes(memoryview(answer))
        self._bytes += len(answer) + _BYTES_OF_AN_ENTRY
