import asyncio
import os
import random
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import httpx2
import pytest

from tests.harness import DEMO, Process, eventually
from tests.samples import renamed, sample, sections_of
from tests.stored import all_stored


@pytest.fixture
def collection(fragile):
    collection = fragile.api.new_collection(public=True)
    fragile.api.add_books(collection, en=sample("en"), de=sample("de"))
    return collection


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGQUIT], ids=["shutdown", "crash"])
def test_a_database_restart_gives_503_then_recovery_and_loses_nothing(fragile, collection, how):
    api, done, answers = fragile.api, Event(), {"read": [], "correct": [], "upload": []}
    pairs = [(ours["id"], theirs["id"]) for ours in sections_of(sample("en")) for theirs in sections_of(sample("de"))]
    books = {"kind": "add", "book": f"{collection}-en", "target": f"{collection}-de"}
    calls = {
        "read": lambda _: api.get(f"/v1/books/{collection}-en/sections/5.1/links?lang=de"),
        "correct": lambda at: api.post(
            "/v1/admin/corrections", json=books | {"section": pairs[at][0], "target_section": pairs[at][1]}
        ),
        "upload": lambda at: api.send_book(
            collection, f"{collection}-{at % 5}", renamed(sample("fr", slice(1)), f"{at}-")
        ),
    }

    def keep_calling(name, pause):
        while not done.wait(pause):
            answers[name].append(calls[name](len(answers[name])))

    with ThreadPoolExecutor(3) as pool:
        callers = list(map(pool.submit, [keep_calling] * 3, calls, (0.01, 0.1, 0.3)))
        try:
            eventually(lambda: len(answers["upload"]) >= 2)
            os.kill(int((fragile.data_dir / "postgres/postmaster.pid").read_text().split()[0]), how)
            eventually(lambda: any(answer.status_code == 503 for answer in answers["read"]))
            before = len(answers["upload"])
            eventually(lambda: any(answer.is_success for answer in answers["upload"][before + 1 :]))
        finally:
            done.set()
    for caller in callers:
        caller.result()

    for answer in (answer for made in answers.values() for answer in made if not answer.is_success):
        assert (answer.status_code, "retry-after" in answer.headers) == (503, True), answer.text
    for upload in answers["upload"]:
        assert not upload.is_success or api.succeeded(upload)
    acknowledged = {answer.json()["id"] for answer in answers["correct"] if answer.is_success}
    assert acknowledged
    assert acknowledged <= {id for (id,) in fragile.sql("SELECT id FROM corrections")}
    assert api.links(f"{collection}-en", "5.1", "de")["status"] == "linked"


def test_no_kept_answer_outlives_the_database_that_it_came_from(fragile, collection):
    """A standby that lagged has the same catalog version with other rows."""
    api, book = fragile.api, f"{collection}-en"
    best = api.links(book, "5.1", "de")["links"][0]
    fragile.sql(
        "UPDATE sections SET title = 'Anders' FROM editions e WHERE e.id = edition_id AND e.book_id = %s", best["book"]
    )
    assert api.links(book, "5.1", "de")["links"][0] == best

    fragile.sql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE query LIKE 'SELECT catalog_version%%'")

    assert api.links(book, "5.1", "de")["links"][0] == best | {"title": "Anders", "path": ["Anders"]}


def test_500_students_at_once_are_served_from_two_connections(fragile, collection):
    sections = [section["id"] for section in sections_of(sample("en"))]

    async def student(number):
        section = f"{collection}-en/sections/{sections[number % len(sections)]}"
        page = f"/read/{section.replace('/sections', '')}?lang=de"
        statuses = []
        reader, writer = await asyncio.open_connection("127.0.0.1", httpx2.URL(fragile.url).port)
        await together.wait()
        for path in (f"/v1/books/{section}/links?lang=de", f"/v1/books/{section}", page):
            writer.write(f"GET {path} HTTP/1.1\r\nHost: test\r\n\r\n".encode())
            head = (await reader.readuntil(b"\r\n\r\n")).decode().lower()
            await reader.readexactly(int(head.partition("content-length:")[2].split()[0]))
            statuses.append(int(head.split()[1]))
        writer.close()
        return statuses

    async def lecture_hall():
        return await asyncio.wait_for(asyncio.gather(*map(student, range(together.parties))), 300)

    together = asyncio.Barrier(500)
    assert asyncio.run(lecture_hall()) == [[200, 200, 200]] * 500


def test_racing_changes_on_two_workers_end_like_a_fresh_build(fragile, tmp_path):
    api, collection = fragile.api, fragile.api.new_collection()

    def edit_a_book(language):
        """The edition that it uploaded last, or None if it ended with a deletion."""
        chance, last, book_id = random.Random(language), None, f"{collection}-{language}"
        for _ in range(6):
            if last and chance.random() < 0.3:
                assert api.delete(f"/v1/admin/books/{book_id}").status_code == 204
                last = None
            else:
                last = sample(language[:2], slice(chance.randrange(3), None))
                assert api.send_book(collection, book_id, last).status_code == 202
            time.sleep(chance.uniform(0, 0.5))
        return last

    def edit_the_collection():
        for _ in range(3):
            assert api.post("/v1/admin/recompute", json={"collection": collection}).status_code == 202
            assert api.delete(f"/v1/admin/collections/{collection}/glossary").status_code == 202
            assert api.send_glossary(collection, DEMO / "glossary.csv").status_code == 202
            time.sleep(0.5)

    def listed():
        return api.read("/v1/admin/jobs", collection=collection)["items"]

    with (
        Process(tmp_path, "worker", "--data-dir", fragile.data_dir, model="none") as second,
        ThreadPoolExecutor(5) as pool,
    ):
        second.wait_for("Worker started")
        editing, names = pool.submit(edit_the_collection), ("en", "de", "fr", "en2")
        books = {name: book for name, book in zip(names, pool.map(edit_a_book, names), strict=True) if book}
        editing.result()
        eventually(lambda: all(job["finished_at"] for job in listed()))
        assert {job["error"] for job in listed()} <= {None, "The book was deleted."}
        assert any(f'"task":"{task}"' in second.log for task in ("read", "build", "link"))

    fresh = api.new_collection()
    api.succeeded(api.send_glossary(fresh, DEMO / "glossary.csv"))
    api.add_books(fresh, **books)
    assert len(books) >= 2
    assert all_stored(fragile, collection) == all_stored(fragile, fresh)
