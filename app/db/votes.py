"""Students' votes on links. Only sums are kept, so nothing here describes a person."""

from sqlalchemy import BigInteger, ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from app.db.tables import Base, Id


class TallyRow(Base):
    """The votes on one link. Like a correction it outlives its sections; ids and titles are those of the first vote."""

    __tablename__ = "vote_tallies"
    __table_args__ = (
        Index(
            "vote_tallies_link_index",
            *("collection_id", "book_id", "identity", "target_book_id", "target_identity"),
            unique=True,
        ),
    )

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
    helpful: Mapped[int]
    unhelpful: Mapped[int]
    queued: Mapped[bool]
    """It waits for a teacher's review."""


class AllowanceRow(Base):
    """How many votes came from one bucket of senders in one period; see app/votes/allowance.py."""

    __tablename__ = "vote_allowances"

    bucket: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    period: Mapped[int] = mapped_column(BigInteger)
    used: Mapped[int]
