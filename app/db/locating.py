"""Find the database that the settings name: an external one, or the embedded one of the data folder."""

from collections.abc import Iterator
from contextlib import contextmanager

from app.data_dir import owning
from app.db.connection import Database
from app.db.embedded import embedded_server, running_url
from app.settings import Settings
from crossbook.errors import SetupError


def external_database(settings: Settings) -> Database | None:
    url = settings.database_url
    return None if url is None else Database(url.get_secret_value(), settings.prepared_statements)


def running_database(settings: Settings) -> Database:
    if database := _running(settings):
        return database
    raise SetupError(
        f"No database is running in {settings.data_dir}. Set CROSSBOOK_DATABASE_URL, or use `crossbook serve`."
    )


@contextmanager
def any_database(settings: Settings, create: bool = True) -> Iterator[Database]:
    """For a command that ends: starts the embedded server for its duration if need be."""
    if database := _running(settings):
        yield database
    elif not create and not (settings.data_dir / "postgres").exists():
        raise SetupError(f"There is no database in {settings.data_dir}. Check --data-dir or CROSSBOOK_DATABASE_URL.")
    else:
        with owning(settings.data_dir), embedded_server(settings.data_dir) as server:
            yield Database(server.url)


def _running(settings: Settings) -> Database | None:
    if database := external_database(settings):
        return database
    url = running_url(settings.data_dir)
    return None if url is None else Database(url)
