import hmac

from fastapi import HTTPException, Request
from sqlalchemy import update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.ext.asyncio import AsyncSession

from app.corrections.pairs import into_book
from app.corrections.tracking import LinkEnds, link_ends
from app.db.votes import BallotRow, TallyRow
from app.library import Library
from app.links.finding import find_links
from app.votes.allowance import spend_allowance
from app.votes.schemas import Vote


async def record_vote(request: Request, library: Library, db: AsyncSession, vote: Vote) -> None:
    """Only a link that students can be shown takes votes, so nobody can fill the queue with made-up ones."""
    library = library.as_student()
    ends = await link_ends(library, vote)
    offered = await find_links(library, ends.source, into_book(ends.target.book, all=True))
    link = next((link for link in offered.links if link.card.position == ends.target.card.position), None)
    if link is None:
        raise HTTPException(404, f"Section {vote.section} has no link to {vote.target_section} of {vote.target}.")
    await spend_allowance(request, library, db)
    earlier = await _swap_ballot(library, db, ends, vote)
    if earlier == vote.helpful:
        return
    helpful, unhelpful = vote.helpful - (earlier is True), (not vote.helpful) - (earlier is False)
    # Praise needs no second review.
    sums = {
        "helpful": TallyRow.helpful + helpful,
        "unhelpful": TallyRow.unhelpful + unhelpful,
        "queued": TallyRow.queued if vote.helpful else True,
    }
    # An insert uses up an id even when it turns into an update.
    if await db.scalar(update(TallyRow).filter_by(**ends.key).values(sums).returning(TallyRow.id)) is None:
        queued = not (vote.helpful and link.correction)
        first = insert(TallyRow).values(**ends.key, **ends.names, helpful=helpful, unhelpful=unhelpful, queued=queued)
        await db.execute(first.on_conflict_do_update(index_elements=list(ends.key), set_=sums))


async def _swap_ballot(library: Library, db: AsyncSession, ends: LinkEnds, vote: Vote) -> bool | None:
    """Stores the vote, and returns the voter's earlier one on this link."""
    if vote.voter is None:
        return None
    digest = hmac.digest(library.catalog.signing_secret.encode(), ascii((vote.voter, ends.key)).encode(), "sha256")
    key = {"collection_id": ends.source.book.collection_id, "digest": digest[:16]}
    first = insert(BallotRow).values(**key, helpful=vote.helpful).on_conflict_do_nothing()
    if await db.scalar(first.returning(BallotRow.digest)):
        return None
    changed = update(BallotRow).filter_by(**key, helpful=not vote.helpful).values(helpful=vote.helpful)
    return not vote.helpful if await db.scalar(changed.returning(BallotRow.digest)) else vote.helpful
