"""Term links: one row for each book and language, however many books the language has."""

from sqlalchemy import ForeignKey
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import Mapped, mapped_column

from app.db.tables import Base


class SurveyRow(Base):
    __tablename__ = "term_surveys"

    analysis_id: Mapped[int] = mapped_column(ForeignKey("analyses.id", ondelete="CASCADE"), primary_key=True)
    version: Mapped[str]
    entries: Mapped[bytes]
    """Packed `Entries`."""
    anchors: Mapped[bytes]
    """Packed `Anchors`."""


class TermLinksRow(Base):
    __tablename__ = "term_links"

    source: Mapped[int] = mapped_column(ForeignKey("term_surveys.analysis_id", ondelete="CASCADE"), primary_key=True)
    language: Mapped[str] = mapped_column(primary_key=True)
    version: Mapped[str]
    targets: Mapped[dict[str, str]] = mapped_column(JSONB)
    """The ids of the analyses that it links into, each with a digest of the sections that were hidden there."""
    data: Mapped[bytes] = mapped_column(deferred=True)
    """Packed `TermLinks`, whose books are analysis ids."""
