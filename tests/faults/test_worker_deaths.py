import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from datetime import datetime
from threading import Event

import pytest

from tests.harness import eventually
from tests.samples import renamed, sample
from worker.tasks import MAX_ATTEMPTS


@pytest.fixture(scope="module")
def collection(fragile):
    collection = fragile.api.new_collection()
    fragile.api.add_books(collection, en=sample("en"), de=sample("de"), fr=sample("fr"))
    return collection


def kill_worker(served, skip_the_wait=True):
    """A worker counts as dead when its heartbeat is some seconds old; most tests spare themselves those seconds."""
    served.worker.kill()
    if skip_the_wait:
        time.sleep(0.1)
        served.sql("UPDATE procrastinate_workers SET last_heartbeat = last_heartbeat - interval '1 minute'")


def wait_for_a_blocked_task(served, table):
    eventually(lambda: served.sql("SELECT 1 FROM pg_locks WHERE NOT granted AND relation = %s::regclass", table))


@contextmanager
def replacing_under_watch(api, collection, edition):
    """Yields the upload of a renumbered German book; a student must see only whole old or whole new links."""

    def seen():
        page = api.read(f"/v1/books/{collection}-en/links", lang="de", all=True, limit=10)
        return [[link["section"] for link in answer["links"]] for answer in page["items"]]

    def watch():
        while not done.wait(0.05):
            assert seen() in (old, new)

    old, done = seen(), Event()
    new = [[f"{edition}-{section.rpartition('-')[2]}" for section in links] for links in old]
    with ThreadPoolExecutor(1) as pool:
        watching = pool.submit(watch)
        try:
            yield lambda: api.send_book(collection, f"{collection}-de", renamed(sample("de"), f"{edition}-"))
        finally:
            done.set()
        watching.result()
    assert seen() == new


@pytest.mark.parametrize("table", ["editions", "analyses", "links"])
def test_a_job_finishes_after_its_worker_is_killed_while_it_writes(fragile, collection, table):
    with replacing_under_watch(fragile.api, collection, table) as upload:
        with fragile.holding(f"LOCK {table} IN SHARE MODE"):
            job = upload()
            wait_for_a_blocked_task(fragile, table)
            kill_worker(fragile)
        fragile.api.succeeded(job)


def test_a_job_finishes_with_no_help_after_its_worker_is_killed_while_it_publishes(fragile, collection):
    with replacing_under_watch(fragile.api, collection, "publishing") as upload:
        with ExitStack() as books_held:
            with fragile.links_held_back():
                job = upload()
                wait_for_a_blocked_task(fragile, "links")
                books_held.enter_context(fragile.holding("SELECT FROM books FOR SHARE"))
            blocked = "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query LIKE 'UPDATE books%%'"
            eventually(lambda: fragile.sql(blocked))
            kill_worker(fragile, skip_the_wait=False)
        fragile.api.succeeded(job)


@pytest.mark.parametrize("seed", range(4))
def test_a_job_finishes_after_its_worker_is_killed_at_a_random_moment(fragile, collection, seed):
    api, delay = fragile.api, random.Random(seed).uniform(0, 0.6)
    for attempt in range(8):
        with replacing_under_watch(api, collection, f"seed{seed}.{attempt}") as upload:
            job = upload()
            eventually(lambda job=job: api.read(f"/v1/admin/jobs/{job.json()['id']}")["status"] != "queued")
            time.sleep(delay / 2**attempt)  # Earlier each time, until the worker is caught at work.
            kill_worker(fragile)
            [(after_the_kill,)] = fragile.sql("SELECT clock_timestamp()")
            finished = datetime.fromisoformat(api.succeeded(job)["finished_at"])
        if finished > after_the_kill:
            return
    pytest.fail("The job was never open when its worker was killed.")


def test_a_job_that_kills_its_worker_every_time_fails_and_blocks_nothing(fragile, collection):
    api, book_id = fragile.api, f"{collection}-deadly"
    running = "SELECT 1 FROM procrastinate_jobs WHERE status = 'doing' AND attempts = %s AND args->>'job_id' = %s"

    # Its file is out of reach, so each attempt lasts until the worker dies.
    with ExitStack() as file_held:
        with fragile.holding("LOCK editions IN SHARE MODE"):
            job = api.send_book(collection, book_id, sample("fr", slice(2)))
            wait_for_a_blocked_task(fragile, "editions")
            file_held.enter_context(fragile.holding("LOCK file_chunks"))
            kill_worker(fragile)
        for attempt in range(1, MAX_ATTEMPTS):
            eventually(lambda attempt=attempt: fragile.sql(running, attempt, str(job.json()["id"])))
            kill_worker(fragile)

    assert "worker died" in api.finished(job)["error"]
    assert api.get(f"/v1/books/{book_id}").status_code == 404
    api.succeeded(api.send_book(collection, book_id, sample("fr", slice(2))))
