"""A backup is a zip with every table in COPY's text format, so that it moves between servers of any version."""

import json
import os
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import psycopg
from alembic import command
from alembic.runtime.migration import MigrationContext
from psycopg import sql
from sqlalchemy import Connection, MetaData, Table, inspect, text

from app.db.connection import Database
from app.db.schema import alembic_config, require_known_revision, transaction
from crossbook.errors import InputError
from crossbook.progress import Progress, unwatched

_MANIFEST = "crossbook-backup.json"
_BLOCK_BYTES = 1 << 20
# Workers are not copied. Their tasks are, and count as stalled.
_NOT_COPIED = {"alembic_version", "procrastinate_workers", "procrastinate_events", "procrastinate_periodic_defers"}
_NOT_COPIED_COLUMNS = {("procrastinate_jobs", "worker_id")}
_SEQUENCES = "SELECT sequencename, last_value FROM pg_sequences WHERE schemaname = current_schema() AND last_value > 0"


def back_up(database: Database, path: Path, progress: Progress = unwatched) -> None:
    """One consistent snapshot; the service may keep running. An existing file is replaced only by a complete one."""
    with transaction(database) as connection, TemporaryDirectory(dir=path.parent, prefix=".backup-") as scratch:
        connection.execute(text("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY"))
        revision = MigrationContext.configure(connection).get_current_revision()
        if revision is None:
            raise InputError("The database is empty. Check --data-dir or CROSSBOOK_DATABASE_URL.")
        tables = _tables(connection)
        unfinished = Path(scratch, path.name)
        unfinished.touch(mode=0o600)  # It holds the books and the signing secret.
        with ZipFile(unfinished, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            for done, table in enumerate(tables):
                progress(done / len(tables))
                with archive.open(table.name, "w", force_zip64=True) as member:
                    member.writelines(_blocks(connection, table))
            sequences: dict[str, int] = dict(connection.execute(text(_SEQUENCES)).all())
            archive.writestr(_MANIFEST, json.dumps({"revision": revision, "sequences": sequences}))
        with unfinished.open("rb") as file:
            os.fsync(file.fileno())
        unfinished.replace(path)


def restore(database: Database, path: Path, progress: Progress = unwatched) -> None:
    """Into an empty database, in one transaction. An older backup is migrated on the way."""
    try:
        with ZipFile(path) as archive, transaction(database) as connection:
            manifest = json.loads(archive.read(_MANIFEST))
            require_known_revision(connection, manifest["revision"], "The backup")
            _require_unused(connection)
            command.upgrade(alembic_config(connection), manifest["revision"])
            _load(connection, archive, manifest["sequences"], progress)
            command.upgrade(alembic_config(connection), "head")
            connection.execute(text("ANALYZE"))
    except (BadZipFile, KeyError, EOFError, zlib.error) as error:
        raise InputError(f"{path} is not a complete Crossbook backup ({error}). Nothing was restored.") from None


def _require_unused(connection: Connection) -> None:
    if inspect(connection).get_table_names():
        raise InputError(
            "The database has tables already. Restore into a new data folder or an empty database, before "
            "`crossbook migrate`, so that nothing is overwritten."
        )


def _load(connection: Connection, archive: ZipFile, sequences: dict[str, int], progress: Progress) -> None:
    total, done = sum(member.file_size for member in archive.infolist()), 0
    connection.execute(text("DELETE FROM state"))
    for table in _tables(connection):
        with archive.open(table.name) as member, _copy(connection, table, "FROM STDIN") as copy:
            while block := member.read(_BLOCK_BYTES):
                copy.write(block)
                done += len(block)
                progress(done / total)
    for name, value in sequences.items():
        connection.execute(text("SELECT setval(quote_ident(:name), :value)"), {"name": name, "value": value})
    connection.execute(text("SET CONSTRAINTS ALL IMMEDIATE"))  # A table with pending triggers cannot be migrated.


def _tables(connection: Connection) -> list[Table]:
    """As they are in the database, whatever its revision, each after those that it refers to."""
    metadata = MetaData()
    metadata.reflect(connection)
    return [table for table in metadata.sorted_tables if table.name not in _NOT_COPIED]


def _blocks(connection: Connection, table: Table) -> Iterator[bytes]:
    block = bytearray()
    with _copy(connection, table, "TO STDOUT") as copy:
        for row in copy:
            block += row
            if len(block) > _BLOCK_BYTES:
                yield bytes(block)
                block.clear()
    yield bytes(block)


def _copy(connection: Connection, table: Table, direction: str) -> AbstractContextManager[psycopg.Copy]:
    driver = connection.connection.driver_connection
    assert isinstance(driver, psycopg.Connection)
    names = sorted(column.name for column in table.columns if (table.name, column.name) not in _NOT_COPIED_COLUMNS)
    columns = sql.SQL(", ").join(map(sql.Identifier, names))
    return driver.cursor().copy(sql.SQL("COPY {} ({}) " + direction).format(sql.Identifier(table.name), columns))
