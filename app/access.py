"""Who may call an endpoint: `Anyone`, `Teacher` or `Admin` in its signature gives it that caller's library."""

import hmac
from collections.abc import Callable, Coroutine
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from starlette.exceptions import HTTPException

from app.db.catalog import Catalog
from app.db.tables import Role
from app.keys.secrets import key_digest
from app.library import Caller, Library
from app.problems import problems
from app.service import Service, service_of

_CHALLENGE = {"WWW-Authenticate": "Bearer"}


def caller_with(digest: str, service: Service, catalog: Catalog) -> Caller | None:
    """Whoever holds the key with this digest."""
    if hmac.compare_digest(digest, service.admin_digest):
        return Caller(Role.ADMIN)
    key = catalog.keys.get(digest)
    return None if key is None else Caller(key.role, key.collections)


def key_of(request: Request) -> str:
    """Empty if it sends none as a bearer."""
    scheme, _, key = request.headers.get("authorization", "").partition(" ")
    return key.strip() if scheme.lower() == "bearer" else ""


async def library_of(request: Request) -> Library:
    service = service_of(request)
    catalog = await service.catalog.current()
    if "authorization" not in request.headers:
        return Library(service, catalog, Caller())
    key = key_of(request)
    caller = caller_with(key_digest(key), service, catalog) if key else None
    if caller is None:
        raise HTTPException(401, "The key is unknown or revoked. Send it as `Authorization: Bearer KEY`.", _CHALLENGE)
    return Library(service, catalog, caller)


class _KeyOf(HTTPBearer):
    """Admits these roles, or everybody if none is named."""

    def __init__(self, *roles: Role) -> None:
        super().__init__(scheme_name="key", description="The admin key, or one made with POST /v1/admin/keys.")
        self._roles = roles

    async def __call__(self, request: Request) -> Library:  # type: ignore[override]
        library: Library = request.scope.get("library") or await library_of(request)
        if self._roles and library.caller.role not in self._roles:
            if library.caller.role is None:
                raise HTTPException(401, "This needs a key. Send it as `Authorization: Bearer KEY`.", _CHALLENGE)
            raise HTTPException(403, f"This needs a key with the role {' or '.join(self._roles)}.")
        return library


_staff = _KeyOf(Role.TEACHER, Role.ADMIN)

Anyone = Annotated[Library, Depends(_KeyOf())]
Teacher = Annotated[Library, Depends(_staff)]
Admin = Annotated[Library, Depends(_KeyOf(Role.ADMIN))]


class _StaffRoute(APIRoute):
    """FastAPI reads a body before it runs dependencies; a stranger's upload must be refused before that."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_for_staff(request: Request) -> Response:
            request.scope["library"] = await _staff(request)
            return await handle(request)

        return handle_for_staff


def admin_router(tag: str) -> APIRouter:
    return APIRouter(prefix="/v1/admin", tags=[tag], route_class=_StaffRoute, responses=problems(403))
