"""The vote queue, and the list of what teachers have changed."""

from fastapi import Response

from app.corrections.changes import correction_page, corrections_in
from app.corrections.hiding import forget_gone_sections, hidden_sections
from app.desk.navigation import Back, render_tab
from app.fields import RowId
from app.pages.routing import page_router
from app.pages.visitor import Visitor
from app.paging import AfterRow
from app.service import Transaction
from app.votes.queue import dismiss_tally, queue_page

router = page_router("/desk", staff=True)

_ROWS_PER_PAGE = 50


@router.get("/collections/{id}/votes")
async def show_votes(id: str, visit: Visitor, db: Transaction, after: AfterRow = None) -> Response:
    collection = visit.library.managed_collection(id)
    page = await queue_page(visit.library, db, id, _ROWS_PER_PAGE, after)
    return await render_tab(visit, db, collection, "votes", page=page)


@router.post("/votes/{id}/dismiss")
async def leave_link(id: RowId, visit: Visitor, db: Transaction, back: Back) -> Response:
    await dismiss_tally(visit.library, db, id)
    return back


@router.get("/collections/{id}/corrections")
async def show_corrections(
    id: str, visit: Visitor, db: Transaction, gone: bool = False, after: AfterRow = None
) -> Response:
    library = visit.library
    collection = library.managed_collection(id)
    lost = await corrections_in(library, id, gone=True)
    page = await correction_page(
        library, db, lost if gone else await corrections_in(library, id), _ROWS_PER_PAGE, after
    )
    hidden = await hidden_sections(library, db, id)
    return await render_tab(
        visit, db, collection, "corrections", page=page, hidden=hidden, only_gone=gone, gone_corrections=len(lost)
    )


@router.post("/collections/{id}/hidden/forget")
async def forget_hidden(id: str, visit: Visitor, db: Transaction, back: Back) -> Response:
    await forget_gone_sections(visit.library, db, visit.library.managed_collection(id).id)
    return back
