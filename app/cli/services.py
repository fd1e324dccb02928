import os
from pathlib import Path

import click

from app.cli.options import data_dir_option

host_option = click.option("--host", default="127.0.0.1", help="The address to listen on.")
port_option = click.option("--port", default=8000, type=click.IntRange(0, 65535), help="0 picks a free one.")


@click.command()
@click.option("--demo", is_flag=True, help="Load a public sample collection.")
@data_dir_option
@host_option
@port_option
def serve(demo: bool, data_dir: Path | None, host: str, port: int) -> None:
    """Run the database, the worker and the API together."""
    from app.serving import serve_everything
    from app.settings import load_settings

    serve_everything(load_settings(data_dir), host, port, demo)


@click.command()
@data_dir_option
@host_option
@port_option
def api(data_dir: Path | None, host: str, port: int) -> None:
    """Run the API alone."""
    from app.serving import serve_api
    from app.settings import load_settings

    serve_api(load_settings(data_dir), host, port)


@click.command()
@data_dir_option
def worker(data_dir: Path | None) -> None:
    """Run one worker. Several share the work."""
    from app.supervising import WORKER_COMMAND

    os.execve(
        WORKER_COMMAND[0], WORKER_COMMAND, os.environ | ({"CROSSBOOK_DATA_DIR": str(data_dir)} if data_dir else {})
    )


@click.command()
@data_dir_option
def migrate(data_dir: Path | None) -> None:
    """Create the database's tables, or bring them up to date."""
    from app.db import schema
    from app.db.locating import any_database
    from app.settings import load_settings

    with any_database(load_settings(data_dir)) as database:
        schema.migrate(database)
    click.echo("The database is up to date.")
