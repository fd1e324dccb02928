"""The worker's memory on books ten times the usual size, and how two workers share a collection's pairs."""

import argparse
import tempfile
from pathlib import Path

from benchmarks.speed.library import as_upload, large_book, perturbed_book
from benchmarks.speed.measuring import measured, wait_until_idle
from tests.harness import Process, Served


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the benchmark data folder")
    shared = parser.parse_args().shared
    glossary = shared / "files/glossaries/isi.rdf"
    with tempfile.TemporaryDirectory() as folder, Served(Path(folder)) as served:
        api, collection = served.api, served.api.new_collection()
        api.succeeded(api.send_glossary(collection, glossary))
        api.add_books(collection, **{str(at): as_upload(perturbed_book(shared, at)) for at in range(1, 3)})
        wait_until_idle(served)
        for seeds in ([1], [2, 3]):
            large = [large_book(shared, seed) for seed in seeds]
            uploads = {book.id: as_upload(book) for book in large}
            with measured(served, f"Adding books of {[len(book.nodes()) for book in large]} sections"):
                for job in [api.send_book(collection, id, upload) for id, upload in uploads.items()]:
                    api.succeeded(job, seconds=1800)
            with measured(served, "  then profiles and term links"):
                wait_until_idle(served)
    # One thread each and no model, so that on two cores the second worker has a core to itself and pairs are the work.
    settings = {"worker_threads": 1, "model": "none"}
    books = {str(at): as_upload(perturbed_book(shared, at)) for at in range(16)}
    with tempfile.TemporaryDirectory() as folder, Served(Path(folder), **settings) as served:

        def link_all(label: str) -> None:
            collection = served.api.new_collection()
            wait_until_idle(served)
            with measured(served, f"{len(books)} books, {label}"):
                served.api.add_books(collection, **books)

        link_all("warming up")
        link_all("one worker")
        before = served.log.count('"task":"link"')
        with Process(Path(folder), "worker", "--data-dir", served.data_dir, **settings) as second:
            second.wait_for("Worker started")
            link_all("two workers")
            shares = served.log.count('"task":"link"') - before, second.log.count('"task":"link"')
            print("  link tasks done by each:", *shares)


if __name__ == "__main__":
    main()
