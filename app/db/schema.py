"""Bring the schema up to date, or check that it is."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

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
    with _transaction(database) as connection:
        if (encoding := connection.scalar(text("SHOW server_encoding"))) != "UTF8":
            raise SetupError(f"The database's encoding is {encoding}. Create it with ENCODING 'UTF8'.")
        connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        if not _is_current(connection):
            command.upgrade(alembic_config(connection), "head")


def require_current_schema(database: Database) -> None:
    with _transaction(database) as connection:
        if not _is_current(connection):
            raise SetupError("The database's schema is missing or out of date. Run `crossbook migrate` first.")


def _is_current(connection: Connection) -> bool:
    scripts = ScriptDirectory.from_config(alembic_config(connection))
    revision = MigrationContext.configure(connection).get_current_revision()
    if revision and revision not in {script.revision for script in scripts.walk_revisions()}:
        raise SetupError(
            f"The database has schema revision {revision}, which this Crossbook does not know. "
            "Upgrade Crossbook, or give it a database of its own."
        )
    return revision == scripts.get_current_head()


@contextmanager
def _transaction(database: Database) -> Iterator[Connection]:
    engine = database.engine()
    try:
        with engine.begin() as connection:
            yield connection
    except sqlalchemy.exc.DBAPIError as error:
        raise SetupError(f"The database cannot be used: {error.orig}") from error
    finally:
        engine.dispose()
