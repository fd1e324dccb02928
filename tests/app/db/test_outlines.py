import asyncio
from dataclasses import replace

import psycopg
import pytest

from app.db.catalog import CatalogCache
from app.db.connection import Database
from app.db.outlines import OutlineCache
from app.db.reader import Reader


class FailingOnce(Reader):
    failed = False

    async def rows(self, query, *parameters):
        if "FROM analyses WHERE" in query and not self.failed:
            self.failed = True
            raise psycopg.OperationalError
        return await super().rows(query, *parameters)


def test_an_outline_that_failed_to_load_is_read_again_and_then_kept(served):
    async def load_thrice():
        reader = FailingOnce(Database(served.database_url))
        book, outlines = (await CatalogCache(reader).current()).books["demo-en"], OutlineCache(reader)
        with pytest.raises(psycopg.OperationalError):
            await outlines.of(book)
        outline = await outlines.of(book)
        await reader.close()
        assert len(outline.cards) == book.section_count
        assert await outlines.of(book) is outline

    asyncio.run(load_thrice())


def test_hiding_section_after_section_leaves_no_pile_of_outlines(served):
    async def hide_one_by_one():
        reader = Reader(Database(served.database_url))
        books, outlines = (await CatalogCache(reader).current()).books, OutlineCache(reader)
        other, whole = await outlines.of(books["demo-de"]), await outlines.of(books["demo-en"])
        for card in whole.cards[:3]:
            outline = await outlines.of(replace(books["demo-en"], hidden=frozenset([card.identity])))
            assert outline.cards[card.position].hidden
        assert await outlines.of(books["demo-en"]) is not whole
        assert await outlines.of(books["demo-de"]) is other
        await reader.close()

    asyncio.run(hide_one_by_one())
