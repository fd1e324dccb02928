"""Errors that no page's route sees: an unknown address, a form's address opened as a page, too large a drop."""

from contextlib import suppress

import orjson
from fastapi import Request
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.db.connection import UNAVAILABLE
from app.pages.routing import error_page, protected
from app.pages.visitor import Visit
from app.problems import PROBLEM_TYPE


class ProblemsAsPages:
    """For browsers, outside the API."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not _wants_a_page(scope):
            return await self._app(scope, receive, send)
        kept: dict[str, str] | None = None

        async def send_as_page(message: Message) -> None:
            nonlocal kept
            headers = Headers(raw=list(message.get("headers", ())))
            if headers.get("content-type") == PROBLEM_TYPE and message["status"] < 500:
                kept = {name: value for name, value in headers.items() if not name.startswith("content-")}
            elif kept is None:
                await send(message)
            else:
                problem, visit = orjson.loads(message["body"]), Visit(Request(scope))
                with suppress(HTTPException, *UNAVAILABLE):
                    await visit.identify()
                page = error_page(visit, HTTPException(problem["status"], problem["detail"], kept))
                await protected(page, visit.request)(scope, receive, send)

        await self._app(scope, receive, send_as_page)


def _wants_a_page(scope: Scope) -> bool:
    in_api = scope["path"].removeprefix(scope.get("root_path", "")).startswith("/v1/")
    return not in_api and "text/html" in Headers(scope=scope).get("accept", "")
