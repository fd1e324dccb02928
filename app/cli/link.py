from pathlib import Path

import click

from app.cli.options import FILE_OR_FOLDER, glossary_option, linker_from_options, method_option


@click.command()
@click.argument("files", nargs=-1, required=True, type=FILE_OR_FOLDER)
@glossary_option
@method_option
@click.option(
    "--out", default="-", type=click.Path(dir_okay=False, writable=True, allow_dash=True), help="Where to write."
)
def link(files: tuple[Path, ...], glossary: Path | None, method: str, out: str) -> None:
    """Link books with each other, without a database.

    Writes one line of JSON for each section and target book, best link first.
    """
    if len(files) < 2:
        raise click.UsageError("Give at least two books.")
    if not Path(out).parent.is_dir():
        raise click.BadParameter(f"There is no folder {Path(out).parent}.", param_hint="--out")
    if Path(out).exists() and any(path and path.samefile(out) for path in (*files, glossary)):
        raise click.BadParameter(f"{out} is one of the inputs.", param_hint="--out")

    from app.cli.terminal import progress_bar, read_with_progress, warn
    from crossbook.books.types import Book
    from crossbook.linking.batch import link_lines

    books: dict[str, Book] = {}
    for file in files:
        book = read_with_progress(file).book
        if book.id in books:  # One book in two formats, say.
            book.id = file.name if file.name not in books else f"{book.id}-{len(books) + 1}"
            warn([f"Another book has the same id as {file}, which is called {book.id} here."])
        books[book.id] = book
    linker = linker_from_options(method, glossary)
    with progress_bar("Linking") as progress:
        lines = link_lines(list(books.values()), linker, progress)
        first = next(lines)  # An existing file is kept if the books cannot be linked.
        with click.open_file(out, "wb") as output:
            output.write(first)
            output.writelines(lines)
