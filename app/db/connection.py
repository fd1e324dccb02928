"""Where the database is, and engines for it."""

from dataclasses import dataclass, field
from typing import Any

import psycopg
import sqlalchemy.exc
from psycopg.conninfo import conninfo_to_dict
from sqlalchemy import Engine, create_engine
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine
from sqlalchemy.orm import Session

from crossbook.errors import SetupError

UNAVAILABLE = (psycopg.OperationalError, sqlalchemy.exc.OperationalError, sqlalchemy.exc.TimeoutError)
"""What a database raises when it cannot serve; see `is_outage`."""

_DIALECT = "postgresql+psycopg://"
# Without these, a server that vanishes in a failover would hold its connections for a quarter of an hour.
_TIMEOUTS = {"connect_timeout": 5, "keepalives_idle": 5, "keepalives_interval": 2, "tcp_user_timeout": 15_000}


@dataclass(frozen=True)
class Database:
    url: str = field(repr=False)
    """In any form that libpq reads."""
    prepared_statements: bool = True

    @property
    def parameters(self) -> dict[str, Any]:
        """The arguments of `psycopg.connect`."""
        try:
            given = conninfo_to_dict(self.url.replace(_DIALECT, "postgresql://", 1))
        except psycopg.ProgrammingError:
            # The driver's message would quote the password.
            raise SetupError(
                "CROSSBOOK_DATABASE_URL is not a PostgreSQL URL. Write it as postgresql://user:password@host/database."
            ) from None
        return {
            **_TIMEOUTS,
            **given,
            "client_encoding": "utf8",
            "prepare_threshold": 5 if self.prepared_statements else None,
        }

    def engine(self, connections: int = 1) -> Engine:
        return create_engine(_DIALECT, **self._engine_options(connections))

    def async_engine(self, connections: int) -> AsyncEngine:
        return create_async_engine(_DIALECT, **self._engine_options(connections))

    def _engine_options(self, connections: int) -> dict[str, Any]:
        return {
            "connect_args": self.parameters,
            "pool_size": connections,
            "max_overflow": 0,
            "pool_pre_ping": True,
            "hide_parameters": True,
        }


def is_outage(error: Exception) -> bool:
    """Whether the server is away or starting, as against refusing this statement for its time, size or memory."""
    state = getattr(getattr(error, "orig", error), "sqlstate", None)
    return state is None or state.startswith(("08", "57P"))


def binary_cursor(db: Session) -> psycopg.Cursor[Any]:
    """In the session's transaction, for bulk bytes, which SQLAlchemy would move as hexadecimal text."""
    connection = db.connection().connection.driver_connection
    assert isinstance(connection, psycopg.Connection)
    return connection.cursor(binary=True)
