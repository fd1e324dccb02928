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
    from crossbook.books.strays import LooseTexts

    imported = read_with_progress(file, language, title)
    loose = LooseTexts(imported.strays)  # Book JSON has no other place for their words.
    for node in imported.book.nodes():
        node.section.text = loose.after(node.section.text, node.position)
    click.echo(imported.book.model_dump_json(indent=2, exclude_none=True).encode())
