"""Students' answers to the main query. They follow from the catalog, so they are kept until it changes."""

from collections.abc import Hashable

from app.db.catalog import Catalog

_MOST_BYTES = 300 << 20
"""About every section of 100 books in three languages."""
_BYTES_OF_AN_ENTRY = 250


class AnswerCache:
    def __init__(self, most_bytes: int = _MOST_BYTES) -> None:
        self._most_bytes = most_bytes
        self._catalog: Catalog | None = None
        self._answers: dict[Hashable, bytes] = {}
        self._bytes = 0

    def get(self, catalog: Catalog, question: Hashable) -> bytes | None:
        return self._answers.get(question) if catalog is self._catalog else None

    def keep(self, catalog: Catalog, question: Hashable, answer: bytes) -> None:
        """When full it starts afresh, which spares every request the bookkeeping of what was asked last."""
        if catalog is not self._catalog or self._bytes > self._most_bytes:
            self._catalog, self._answers, self._bytes = catalog, {}, 0
        # A copy, because orjson's result holds on to a larger buffer.
        self._answers[question] = bytes(memoryview(answer))
        self._bytes += len(answer) + _BYTES_OF_AN_ENTRY
