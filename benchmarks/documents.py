"""The CPU time that each book other than a PDF takes to read, with the child process and the language detection.

python -m benchmarks.documents DATA
"""

import argparse
from pathlib import Path

import psutil

from crossbook.books.reading import read_book


def cpu_seconds() -> float:
    """Of this process and all below it, running or ended."""
    own = psutil.Process()
    return sum(sum(process.cpu_times()[:4]) for process in (own, *own.children(recursive=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the benchmark data folder")
    shared = parser.parse_args().shared

    start = cpu_seconds()
    for path in sorted(shared.glob("bench/books/*.json"))[:8]:
        read_book(path)
    print(f"eight Book JSON files, from a cold start: {cpu_seconds() - start:.1f} s")

    for path in sorted(shared.glob("files/books/*")):
        if path.suffix in (".epub", ".docx", ".zip"):
            start = cpu_seconds()
            nodes = read_book(path).book.nodes()
            seconds = cpu_seconds() - start
            characters = sum(len(node.section.text) for node in nodes)
            print(f"{path.name:26} {len(nodes):4} sections {characters:10,} characters {seconds:5.1f} s")


if __name__ == "__main__":
    main()
