"""Calls the main query's endpoint without FastAPI's routing and dependency solving, which cost more than it does."""

from contextlib import suppress
from functools import lru_cache

from fastapi import Request
from fastapi.routing import APIRoute
from pydantic import ValidationError
from starlette.datastructures import QueryParams
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from app.access import library_of
from app.db.connection import UNAVAILABLE
from app.links.router import get_section_links, router
from app.links.schemas import LinksQuery

[_ROUTE] = [route for route in router.routes if isinstance(route, APIRoute) and route.endpoint is get_section_links]


class LinksShortcut:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") == "GET" and (match := _ROUTE.path_regex.match(scope["path"])):
            # A query that fails takes the ordinary way, which words the errors.
            with suppress(HTTPException, ValidationError, *UNAVAILABLE):
                query, library = _parse(scope["query_string"]), await library_of(Request(scope))
                response = await get_section_links(match["book"], match["section"], query, library)
                scope["route"] = _ROUTE
                return await response(scope, receive, send)
        await self._app(scope, receive, send)


@lru_cache(maxsize=1024)
def _parse(query_string: bytes) -> LinksQuery:
    return LinksQuery.model_validate(dict(QueryParams(query_string)))
