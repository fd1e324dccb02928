"""Changes to a whole collection."""

from typing import Annotated

from fastapi import Form, HTTPException, Response

from app.collections.changes import remove_collection
from app.db.tables import JobKind
from app.desk.navigation import AdminVisitor, go_to, render_tab
from app.fields import Title
from app.jobs.queueing import locked_collection, queue_change
from app.pages.routing import page_router
from app.pages.visitor import Visitor
from app.refit.queueing import queue_refit, queue_shipped_weights
from app.service import Transaction

router = page_router("/desk/collections/{id}", staff=True)


@router.get("/settings")
async def show_settings(id: str, visit: Visitor, db: Transaction) -> Response:
    return await render_tab(visit, db, visit.library.managed_collection(id), "settings")


@router.post("/settings")
async def save_settings(
    id: str,
    visit: AdminVisitor,
    db: Transaction,
    title: Annotated[Title, Form()],
    public: Annotated[bool, Form()] = False,
) -> Response:
    collection = await locked_collection(db, visit.library.managed_collection(id).id)
    collection.title, collection.public = title, public
    return go_to(visit, "collections", id)


@router.post("/recompute")
async def start_recompute(id: str, visit: Visitor, db: Transaction) -> Response:
    await queue_change(db, JobKind.RECOMPUTE, [visit.library.managed_collection(id).id])
    return go_to(visit, "collections", id)


@router.post("/refit")
async def start_refit(id: str, visit: AdminVisitor, db: Transaction) -> Response:
    await queue_refit(db, visit.library.managed_collection(id).id)
    return go_to(visit, "collections", id)


@router.post("/refit/delete")
async def undo_refit(id: str, visit: AdminVisitor, db: Transaction) -> Response:
    await queue_shipped_weights(db, visit.library.managed_collection(id).id)
    return go_to(visit, "collections", id)


@router.post("/delete")
async def discard_collection(
    id: str, visit: AdminVisitor, db: Transaction, confirmation: Annotated[str, Form()] = ""
) -> Response:
    collection = visit.library.managed_collection(id)
    if confirmation.strip() != collection.id:
        raise HTTPException(422, visit.t("desk.not_confirmed", id=collection.id))
    await remove_collection(db, collection.id)
    return go_to(visit)
