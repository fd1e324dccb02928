"""Times every command, on small and large inputs."""

import argparse
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from app.cli import main as command_group
from benchmarks.speed.library import as_upload, large_book
from tests.harness import Api, Process, crossbook, demo_file

_BOOKS = (
    *(
        "fr-marchand-lesson3.pdf",
        "en-thinkstats2.pdf",
        "en-lsj-2022.epub",
        "en-quene-draft.docx",
        "de-wrstat-latex.zip",
    ),
    *("fr-bolr-quarto.zip", "fr-epfl-myst.zip", "allyworkshop.imscc", "de-gerber.pdf"),
)
_timed: set[str] = set()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the benchmark data folder")
    parser.add_argument("folder", type=Path, help="the folder that `scale` filled")
    arguments = parser.parse_args()
    print("seconds  command")
    with TemporaryDirectory() as name:
        scratch = Path(name)
        scratch.chmod(0o755)  # Under root, the database runs as another user.
        _without_database(arguments.shared, scratch)
        _with_database(arguments.shared, arguments.folder.resolve() / "data dir", scratch)
    if untimed := command_group.commands.keys() - _timed:
        raise SystemExit(f"Not timed: {', '.join(untimed)}")


def _without_database(shared: Path, scratch: Path) -> None:
    books, glossary = shared / "files/books", shared / "files/glossaries/isi.rdf"
    large = scratch / "large.json"
    large.write_bytes(as_upload(large_book(shared))[1])
    _run("--help")
    _run("--version")
    for file in (demo_file("en"), *(books / name for name in _BOOKS), large):
        _run("convert", file)
    _run("link", demo_file("en"), demo_file("de"))
    _run("link", books / "en-quene.epub", books / "de-gerber.pdf", "--glossary", glossary)
    for labels in ("calculus", "statistics"):
        _run("evaluate", shared / f"bench/labels/{labels}.json", "--books", shared / "bench/books")


def _with_database(shared: Path, library: Path, scratch: Path) -> None:
    with _started("serve", scratch, scratch / "new") as url:
        add = ("--collection", "timed", "--url", url)
        _run("add", demo_file("en"), demo_file("de"), *add)
        _run("add", shared / "files/books/de-gerber.pdf", *add)
        with _started("api", scratch, scratch / "new"), _started("worker", scratch, scratch / "new"):
            pass
    with _started("serve", scratch, library):
        pass
    _run("migrate", "--data-dir", scratch / "empty")
    _run("migrate", "--data-dir", library)
    for name, data_dir in (("small", scratch / "new"), ("library", library)):
        file = scratch / f"{name}.backup"
        _run("backup", file, "--data-dir", data_dir)
        _run("restore", file, "--data-dir", scratch / f"restored-{name}")


def _run(*arguments: str | Path) -> None:
    started = time.perf_counter()
    if (ended := crossbook(*arguments)).returncode:
        raise SystemExit(ended.stderr)
    print(f"{time.perf_counter() - started:7.2f}  {' '.join(map(_shown, arguments))}", flush=True)
    _timed.add(str(arguments[0]))


@contextmanager
def _started(command: str, scratch: Path, data_dir: Path) -> Iterator[str]:
    """Yields its address, if it has one."""
    started, url = time.perf_counter(), ""

    def report(event: str) -> None:
        print(f"{time.perf_counter() - started:7.2f}  {command} in {data_dir.name}, until {event}", flush=True)

    with Process(scratch, command, "--data-dir", data_dir, *([] if command == "worker" else ["--port", 0])) as process:
        if command != "worker":
            url = process.wait_for(r"Crossbook is at (\S+)/ ")[1]
            Api(url).read("/v1/books")
            report("it answers")
        if command != "api":
            process.wait_for("Worker started")
            report("it takes tasks")
        yield url
        started = time.perf_counter()
    report("it has stopped")
    _timed.add(command)


def _shown(argument: str | Path) -> str:
    if isinstance(argument, str):
        return argument
    return f"{argument.name} ({argument.stat().st_size / 1e6:.1f} MB)" if argument.is_file() else argument.name


if __name__ == "__main__":
    main()
