"""Grows a library to 100 books in one collection, and then adds ten, one by one. Other benchmarks use its folder."""

import argparse
from pathlib import Path

from benchmarks.speed.library import as_upload, perturbed_book
from benchmarks.speed.measuring import measured, wait_until_idle
from benchmarks.speed.peer_embedding import embedding_seconds
from tests.harness import Served

COLLECTION = "library"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the benchmark data folder")
    parser.add_argument("folder", type=Path, help="for the library; one that it filled before is grown further")
    parser.add_argument("--sizes", type=int, nargs="+", default=[10, *range(100, 111)])
    parser.add_argument("--peer", type=Path, help="a Python with sentence-transformers")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    with Served(arguments.folder.resolve()) as served:
        api = served.api
        have = api.put(f"/v1/admin/collections/{COLLECTION}", json={}).json()["books"]
        if not have:
            api.succeeded(api.send_glossary(COLLECTION, arguments.shared / "files/glossaries/isi.rdf"))
        wait_until_idle(served)
        for size in arguments.sizes:
            books = [perturbed_book(arguments.shared, number) for number in range(have, size)]
            uploads = {book.id: as_upload(book) for book in books}
            with measured(served, f"From {have} to {size} books") as growth:
                for job in [api.send_book(COLLECTION, id, upload) for id, upload in uploads.items()]:
                    api.succeeded(job, seconds=7200)
            with measured(served, "  then profiles and term links"):
                wait_until_idle(served)
            _print_size(served)
            if arguments.peer and len(books) == 1:
                print(f"  against the peer: {embedding_seconds(arguments.peer, books) / growth.seconds:.2f}x")
            have = size


def _print_size(served: Served) -> None:
    [(sections, total)] = served.sql("SELECT count(*), pg_database_size(current_database()) FROM sections")
    tables = served.sql(
        "SELECT relname, pg_total_relation_size(relid) FROM pg_stat_user_tables ORDER BY 2 DESC LIMIT 6"
    )
    largest = ", ".join(f"{name} {size / 1e6:.0f}" for name, size in tables)
    print(f"  {sections} sections, database {total / 1e6:.0f} MB ({largest})", flush=True)


if __name__ == "__main__":
    main()
