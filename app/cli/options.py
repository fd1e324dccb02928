"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from crossbook.linking.types import Linker

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FILE_OR_FOLDER = click.Path(exists=True, path_type=Path)

data_dir_option = click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where the embedded database and the admin key live.",
)
glossary_option = click.option("--glossary", type=FILE, help="SKOS, TBX, CSV, TSV or xlsx.")
language_option = click.option("--language", help="The books' language, if it should not be told from the text.")
method_option = click.option(
    "--method", default="default", metavar="NAME|FILE", help="default, thesis, or a JSON file with a method's config."
)


def linker_from_options(method: str, glossary: Path | None) -> "Linker[Any]":
    from pydantic import TypeAdapter, ValidationError

    from app.cli.terminal import warn
    from app.settings import load_settings
    from crossbook.decoding import decode_text
    from crossbook.glossaries.reading import read_glossary
    from crossbook.linking.methods import Method, make_linker

    parser: TypeAdapter[Method] = TypeAdapter(Method)
    try:
        if method in ("default", "thesis"):
            config = parser.validate_python(method)
        else:
            config = parser.validate_json(decode_text(Path(method).read_bytes()))
    except OSError:
        raise click.BadParameter(
            f"{method} is not default, thesis or a readable file.", param_hint="--method"
        ) from None
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, fault['loc'][1:])) or method}: {fault['msg']}." for fault in error.errors())
        raise click.BadParameter(" ".join(faults), param_hint="--method") from None
    imported = read_glossary(glossary) if glossary else None
    warn(imported.warnings if imported else [])
    return make_linker(config, imported.glossary if imported else None, load_settings().model)
