from pathlib import Path

import click

from app.cli.options import FILE_OR_FOLDER, language_option


@click.command()
@click.argument("file", type=FILE_OR_FOLDER)
@language_option
@click.option("--title", help="The book's title, if it should not be taken from the file.")
def convert(file: Path, language: str | None, title: str | None) -> None:
    """Print a book as Book JSON."""
    from app.cli.terminal import progress_bar, warn
    from crossbook.books.reading import read_book

    with progress_bar(f"Reading {file.name}") as progress:
        imported = read_book(file, language=language, title=title, progress=progress)
    warn(imported.warnings)
    click.echo(imported.book.model_dump_json(indent=2, exclude_none=True).encode())
