import asyncio

import pytest

from app.db.catalog import CatalogCache
from app.db.connection import Database
from app.db.reader import Reader

_CORRECT = """
INSERT INTO corrections (id, collection_id, kind, book_id, identity, section_id, title,
                         target_book_id, target_identity, target_section_id, target_title)
VALUES (%s, %s, 'pin', 'a', 'one', '', '', 'b', %s, '', '')
"""


class Replica:
    def __init__(self, served, runner):
        self._served, self._runner = served, runner
        self.collection = served.api.new_collection()
        self.reader = Reader(Database(served.database_url))
        self._cache = CatalogCache(self.reader)

    def new_id(self):
        return self._served.sql("SELECT nextval('corrections_id_seq')")[0][0]

    def correct(self, target, id=None):
        self._served.sql(_CORRECT, id or self.new_id(), self.collection, target)

    def undo(self, target):
        self._served.sql(
            "DELETE FROM corrections WHERE (collection_id, target_identity) = (%s, %s)", self.collection, target
        )

    def catalog(self):
        return self._runner.run(self._cache.current())

    def entries(self, catalog=None):
        return (catalog or self.catalog()).corrections.by_source.get((self.collection, "a", "one"), ())

    def targets(self, catalog=None):
        return [entry.target_identity for entry in self.entries(catalog)]


@pytest.fixture
def replica(served):
    with asyncio.Runner() as runner:
        replica = Replica(served, runner)
        yield replica
        runner.run(replica.reader.close())


def test_a_change_keeps_the_corrections_already_read_and_leaves_the_earlier_catalog_alone(replica):
    replica.correct("kept")
    replica.correct("undone")
    earlier = replica.catalog()

    replica.undo("undone")
    replica.correct("new")

    assert replica.targets() == ["kept", "new"]
    assert replica.targets(earlier) == ["kept", "undone"]
    assert replica.entries()[0] is replica.entries(earlier)[0]


def test_a_correction_that_is_committed_after_a_later_one_takes_its_place(replica):
    slow = replica.new_id()
    replica.correct("later")
    assert replica.targets() == ["later"]

    replica.correct("slow", slow)

    assert replica.targets() == ["slow", "later"]
