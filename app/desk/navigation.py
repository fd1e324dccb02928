"""Where a form leads, and the frame that a collection's pages share."""

from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, Form, HTTPException, Query, Response
from fastapi.responses import RedirectResponse
from sqlalchemy.ext.asyncio import AsyncSession

from app.db.catalog import CollectionEntry
from app.db.tables import Role
from app.pages.rendering import render
from app.pages.visitor import Visit, Visitor
from app.votes.queue import queue_length

SECTIONS_PER_PAGE = 500

Start = Annotated[int, Query(ge=0, lt=2**31)]
"""How many rows of a long table to skip."""


def go_to(visit: Visit, *parts: str) -> Response:
    return RedirectResponse(visit.url("desk", *parts), 303)


async def _way_back(visit: Visitor, back: Annotated[str, Form(max_length=8000)] = "") -> Response:
    inside = back.startswith(urlsplit(visit.url("desk")).path + "/")
    return RedirectResponse(back, 303) if inside else go_to(visit)


Back = Annotated[Response, Depends(_way_back)]
"""Returns to the desk's page that the form names. A browser keeps the fragment of the form's action."""


async def _admin_visit(visit: Visitor) -> Visit:
    if visit.library.caller.role is not Role.ADMIN:
        raise HTTPException(403, visit.t("desk.admins_only"))
    return visit


AdminVisitor = Annotated[Visit, Depends(_admin_visit)]


async def render_tab(
    visit: Visit, db: AsyncSession, collection: CollectionEntry, tab: str, status_code: int = 200, **context: object
) -> Response:
    queued = await queue_length(db, collection.id)
    return render(visit, f"desk/{tab}.html", status_code, collection=collection, tab=tab, queued=queued, **context)
