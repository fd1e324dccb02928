"""From files to stored links on the statistics set, then a recompute and an edit."""

import argparse
import tempfile
from pathlib import Path

from benchmarks.labelled_set import LabelledSet
from benchmarks.speed.library import as_upload
from benchmarks.speed.measuring import measured, wait_until_idle
from benchmarks.speed.peer_embedding import embedding_seconds
from tests.harness import Served


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the benchmark data folder")
    parser.add_argument("--peer", type=Path, help="a Python with sentence-transformers")
    arguments = parser.parse_args()
    books = LabelledSet.read(arguments.shared, "statistics").books
    with tempfile.TemporaryDirectory() as folder, Served(Path(folder)) as served:
        api, collection = served.api, served.api.new_collection()
        wait_until_idle(served)
        with measured(served, f"Glossary and {len(books)} books to stored links") as cold:
            api.succeeded(api.send_glossary(collection, arguments.shared / "files/glossaries/isi.rdf"))
            for job in [api.send_book(collection, id, arguments.shared / f"bench/books/{id}.json") for id in books]:
                api.succeeded(job)
        with measured(served, "Profiles and term links after that"):
            wait_until_idle(served)
        with measured(served, "Recompute with nothing changed") as unchanged:
            api.succeeded(api.post("/v1/admin/recompute", json={"collection": collection}))
        edits = []
        for id, book in books.items():
            wait_until_idle(served)
            edited = book.model_copy(deep=True)
            section = edited.nodes()[len(edited.nodes()) // 2].section
            section.text = f"{edited.title}. {section.text}"
            with measured(served, f"One section of {id} edited") as edit:
                api.succeeded(api.send_book(collection, id, as_upload(edited)))
            edits.append(edit.seconds)
    print(f"Against the cold run: unchanged {cold.seconds / unchanged.seconds:.0f}x, ", end="")
    print(
        f"edited {cold.seconds * len(edits) / sum(edits):.1f}x on average and {cold.seconds / max(edits):.1f}x at worst"
    )
    if arguments.peer:
        print(f"Against the peer: {embedding_seconds(arguments.peer, books.values()) / cold.seconds:.1f}x")


if __name__ == "__main__":
    main()
