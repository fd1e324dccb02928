"""`crossbook migrate` passes its connection; the `alembic` command uses the database of the settings."""

from alembic import context
from sqlalchemy import Connection

from app.db.locating import any_database
from app.db.metadata import is_ours, metadata
from app.settings import load_settings


def run(connection: Connection) -> None:
    context.configure(connection=connection, target_metadata=metadata, include_name=is_ours)
    context.run_migrations()


if "connection" in context.config.attributes:
    run(context.config.attributes["connection"])
else:
    with any_database(load_settings()) as database, database.engine().begin() as opened:
        run(opened)
