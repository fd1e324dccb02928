"""Signing in, and the list of collections."""

from typing import Annotated

from fastapi import Form, Response
from pydantic import TypeAdapter, ValidationError

from app.access import caller_with
from app.collections.changes import save_collection
from app.collections.schemas import Collection, CollectionRequest
from app.db.queue import lock_collection
from app.db.tables import CollectionRow, Role
from app.desk.navigation import AdminVisitor, Back, go_to
from app.fields import NewId, Title
from app.keys.secrets import key_digest
from app.pages.rendering import render
from app.pages.routing import page_router
from app.pages.visitor import Visit, Visitor
from app.service import Transaction

entrance = page_router("/desk")
router = page_router("/desk", staff=True)

_NEW_ID: TypeAdapter[str] = TypeAdapter(NewId)


@entrance.get("/sign-in")
async def show_sign_in(visit: Visitor) -> Response:
    return render(visit, "desk/sign-in.html", error=None)


@entrance.post("/sign-in")
async def sign_in(visit: Visitor, back: Back, key: Annotated[str, Form()] = "") -> Response:
    key = key.strip()
    caller = caller_with(key_digest(key), visit.library.service, visit.library.catalog)
    if caller is None or caller.role is Role.READER:
        error = visit.t("desk.unknown_key" if caller is None else "desk.reader_key")
        return render(visit, "desk/sign-in.html", 403, error=error)
    visit.sign_in(back, key)
    return back


@entrance.post("/sign-out")
async def sign_out(visit: Visitor) -> Response:
    response = go_to(visit, "sign-in")
    visit.sign_out(response)
    return response


@router.get("")
async def show_home(visit: Visitor) -> Response:
    return _home(visit)


@router.post("/collections")
async def create_collection(
    visit: AdminVisitor,
    db: Transaction,
    title: Annotated[Title, Form()],
    id: Annotated[str, Form()] = "",
    public: Annotated[bool, Form()] = False,
) -> Response:
    request = CollectionRequest(title=title, public=public)
    words = "".join(character if character.isalnum() else " " for character in title.lower()).split()
    id = id.strip() or "-".join(words)[:60]
    try:
        _NEW_ID.validate_python(id)
    except ValidationError:
        return _home(visit, 422, visit.t("desk.bad_id"), request, id)
    await db.execute(lock_collection(id))
    if await db.get(CollectionRow, id):
        return _home(visit, 409, visit.t("desk.id_taken", id=id), request, id)
    await save_collection(db, id, request)
    return go_to(visit, "collections", id)


def _home(
    visit: Visit, status_code: int = 200, error: str = "", typed: CollectionRequest | None = None, typed_id: str = ""
) -> Response:
    library = visit.library
    managed = [Collection.of(entry, library) for entry in library.collections() if library.caller.manages(entry.id)]
    return render(visit, "desk/home.html", status_code, managed=managed, error=error, typed=typed, typed_id=typed_id)
