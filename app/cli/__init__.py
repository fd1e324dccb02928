"""The `crossbook` command. Each command imports what it needs only when it runs, so that `--help` is instant."""

from typing import Any

import click

from app.cli.add import add
from app.cli.backup import backup, restore
from app.cli.convert import convert
from app.cli.evaluate import evaluate
from app.cli.link import link
from app.cli.services import api, migrate, serve, worker
from crossbook.errors import CrossbookError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except CrossbookError as error:
            raise click.ClickException(str(error)) from None
        except OSError as error:
            if isinstance(error, BrokenPipeError) or not error.strerror:
                raise
            raise click.ClickException(": ".join(map(str, filter(None, (error.filename, error.strerror))))) from None


@click.group(
    cls=_Commands,
    commands=[serve, api, worker, migrate, add, convert, link, evaluate, backup, restore],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(package_name="crossbook")
def main() -> None:
    """Link textbook sections across languages."""
