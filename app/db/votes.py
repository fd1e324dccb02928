"""Students' votes on links. Nothing here describes a person, or ties one vote to another."""

from sqlalchemy import BigInteger, ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from app.db.tables import LINK_KEY, Base, OnLink


class TallyRow(OnLink, Base):
    """The votes on one link."""

    __tablename__ = "vote_tallies"
    __table_args__ = (Index("vote_tallies_link_index", *LINK_KEY, unique=True),)

    helpful: Mapped[int]
    unhelpful: Mapped[int]
    queued: Mapped[bool]
    """It waits for a teacher's review."""


class BallotRow(Base):
    """A voter's latest vote on one link, so that the next one can replace it."""

    __tablename__ = "vote_ballots"

    collection_id: Mapped[str] = mapped_column(ForeignKey("collections.id", ondelete="CASCADE"), primary_key=True)
    digest: Mapped[bytes] = mapped_column(primary_key=True)
    """A keyed hash of the voter and the link together."""
    helpful: Mapped[bool]


class AllowanceRow(Base):
    """How many votes came from one bucket of senders in one period; see app/votes/allowance.py."""

    __tablename__ = "vote_allowances"

    bucket: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    period: Mapped[int] = mapped_column(BigInteger)
    used: Mapped[int]
