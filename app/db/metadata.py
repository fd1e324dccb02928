"""Every table, for migrations and backups. A module with tables of its own must be imported here."""

from app.db import profiles, search, tables, terms, votes  # noqa: F401

metadata = tables.Base.metadata


def is_ours(name: str | None, kind: str, parents: object) -> bool:
    """The queue's tables are procrastinate's to define."""
    return not (kind == "table" and name and name.startswith("procrastinate_"))
