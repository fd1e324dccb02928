"""Section profiles, dictionaries, and what is known of a collection as a whole: its map and its health."""

from sqlalchemy import ARRAY, ForeignKey, Integer
from sqlalchemy.orm import Mapped, mapped_column

from app.db.tables import Base


def _profiled_book(index: bool = False) -> Mapped[int]:
    return mapped_column(ForeignKey("wordings.analysis_id", ondelete="CASCADE"), primary_key=True, index=index)


class WordingRow(Base):
    __tablename__ = "wordings"

    analysis_id: Mapped[int] = mapped_column(ForeignKey("analyses.id", ondelete="CASCADE"), primary_key=True)
    version: Mapped[str]
    data: Mapped[bytes]
    """A packed `Wording`."""
    learnt_from: Mapped[list[int]] = mapped_column(ARRAY(Integer))
    """The analyses whose associates its profiles were made with; empty until it has profiles."""


class ProfileRow(Base):
    __tablename__ = "section_profiles"

    analysis_id: Mapped[int] = _profiled_book()
    position: Mapped[int] = mapped_column(primary_key=True)
    data: Mapped[bytes]
    """A `Profile` as JSON."""


class DictionaryRow(Base):
    __tablename__ = "dictionaries"

    source: Mapped[int] = _profiled_book()
    target: Mapped[int] = _profiled_book(index=True)
    language: Mapped[str]
    """The target's."""
    data: Mapped[bytes]
    """A `Dictionary` as JSON."""


class OverlapRow(Base):
    """How many sections of one analysis have a link into another that is not weak."""

    __tablename__ = "book_overlaps"

    source: Mapped[int] = _profiled_book()
    target: Mapped[int] = _profiled_book(index=True)
    linked: Mapped[int]


class ConceptRow(Base):
    """A glossary concept by concept, so that a profile needs only its own."""

    __tablename__ = "glossary_concepts"

    glossary_id: Mapped[int] = mapped_column(ForeignKey("glossaries.id", ondelete="CASCADE"), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    content: Mapped[str]
    """A `Concept` as JSON."""


class OverviewRow(Base):
    __tablename__ = "overviews"

    collection_id: Mapped[str] = mapped_column(ForeignKey("collections.id", ondelete="CASCADE"), primary_key=True)
    version: Mapped[str]
    analyses: Mapped[list[int]] = mapped_column(ARRAY(Integer))
    """Those that were published when it was made, in ascending order."""
    topics: Mapped[bytes]
    """A list of `Topic` as JSON; books are analysis ids."""
    health: Mapped[bytes]
    """The `BookHealth` of each analysis, as JSON."""
