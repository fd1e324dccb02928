"""Search indexes, one for each analysis, and translation memories."""

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from app.db.tables import Base, Created, Id


class SearchIndexRow(Base):
    __tablename__ = "search_indexes"

    analysis_id: Mapped[int] = mapped_column(ForeignKey("analyses.id", ondelete="CASCADE"), primary_key=True)
    version: Mapped[int]
    model: Mapped[str]
    """Its fingerprint, or `none`."""
    data: Mapped[bytes] = mapped_column(deferred=True)
    """A packed `BookIndex`."""


class MemoryRow(Base):
    """It never changes: a new upload takes a new id."""

    __tablename__ = "memories"

    id: Mapped[Id]
    collection_id: Mapped[str] = mapped_column(ForeignKey("collections.id", ondelete="CASCADE"), unique=True)
    name: Mapped[str]
    units: Mapped[int]
    languages: Mapped[list[str]]
    created_at: Mapped[Created]


class ExamplesRow(Base):
    """A memory's examples for one pair of languages."""

    __tablename__ = "memory_examples"

    id: Mapped[Id]
    memory_id: Mapped[int] = mapped_column(ForeignKey("memories.id", ondelete="CASCADE"), index=True)
    data: Mapped[bytes]
    """Packed `Examples`."""
