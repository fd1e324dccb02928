"""Bring the schema up to date, or check that it is."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psycopg
import sqlalchemy.exc
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, func, select, text

from app.db.connection import Database
from crossbook.errors import SetupError

_MIGRATION_LOCK = 0x43524F5353


def alembic_config(connection: Connection) -> Config:
    in_wheel = Path(__file__).parent / "migrations"
    folder = in_wheel if in_wheel.is_dir() else Path(__file__).parents[2] / "migrations"
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(folder).replace("%", "%%"))
    return config


def migrate(database: Database) -> None:
    with transaction(database) as connection:
        if (encoding := connection.scalar(text("SHOW server_encoding"))) != "UTF8":
            raise SetupError(f"The database's encoding is {encoding}. Create it with ENCODING 'UTF8'.")
        connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        if not _is_current(connection):
            command.upgrade(alembic_config(connection), "head")


def require_current_schema(database: Database) -> None:
    with transaction(database) as connection:
        if not _is_current(connection):
            raise SetupError("The database's schema is missing or out of date. Run `crossbook migrate` first.")


def require_known_revision(connection: Connection, revision: str, holder: str) -> None:
    if revision not in {script.revision for script in _scripts(connection).walk_revisions()}:
        raise SetupError(f"{holder} has schema revision {revision}, of a later version. Upgrade Crossbook.")


def _is_current(connection: Connection) -> bool:
    revision = MigrationContext.configure(connection).get_current_revision()
    if revision:
        require_known_revision(connection, revision, "The database")
    return revision == _scripts(connection).get_current_head()


def _scripts(connection: Connection) -> ScriptDirectory:
    return ScriptDirectory.from_config(alembic_config(connection))


@contextmanager
def transaction(database: Database) -> Iterator[Connection]:
    """For a command that does one thing: the database's complaints become a message."""
    engine = database.engine()
    try:
        with engine.begin() as connection:
            yield connection
    except (sqlalchemy.exc.DBAPIError, psycopg.Error) as error:
        raise SetupError(f"The database cannot be used: {getattr(error, 'orig', error)}") from error
    finally:
        engine.dispose()
