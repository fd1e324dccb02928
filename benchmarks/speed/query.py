"""The links query over HTTP on the library of `scale`, beside pgvector. Needs wrk."""

import argparse
import os
import random
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from urllib.parse import quote

import psycopg

from app.keys.secrets import key_digest
from benchmarks.speed import peer_service
from benchmarks.speed.library import as_upload, large_book, perturbed_book
from benchmarks.speed.measuring import load, wait_until_idle
from benchmarks.speed.scale import COLLECTION
from tests.harness import Served, eventually

_SECTIONS = """
SELECT b.id, s.id, language FROM books b JOIN analyses a ON a.id = analysis_id
JOIN editions e ON e.id = a.edition_id JOIN sections s ON s.edition_id = e.id WHERE b.collection_id = %s ORDER BY 1, 2
"""
_OPEN = "SELECT 1 FROM procrastinate_jobs WHERE task_name = %s"
_RUNNING = f"{_OPEN} AND status = 'doing'"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the benchmark data folder")
    parser.add_argument("folder", type=Path, help="the folder that `scale` filled")
    parser.add_argument("--seconds", type=int, default=10)
    arguments = parser.parse_args()
    with Served(arguments.folder.resolve()) as served:
        api, seconds = served.api, arguments.seconds
        api.put("/v1/admin/collections/three", json={})
        api.succeeded(api.send_glossary("three", arguments.shared / "files/glossaries/isi.rdf"))
        api.add_books("three", **{str(at): as_upload(perturbed_book(arguments.shared, at)) for at in range(3)})
        wait_until_idle(served)
        served.sql("CHECKPOINT")
        key, paths = api.as_role("reader", COLLECTION, "three").key, _random_queries(served, COLLECTION)
        load("Crossbook, its first second", served.url, key, paths[::-1], 1)
        asked = 0
        while asked < len(paths):
            asked += int(0.97 * 5 * load("  asking everything once", served.url, key, paths[asked:], 5).per_second)
        ours = load("Crossbook", served.url, key, paths, seconds)
        small = load("Crossbook, 3 books", served.url, key, _random_queries(served, "three"), seconds)
        print(f"  p99 against 3 books: {ours.p99_ms / small.p99_ms:.2f}x")
        load("Crossbook, one request at a time", served.url, key, paths, seconds // 2, connections=1)
        # A preview is never cached, and with a reader's key it is the same answer.
        previews = [f"{path}&preview=true" for path in paths]
        uncached = load("Crossbook, uncached", served.url, key, previews, seconds)
        load("Crossbook, uncached, one request at a time", served.url, key, previews, seconds // 2, connections=1)
        peer_url = _peer_database(served)
        for table in ("hnsw", "exact"):
            with _peer(peer_url, table, key) as url:
                load("  warming up", url, key, paths[::-1], 2)
                peer = load(f"pgvector, {table}", url, key, paths, seconds)
                ratios = ours.per_second / peer.per_second, uncached.per_second / peer.per_second
                print("  Crossbook against it: {:.1f}x, and uncached {:.1f}x".format(*ratios))
                load(f"pgvector, {table}, one request at a time", url, key, paths, seconds // 2, connections=1)

        def load_during(task: str, label: str) -> None:
            running = partial(served.sql, _RUNNING, task)
            eventually(running, seconds=1800)
            # The change that starts such work empties the cache.
            busy = load(f"Crossbook, uncached, while {label}", served.url, key, previews, seconds)
            print(f"  p99 against idle and uncached: {busy.p99_ms / uncached.p99_ms:.2f}x")
            if not served.sql(_OPEN, task):
                raise SystemExit("The worker finished before the measurement did.")

        job = api.send_book("three", "large", as_upload(large_book(arguments.shared)))
        load_during("build", "a new book is encoded")
        api.succeeded(job, seconds=1800)
        # Without its glossary every book has to be linked again. Putting it back withdraws that work.
        api.delete(f"/v1/admin/collections/{COLLECTION}/glossary")
        load_during("build", "a recompute builds vectors")
        load_during("link", "a recompute links pairs")
        api.succeeded(api.send_glossary(COLLECTION, arguments.shared / "files/glossaries/isi.rdf"))
        api.delete("/v1/admin/collections/three")


def _random_queries(served: Served, collection: str) -> list[str]:
    """Every section in every other language of the library."""
    sections = served.sql(_SECTIONS, collection)
    languages = sorted({language for *_, language in sections})
    paths = [
        f"/v1/books/{book}/sections/{quote(section, safe='')}/links?lang={wanted}"
        for book, section, language in sections
        for wanted in languages
        if wanted != language
    ]
    random.Random(0).shuffle(paths)
    return paths


def _peer_database(served: Served) -> str:
    url = f"{served.database_url} dbname=peer"
    with psycopg.connect(served.database_url, autocommit=True) as connection:
        connection.execute("DROP DATABASE IF EXISTS peer")
        connection.execute("CREATE DATABASE peer")
        peer_service.fill(served.database_url, url)
        connection.execute("CHECKPOINT")
    return url


@contextmanager
def _peer(database_url: str, table: str, key: str) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "uvicorn", "--factory", f"{peer_service.__name__}:create_app", "--port", str(port)]
    settings = {"PEER_URL": database_url, "PEER_TABLE": table, "PEER_KEY_DIGEST": key_digest(key)}
    with subprocess.Popen([*command, "--log-level", "warning"], env=os.environ | settings) as process:
        try:
            while process.poll() is None and not _is_open(port):
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


def _is_open(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


if __name__ == "__main__":
    main()
