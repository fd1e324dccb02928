"""What a PDF prints away from the section that it may belong to, held in memory. An edition's never change."""

from cachetools import LRUCache
from pydantic import TypeAdapter

from app.db.catalog import BookEntry
from app.db.reader import Reader
from crossbook.books.types import Stray

_CACHED_BOOKS = 200


class StrayCache:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._parser = TypeAdapter(list[Stray])
        self._strays: LRUCache[int, list[Stray]] = LRUCache(_CACHED_BOOKS)
        reader.on_reconnect.append(self._strays.clear)

    async def of(self, book: BookEntry) -> list[Stray]:
        if not book.is_pdf or book.edition_id is None:
            return []
        if (strays := self._strays.get(book.edition_id)) is None:
            [(stored,)] = await self._reader.rows("SELECT strays::text FROM editions WHERE id = %s", book.edition_id)
            strays = self._strays[book.edition_id] = self._parser.validate_json(stored)
        return strays
