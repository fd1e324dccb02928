"""Search over HTTP on all the books of the benchmark data folder, and links queries while searches flood in.

It uploads the books to the service at --url unless they are there, with the key in CROSSBOOK_ADMIN_KEY.
"""

import argparse
import os
import threading
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import cycle
from pathlib import Path

import httpx2
import numpy as np

from benchmarks.search_data import COLLECTIONS, LABELS, Case, labelled

FLOODING_CLIENTS = 8
LINKS = "/v1/books/en-openintro/sections/5.3/links?lang=de"


def upload(client: httpx2.Client, shared: Path) -> None:
    for collection, books in COLLECTIONS.items():
        if client.get(f"/v1/collections/{collection}").status_code == 200:
            continue
        client.put(f"/v1/admin/collections/{collection}", json={"public": True}).raise_for_status()
        if collection == "statistics":
            files = {"file": ("isi.rdf", (shared / "files/glossaries/isi.rdf").read_bytes())}
            job = client.put(f"/v1/admin/collections/{collection}/glossary", files=files).raise_for_status().json()
            while not client.get(f"/v1/admin/jobs/{job['id']}").json()["finished_at"]:
                time.sleep(0.2)
        for book in books.split():
            files = {"file": (f"{book}.json", (shared / f"bench/books/{book}.json").read_bytes())}
            client.put(f"/v1/admin/books/{book}", data={"collection": collection}, files=files).raise_for_status()
    for collection in COLLECTIONS:
        while client.get("/v1/search", params={"q": "mean", "collection": collection}).json()["pending_books"]:
            time.sleep(5)


def ask(client: httpx2.Client, case: Case, everywhere: bool = False) -> httpx2.Response:
    where = {} if everywhere else {"collection": case.collection, "lang": case.lang}
    return client.get("/v1/search", params={"q": case.query, **where})


def report(name: str, requests: list[Callable[[], httpx2.Response]]) -> None:
    milliseconds = []
    for request in requests:
        started = time.perf_counter()
        request().raise_for_status()
        milliseconds.append(1000 * (time.perf_counter() - started))
    print(f"| {name} |", " | ".join(f"{figure:.1f}" for figure in np.percentile(milliseconds, [50, 95, 100])), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the benchmark data folder")
    parser.add_argument("--url", default="http://127.0.0.1:8000")
    arguments = parser.parse_args()
    headers = {"Authorization": f"Bearer {os.environ['CROSSBOOK_ADMIN_KEY']}"}
    client = httpx2.Client(base_url=arguments.url, headers=headers, timeout=300, trust_env=False)
    upload(client, arguments.shared)
    cases = labelled(LABELS / "search.json")
    print("| Milliseconds | p50 | p95 | Most |")
    # Each has its own queries, because the service remembers the vectors of words.
    report("One collection and language", [partial(ask, client, case) for case in cases[::2]])
    report("All collections and languages", [partial(ask, client, case, everywhere=True) for case in cases[1::2]])
    report("Links", [partial(client.get, LINKS)] * 300)

    done = threading.Event()
    statuses: Counter[int] = Counter()

    def flood(first: int) -> None:
        for case in cycle(cases[first::FLOODING_CLIENTS]):
            if done.is_set():
                return
            statuses[ask(client, case).status_code] += 1

    threads = [threading.Thread(target=flood, args=(first,)) for first in range(FLOODING_CLIENTS)]
    for thread in threads:
        thread.start()
    try:
        report(f"Links, while {FLOODING_CLIENTS} clients search without pause", [partial(client.get, LINKS)] * 300)
    finally:
        done.set()
    for thread in threads:
        thread.join()
    print("Statuses of those searches:", dict(statuses))


if __name__ == "__main__":
    main()
