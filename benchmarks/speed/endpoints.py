"""Times every page and endpoint that only reads, on the library of `scale`: the first request, and the median after."""

import argparse
import random
import re
import statistics
import time
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from fastapi.routing import iter_route_contexts

from app.main import ROUTERS
from benchmarks.speed.scale import COLLECTION
from tests.harness import Api, Served

_REPEATS = 9
# The library has no pictures and no translation memory.
_LEFT_OUT = re.compile(r"\{name\}|\{number\}|/memory$")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder that `scale` filled")
    with Served(parser.parse_args().folder.resolve()) as served:
        served.wait_for("Worker started")
        api = served.api
        api.post("/desk/sign-in", data={"key": api.key}, headers={"Sec-Fetch-Site": "same-origin"})
        routes = iter_route_contexts([route for router in ROUTERS for route in router.routes])
        patterns = [route.path for route in routes if "GET" in route.methods and not _LEFT_OUT.search(route.path)]
        timings = {pattern: list(_time(api, pattern)) for pattern in patterns}
    print("first ms  median ms  route")
    for pattern, (first, *later) in sorted(timings.items(), key=lambda item: -statistics.median(item[1][1:])):
        print(f"{first:8.0f}  {statistics.median(later):9.1f}  {pattern}")


def _time(api: Api, pattern: str) -> Iterator[float]:
    chance = random.Random(pattern)
    books = api.read("/v1/books", collection=COLLECTION, lang="en")["items"]
    concept = api.read(f"/v1/collections/{COLLECTION}/concepts", q="variance", lang="en")["items"][0]["id"]
    topic = api.read(f"/v1/collections/{COLLECTION}/map")["topics"][0]["id"]
    for _ in range(1 + _REPEATS):
        book = chance.choice(books)["id"]
        chapter = chance.choice(api.read(f"/v1/books/{book}")["sections"])
        section = chance.choice(chapter["sections"] or [chapter])
        owner = "1" if "/jobs/" in pattern else book if "/books/{id}" in pattern else COLLECTION
        address = pattern.format(
            id=owner, collection=COLLECTION, book=book, section=quote(section["id"], ""), topic=topic
        )
        query = {"collection": COLLECTION, "lang": "de", "id": concept}
        query |= {"q": section["title"]} if pattern.endswith("search") else {}
        query |= {"book": book} if "collections" in pattern and pattern.endswith("/links") else {}
        started = time.perf_counter()
        response = api.get(address, params=query, follow_redirects=True)
        yield 1000 * (time.perf_counter() - started)
        if not response.is_success:
            raise SystemExit(f"{address}: {response.status_code} {response.text[:200]}")


if __name__ == "__main__":
    main()
