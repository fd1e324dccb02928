"""Times every page, form and endpoint on the library of `scale`, with years of corrections, votes and keys in it."""

import argparse
import random
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from app.db.tables import LINK_KEY
from benchmarks.speed import writing
from benchmarks.speed.library import as_upload, large_book, perturbed_book
from benchmarks.speed.measuring import wait_until_idle
from benchmarks.speed.scale import COLLECTION
from benchmarks.speed.stopwatch import ROUTES, Stopwatch
from tests.harness import Served

_REPEATS = 9
_CORRECTIONS, _KEYS = 20_000, 1_000
# The library has no pictures and no translation memory; `writing` brings some.
_READ_AFTER_WRITING = re.compile(r"\{name\}|\{number\}|/memory$")
_OF_A_BOOK = re.compile(r"\{book\}|/books/\{id\}")
_LARGE = "large-book"
_LINK = ", ".join((*LINK_KEY, "section_id", "title", "target_section_id", "target_title"))
_RANDOM_LINKS = """
WITH places AS (
    SELECT b.collection_id, b.id AS book, s.id, identity, s.title,
           row_number() OVER (ORDER BY md5(b.id || s.id)) - 1 AS number
    FROM books b JOIN analyses a ON a.id = analysis_id JOIN sections s USING (edition_id) WHERE b.collection_id = %s
), total AS MATERIALIZED (SELECT count(*) AS size FROM places), ends AS MATERIALIZED (
    SELECT n %% size AS source, (n + n / size + 1) %% size AS target FROM total, generate_series(1, 2 * %s) n)
SELECT a.collection_id, a.book, a.identity, b.book, b.identity, a.id, a.title, b.id, b.title, {}
FROM ends JOIN places a ON a.number = source JOIN places b ON b.number = target WHERE a.book <> b.book LIMIT %s
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the benchmark data folder")
    parser.add_argument("folder", type=Path, help="the folder that `scale` filled")
    arguments = parser.parse_args()
    with Served(arguments.folder.resolve()) as served, _long_use(served):
        wait_until_idle(served)
        api = served.api
        api.headers["Sec-Fetch-Site"] = "same-origin"
        link = writing.some_link(api, COLLECTION)
        timed = Stopwatch(api, f"/v1/books/{link['book']}/sections/{link['section']}/links?lang=de")
        timed("POST", "/desk/sign-in", data={"key": api.key})
        patterns = [path for method, path in ROUTES if method == "GET" and not _READ_AFTER_WRITING.search(path)]
        for pattern in patterns:
            _read(timed, pattern, COLLECTION)
        with _large_book(served, arguments.shared):
            for pattern in filter(_OF_A_BOOK.search, patterns):
                _read(timed, pattern, _LARGE)
        for _ in range(_REPEATS):
            writing.teach(timed, COLLECTION, link)
        wait_until_idle(served)
        writing.set_up_collection(timed, served, arguments.shared / "files")
        timed("POST", "/desk/sign-out")
    timed.report()
    if untimed := timed.untimed():
        raise SystemExit(f"Not timed: {', '.join(untimed)}")


@contextmanager
def _long_use(served: Served) -> Iterator[None]:
    """Takes the rows out again, since other benchmarks use the library."""
    try:
        for table, columns, values in (
            ("corrections", "kind", "(ARRAY['pin', 'add', 'reject'])[1 + a.number %% 3]"),
            ("vote_tallies", "helpful, unhelpful, queued", "a.number %% 5, b.number %% 7, true"),
        ):
            insert = f"INSERT INTO {table} ({_LINK}, {columns}) {_RANDOM_LINKS.format(values)} ON CONFLICT DO NOTHING"
            served.sql(insert, COLLECTION, _CORRECTIONS, _CORRECTIONS)
        served.sql(
            "INSERT INTO keys (name, digest, role, collections) "
            "SELECT 'benchmark', md5(random()::text), 'reader', ARRAY[%s] FROM generate_series(1, %s)",
            *(COLLECTION, _KEYS),
        )
        served.sql("ANALYZE corrections, vote_tallies, keys")
        yield
    finally:
        served.sql("DELETE FROM corrections; DELETE FROM vote_tallies; DELETE FROM keys WHERE name = 'benchmark'")


@contextmanager
def _large_book(served: Served, shared: Path) -> Iterator[None]:
    api = served.api
    api.put(f"/v1/admin/collections/{_LARGE}", json={})
    try:
        api.add_books(_LARGE, en=as_upload(large_book(shared)), de=as_upload(perturbed_book(shared, 1)))
        wait_until_idle(served)
        yield
    finally:
        api.delete(f"/v1/admin/collections/{_LARGE}")


def _read(timed: Stopwatch, pattern: str, collection: str) -> None:
    api, chance = timed.api, random.Random(pattern)
    books = api.read("/v1/books", collection=collection, lang="en")["items"]
    concept = api.read(f"/v1/collections/{COLLECTION}/concepts", q="variance", lang="en")["items"][0]["id"]
    topic = api.read(f"/v1/collections/{COLLECTION}/map")["topics"][0]["id"]
    for _ in range(_REPEATS):
        book = chance.choice(books)["id"]
        chapter = chance.choice(api.read(f"/v1/books/{book}")["sections"])
        section = chance.choice(chapter["sections"] or [chapter])
        owner = "1" if "/jobs/" in pattern else book if "/books/{id}" in pattern else COLLECTION
        address = pattern.format(
            id=owner, collection=COLLECTION, book=book, section=quote(section["id"], ""), topic=topic
        )
        query = {"collection": collection, "lang": "de", "id": concept}
        query |= {"q": section["title"]} if pattern.endswith("search") else {}
        query |= {"book": book} if "collections" in pattern and pattern.endswith("/links") else {}
        timed("GET", address, collection, params=query)


if __name__ == "__main__":
    main()
