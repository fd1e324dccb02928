"""Routes that answer browsers: protected from other sites, with security headers, and with errors as pages."""

import logging
from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException

from app.db.tables import Role
from app.pages.rendering import render
from app.pages.visitor import Visit
from app.problems import as_http_error
from app.service import service_of

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors "
)
_logger = logging.getLogger(__name__)


class _PageRoute(APIRoute):
    """Its checks come before FastAPI reads the body."""

    for_staff = False

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def answer(visit: Visit) -> Response:
            await visit.identify()
            if visit.request.method not in ("GET", "HEAD") and _is_cross_site(visit):
                raise HTTPException(403, visit.t("pages.cross_site"))
            if self.for_staff and visit.library.caller.role not in (Role.TEACHER, Role.ADMIN):
                back = visit.address if visit.request.method == "GET" else None
                return RedirectResponse(visit.url("desk", "sign-in", token=None, back=back), 303)
            return await handle(visit.request)

        async def handle_page(request: Request) -> Response:
            visit = request.scope["visit"] = Visit(request)
            try:
                response = await answer(visit)
            except Exception as error:
                response = error_page(visit, error)
            return protected(response, request, frameable=not self.for_staff)

        return handle_page


class _StaffPageRoute(_PageRoute):
    for_staff = True


def page_router(prefix: str = "", *, staff: bool = False) -> APIRouter:
    """With `staff`, all but signed-in teachers and admins are sent to sign in, and no site may frame the pages."""
    return APIRouter(prefix=prefix, route_class=_StaffPageRoute if staff else _PageRoute, include_in_schema=False)


def protected(response: Response, request: Request, *, frameable: bool = True) -> Response:
    framers = service_of(request).settings.origins if frameable else []
    response.headers.setdefault("Content-Security-Policy", _POLICY + (" ".join(framers) or "'none'"))
    # Under no-referrer a browser also blanks the Origin of its posts, which `_is_cross_site` may need.
    response.headers["Referrer-Policy"] = "no-referrer" if "token" in request.query_params else "same-origin"
    return response


def _is_cross_site(visit: Visit) -> bool:
    """Browsers send Sec-Fetch-Site over HTTPS and to localhost, and Origin with every post. No page can forge them."""
    headers = visit.request.headers
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = headers.get("origin")
    if origin is None or (origin == "null" and visit.grant):
        return False
    return origin.partition("://")[2] != headers.get("host")


def error_page(visit: Visit, error: Exception) -> Response:
    known = as_http_error(error)
    if known.status_code == 500:
        _logger.error("Request failed", exc_info=error)
    detail = known.detail.encode(errors="replace").decode()
    response = render(visit, "pages/error.html", known.status_code, status=known.status_code, detail=detail)
    response.headers.update(known.headers or {})
    return response
