import json
from dataclasses import asdict
from pathlib import Path

import click

from app.cli.options import FILE, glossary_option, linker_from_options, method_option


@click.command()
@click.argument("labels_file", metavar="LABELS", type=FILE)
@click.option(
    "--books",
    "folder",
    required=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder with the books, each named after its id.",
)
@glossary_option
@method_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
def evaluate(labels_file: Path, folder: Path, glossary: Path | None, method: str, as_json: bool) -> None:
    """Score a method's links against your own judgements.

    LABELS is JSON, or a table with the columns book, section, target, target_section and grade. Grades run from
    0 (unrelated) to 3 (the same topic); from 2 up, a link is a match. Leave target_section empty to say that a
    section has no counterpart.
    """
    from app.cli.terminal import progress_bar, read_with_progress, warn
    from crossbook.evaluation.books import find_books, lost_zeros
    from crossbook.evaluation.labels import read_labels
    from crossbook.evaluation.measures import estimate
    from crossbook.evaluation.ranking import rank

    labels = read_labels(labels_file)
    files = find_books(labels, folder)
    linker = linker_from_options(method, glossary)
    books = {id: read_with_progress(file).book for id, file in files.items()}
    if labels_file.suffix.lower() != ".json":
        warn(lost_zeros(labels, books))
    with progress_bar("Linking") as progress:
        figures = estimate(labels, rank(labels, books, linker, progress))

    if as_json:
        click.echo(json.dumps({"set": labels.name, "measures": {name: asdict(f) for name, f in figures.items()}}))
        return
    click.echo(f"{'Measure':18}{'Value':>6}{'95% interval':>17}{'Queries':>9}")
    for name, figure in figures.items():
        click.echo(f"{name:18}{figure.value:6.3f}{figure.low:8.3f} to {figure.high:5.3f}{figure.queries:9}")
