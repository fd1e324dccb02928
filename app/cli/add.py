from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import click

from app.cli.options import FILE_OR_FOLDER, data_dir_option, glossary_option, language_option

if TYPE_CHECKING:
    from app.cli.client import Client, Job

_THIS_MACHINE = ("127.0.0.1", "localhost", "::1")


@click.command()
@click.argument("files", nargs=-1, type=FILE_OR_FOLDER)
@click.option("--collection", required=True, help="Created, as a private one, if it does not exist.")
@glossary_option
@click.option("--id", "given_id", help="The id of a single book. By default, the file's name without its ending.")
@language_option
@click.option("--replace", is_flag=True, help="Upload new editions of books that exist under these ids.")
@click.option("--draft", is_flag=True, help="Keep the books from students until their links are reviewed.")
@click.option("--url", default="http://127.0.0.1:8000", envvar="CROSSBOOK_URL", help="The running service.")
@data_dir_option
def add(
    files: tuple[Path, ...],
    collection: str,
    glossary: Path | None,
    given_id: str | None,
    language: str | None,
    replace: bool,
    draft: bool,
    url: str,
    data_dir: Path | None,
) -> None:
    """Upload books to a running service, and wait for their links.

    The key comes from CROSSBOOK_ADMIN_KEY, which may hold a teacher's key, or for a service on this machine from its
    data folder. The jobs go on in the service if the command is stopped.
    """
    from crossbook.books.ids import book_id
    from crossbook.errors import CrossbookError

    if not files and not glossary:
        raise click.UsageError("Give a book or a --glossary.")
    ids = [given_id or book_id(file.resolve().name if file.is_dir() else file.name) for file in files]
    if repeated := [id for id, count in Counter(ids).items() if count > 1]:
        raise click.UsageError(f"Several files would get the id {repeated[0]}. Add them one by one, each with an --id.")
    client = _client(url if "://" in url else f"http://{url}", data_dir)
    # Two files of the same name are often two books.
    for id in ids if not (replace or given_id) else ():
        if known := client.published_book(id):
            raise click.ClickException(
                f"The id {id} belongs to {known['title']} ({known['language']}) in {known['collection']}. "
                "Add --replace to upload a new edition of it, or give this book another --id."
            )
    if client.ensure_collection(collection):
        click.echo(f"Created the private collection {collection}.")
    # The glossary goes first, or the books would be linked twice.
    if glossary and not _report(client.wait([client.upload_glossary(collection, glossary)], "Glossary")):
        raise SystemExit(1)
    jobs = []
    for id, file in zip(ids, files, strict=True):
        try:
            jobs.append(client.upload_book(id, file, collection=collection, language=language, draft=draft or None))
        except CrossbookError as error:
            click.echo(f"Error: {file.name}: {error}", err=True)
    if not _report(client.wait(jobs, "Linking")) or len(jobs) < len(files):
        raise SystemExit(1)


def _client(url: str, data_dir: Path | None) -> "Client":
    from app.cli.client import Client
    from app.data_dir import admin_key_file
    from app.settings import load_settings

    settings = load_settings(data_dir)
    is_local = urlsplit(url).hostname in _THIS_MACHINE
    if settings.admin_key:
        return Client(url, settings.admin_key.get_secret_value(), trust_env=not is_local)
    if is_local:
        with suppress(OSError):
            return Client(url, admin_key_file(settings.data_dir).read_text().strip(), trust_env=False)
    raise click.ClickException("No key was found. Set CROSSBOOK_ADMIN_KEY, or give the --data-dir of a local service.")


def _report(jobs: "list[Job]") -> bool:
    """Whether all have succeeded."""
    from app.cli.terminal import warn

    for job in jobs:
        result = job["result"]
        warn(job["warnings"])
        if job["error"]:
            click.echo(f"Error: {job['error']}", err=True)
        elif "sections" in result:
            click.echo(
                f"{job['book']}: {result['title']} ({result['language']}), {result['sections']} sections, linked."
            )
        elif "concepts" in result:
            counts = ", ".join(f"{language} {count}" for language, count in result["concepts_per_language"].items())
            click.echo(f"Glossary: {result['concepts']} concepts ({counts}).")
    return not any(job["error"] for job in jobs)
