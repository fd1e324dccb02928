"""The helpful and not-helpful buttons. The link is named in the query, as on the page that the student returns to."""

from typing import Annotated, Literal

from fastapi import Form, Response
from fastapi.responses import RedirectResponse
from starlette.exceptions import HTTPException

from app.pages.routing import page_router
from app.pages.visitor import PanelVisitor
from app.reader.granting import keep_to_section, linked_section
from app.reader.matches import Picked
from app.service import Transaction
from app.votes.recording import record_vote
from app.votes.schemas import Vote

router = page_router()


@router.post("/read/{book}/{section}/vote")
async def vote_on_page(
    book: str,
    section: str,
    choice: Picked,
    helpful: Annotated[bool, Form()],
    page: Annotated[Literal["read", "embed"], Form()],
    visit: PanelVisitor,
    db: Transaction,
) -> Response:
    keep_to_section(visit, book, section)
    if choice.book is None or choice.match is None:
        raise HTTPException(422, "A vote names its link with `book` and `match`.")
    target = await linked_section(visit, choice.book, choice.match)
    path = visit.url(page, book, section).partition("?")[0]
    response = RedirectResponse(f"{path}{visit.here(voted=1)}#vote", 303)
    vote = Vote(
        book=book,
        section=section,
        target=target.book.id,
        target_section=target.card.id,
        helpful=helpful,
        voter=visit.voter(response),
    )
    await record_vote(visit.request, visit.library, db, vote)
    return response
