"""The core tables. docs/architecture.md explains how they fit together.

Editions, glossaries and analyses never change once built. Publishing only moves the pointers in `books` and
`collections`; what is wanted but not yet published is described by the open jobs. What nothing points to any more
is swept a little later, so that requests in flight can finish, which is why those rows have no foreign key to
their book or collection.
"""

from datetime import datetime
from enum import StrEnum
from typing import Annotated, Any

from sqlalchemy import ARRAY, BigInteger, DateTime, Enum, ForeignKey, Index, MetaData, SmallInteger, Text, func, text
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, registry

Id = Annotated[int, mapped_column(primary_key=True)]
Created = Annotated[datetime, mapped_column(server_default=func.now())]
Json = dict[str, Any]


class Role(StrEnum):
    READER = "reader"
    TEACHER = "teacher"
    ADMIN = "admin"


class JobKind(StrEnum):
    BOOK = "book"
    GLOSSARY = "glossary"
    METHOD = "method"
    RECOMPUTE = "recompute"
    REFIT = "refit"
    MEMORY = "memory"


class JobStatus(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"


class CorrectionKind(StrEnum):
    PIN = "pin"
    ADD = "add"
    REJECT = "reject"


class Base(DeclarativeBase):
    registry = registry(
        metadata=MetaData(naming_convention={"ix": "%(table_name)s_%(column_0_N_name)s_index"}),
        type_annotation_map={
            str: Text,
            datetime: DateTime(timezone=True),
            list[str]: ARRAY(Text),
            Json: JSONB(none_as_null=True),
            StrEnum: Enum(StrEnum, native_enum=False, length=20, values_callable=lambda kinds: list(map(str, kinds))),
        },
    )


class StateRow(Base):
    """A single row."""

    __tablename__ = "state"

    id: Mapped[Id]
    catalog_version: Mapped[int] = mapped_column(BigInteger)
    """Triggers raise it with every change to a table of the catalog (app/db/catalog.py)."""
    signing_secret: Mapped[str]


class KeyRow(Base):
    __tablename__ = "keys"

    id: Mapped[Id]
    name: Mapped[str]
    digest: Mapped[str] = mapped_column(unique=True)
    role: Mapped[Role]
    collections: Mapped[list[str]]
    created_at: Mapped[Created]


class FileRow(Base):
    __tablename__ = "files"

    id: Mapped[Id]
    name: Mapped[str]


class ChunkRow(Base):
    __tablename__ = "file_chunks"

    file_id: Mapped[int] = mapped_column(ForeignKey("files.id", ondelete="CASCADE"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    data: Mapped[bytes]


class GlossaryRow(Base):
    __tablename__ = "glossaries"

    id: Mapped[Id]
    content: Mapped[str] = mapped_column(deferred=True)
    """A `Glossary` as JSON."""
    concepts_per_language: Mapped[Json]


class CollectionRow(Base):
    __tablename__ = "collections"

    id: Mapped[str] = mapped_column(primary_key=True)
    title: Mapped[str]
    public: Mapped[bool]
    method: Mapped[Json]
    weights: Mapped[str | None]
    glossary_id: Mapped[int | None] = mapped_column(ForeignKey("glossaries.id"))


class EditionRow(Base):
    """One upload of a book, as read."""

    __tablename__ = "editions"

    id: Mapped[Id]
    collection_id: Mapped[str]
    book_id: Mapped[str] = mapped_column(index=True)
    digest: Mapped[str]
    file_id: Mapped[int] = mapped_column(ForeignKey("files.id"), index=True)
    is_pdf: Mapped[bool]
    title: Mapped[str]
    language: Mapped[str]
    authors: Mapped[str | None]
    license: Mapped[str | None]
    url: Mapped[str | None]
    section_count: Mapped[int]
    page_labels: Mapped[list[str]]
    index: Mapped[list[Json]] = mapped_column(JSONB, deferred=True)
    strays: Mapped[list[Json]] = mapped_column(JSONB, deferred=True)
    warnings: Mapped[list[str]]
    created_at: Mapped[Created]


class SectionRow(Base):
    __tablename__ = "sections"

    edition_id: Mapped[int] = mapped_column(ForeignKey("editions.id", ondelete="CASCADE"), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    parent: Mapped[int | None]
    end: Mapped[int]
    id: Mapped[str]
    identity: Mapped[str]
    """Stays with the section's content from edition to edition, whatever becomes of its id."""
    title: Mapped[str]
    excerpt: Mapped[str]
    url: Mapped[str | None]
    first_page: Mapped[int | None]
    last_page: Mapped[int | None]
    top: Mapped[float | None]
    text: Mapped[str]
    html: Mapped[str | None]


class ImageRow(Base):
    __tablename__ = "images"

    edition_id: Mapped[int] = mapped_column(ForeignKey("editions.id", ondelete="CASCADE"), primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    media_type: Mapped[str]
    data: Mapped[bytes]


class AnalysisRow(Base):
    """An edition's vectors under one linker."""

    __tablename__ = "analyses"

    id: Mapped[Id]
    collection_id: Mapped[str] = mapped_column(index=True)
    edition_id: Mapped[int] = mapped_column(ForeignKey("editions.id"), index=True)
    fingerprint: Mapped[str]
    method: Mapped[Json]
    weights: Mapped[str | None] = mapped_column(deferred=True)
    glossary_id: Mapped[int | None] = mapped_column(ForeignKey("glossaries.id"))
    built: Mapped[bool] = mapped_column(default=False)
    vectors: Mapped[bytes | None] = mapped_column(deferred=True)
    terms: Mapped[bytes | None] = mapped_column(deferred=True)
    """The JSON list that the shared terms of its links index into."""
    retired_at: Mapped[datetime | None]


class BookRow(Base):
    __tablename__ = "books"

    id: Mapped[str] = mapped_column(primary_key=True)
    collection_id: Mapped[str] = mapped_column(ForeignKey("collections.id", ondelete="CASCADE"), index=True)
    draft: Mapped[bool] = mapped_column(default=False)
    expected_language: Mapped[str | None]
    """Of the latest upload that was read; tells which answers are pending before the book is published."""
    analysis_id: Mapped[int | None] = mapped_column(ForeignKey("analyses.id"))
    """The published one. All published analyses of a collection are linked with each other."""


class PairRow(Base):
    """Two analyses whose links are queued or, when `done`, stored in both directions."""

    __tablename__ = "pairs"

    older: Mapped[int] = mapped_column(ForeignKey("analyses.id", ondelete="CASCADE"), primary_key=True)
    newer: Mapped[int] = mapped_column(ForeignKey("analyses.id", ondelete="CASCADE"), primary_key=True, index=True)
    done: Mapped[bool] = mapped_column(default=False)


class LinkRow(Base):
    """The links from one section into one book. The key's order lets a query read only the best books."""

    __tablename__ = "links"

    source: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    position: Mapped[int] = mapped_column(primary_key=True)
    language: Mapped[str] = mapped_column(Text(collation="C"), primary_key=True)
    best: Mapped[int] = mapped_column(SmallInteger, primary_key=True)
    """The score of the first link; see app/db/packing.py."""
    target: Mapped[int] = mapped_column(primary_key=True, index=True)
    packed: Mapped[bytes]


class JobRow(Base):
    __tablename__ = "jobs"
    __table_args__ = (Index("jobs_open_index", "id", postgresql_where=text("finished_at IS NULL")),)

    id: Mapped[Id]
    kind: Mapped[JobKind]
    status: Mapped[JobStatus] = mapped_column(default=JobStatus.QUEUED)
    collections: Mapped[list[str]]
    waiting_for: Mapped[list[str]] = mapped_column(default=list)
    """The collections that have yet to publish its change. Empty while its file is still to be read."""
    book_id: Mapped[str | None] = mapped_column(index=True)
    options: Mapped[Json] = mapped_column(default=dict)
    """An upload's `language` and `title`, or the proposed `method` or `weights`."""
    draft: Mapped[bool | None]
    """What its book becomes when the edition is published."""
    file_id: Mapped[int | None] = mapped_column(ForeignKey("files.id", ondelete="SET NULL"))
    edition_id: Mapped[int | None] = mapped_column(ForeignKey("editions.id", ondelete="SET NULL"))
    glossary_id: Mapped[int | None] = mapped_column(ForeignKey("glossaries.id", ondelete="SET NULL"))
    progress: Mapped[float] = mapped_column(default=0.0)
    warnings: Mapped[list[str]] = mapped_column(default=list)
    result: Mapped[Json] = mapped_column(default=dict)
    error: Mapped[str | None]
    created_at: Mapped[Created]
    finished_at: Mapped[datetime | None]


class HiddenRow(Base):
    """A section kept from students, with all below it. Its id and title are those it had when it was hidden."""

    __tablename__ = "hidden_sections"

    collection_id: Mapped[str] = mapped_column(ForeignKey("collections.id", ondelete="CASCADE"), primary_key=True)
    book_id: Mapped[str] = mapped_column(primary_key=True)
    identity: Mapped[str] = mapped_column(primary_key=True)
    section_id: Mapped[str]
    title: Mapped[str]


LINK_KEY = ("collection_id", "book_id", "identity", "target_book_id", "target_identity")


class OnLink:
    """The columns of a row about a link. It outlives its sections; ids and titles are those of the day it was made."""

    id: Mapped[Id]
    collection_id: Mapped[str] = mapped_column(ForeignKey("collections.id", ondelete="CASCADE"))
    book_id: Mapped[str]
    identity: Mapped[str]
    section_id: Mapped[str]
    title: Mapped[str]
    target_book_id: Mapped[str]
    target_identity: Mapped[str]
    target_section_id: Mapped[str]
    target_title: Mapped[str]


class CorrectionRow(OnLink, Base):
    """A teacher's verdict on a link."""

    __tablename__ = "corrections"
    __table_args__ = (Index(None, *LINK_KEY, unique=True),)

    kind: Mapped[CorrectionKind]
    created_at: Mapped[Created]
