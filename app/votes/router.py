from fastapi import APIRouter, Request

from app.access import Anyone, Teacher, admin_router
from app.fields import CollectionId, RowId
from app.paging import DEFAULT_PAGE_SIZE, AfterRow, Page, PageSize
from app.problems import problems
from app.service import Transaction
from app.votes.queue import dismiss_tally, queue_page
from app.votes.recording import record_vote
from app.votes.schemas import Tally, Vote

router = APIRouter(prefix="/v1", tags=["Votes"])
admin = admin_router("Votes")


@router.post("/votes", status_code=204, responses=problems(404, 429))
async def post_vote(vote: Vote, request: Request, library: Anyone, db: Transaction) -> None:
    """Pass on that a student found a link helpful, or not. It queues the link for review and changes no ranking."""
    await record_vote(request, library, db, vote)


@admin.get("/collections/{id}/votes")
async def list_votes(
    id: CollectionId, library: Teacher, db: Transaction, limit: PageSize = DEFAULT_PAGE_SIZE, after: AfterRow = None
) -> Page[Tally]:
    """The review queue, least liked first. A link leaves it when it is corrected or dismissed."""
    return await queue_page(library, db, library.managed_collection(id).id, limit, after)


@admin.post("/votes/{id}/dismiss", status_code=204)
async def dismiss_votes(id: RowId, library: Teacher, db: Transaction) -> None:
    """Leave the link as it is. Its votes are kept, and the next unhelpful one queues it again."""
    await dismiss_tally(library, db, id)
