from pathlib import Path

import click

from app.cli.options import FILE_OR_FOLDER, language_option


@click.command()
@click.argument("file", type=FILE_OR_FOLDER)
@language_option
@click.option("--title", help="The book's title, if it should not be taken from the file.")
def convert(file: Path, language: str | None, title: str | None) -> None:
    """Print a book as Book JSON."""
    from app.cli.terminal import read_with_progress

    imported = read_with_progress(file, language, title)
    nodes = imported.book.nodes()
    for stray in imported.strays:  # Book JSON has no other place for their words.
        if stray.text and stray.printed_in is not None:
            nodes[stray.printed_in].section.text += f"\n\n{stray.text}"
    click.echo(imported.book.model_dump_json(indent=2, exclude_none=True).encode())
