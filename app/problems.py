"""Every error leaves as an RFC 9457 problem document."""

import logging
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import MAX_BODY_SIZE_SCOPE_KEY
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.db.connection import UNAVAILABLE
from crossbook.errors import InputError, SetupError

PROBLEM_TYPE = "application/problem+json"

_RETRY_SOON = {"Retry-After": "2"}
_logger = logging.getLogger(__name__)


class Problem(BaseModel):
    type: str = "about:blank"
    title: str = Field(examples=["Not Found"])
    status: int = Field(examples=[404])
    detail: str = Field(description="The cause and the way out.", examples=["The book intro-stats has no section 9.9."])


def problems(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """For a route's `responses`. app/openapi.py adds those that follow from its parameters and security."""
    return {status: {"description": HTTPStatus(status).phrase} for status in statuses}


def as_http_error(error: Exception) -> HTTPException:
    """The status, message and headers for anything that an endpoint raises."""
    if isinstance(error, HTTPException):
        return error
    if isinstance(error, RequestValidationError):
        return HTTPException(422, " ".join(map(_describe, error.errors()[:10])))
    if isinstance(error, InputError):
        return HTTPException(422, str(error))
    if isinstance(error, SetupError):
        _logger.error("%s", error)
        return HTTPException(503, "The service is not set up for this request. Its log names the cause.")
    if isinstance(error, UNAVAILABLE):
        _logger.warning("The database is unavailable: %s", getattr(error, "orig", error))
        return HTTPException(503, "The database is unavailable. Try again shortly.", _RETRY_SOON)
    return HTTPException(500, "Crossbook failed unexpectedly. Its log has the cause, under this X-Request-ID.")


def problem_response(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    printable = detail.encode(errors="replace").decode()
    problem = Problem(title=HTTPStatus(status).phrase, status=status, detail=printable)
    return Response(problem.model_dump_json(), status, headers, PROBLEM_TYPE)


def answer_errors_with_problems(app: FastAPI) -> None:
    async def handle(request: Request, error: Exception) -> Response:
        known = as_http_error(error)
        return problem_response(known.status_code, known.detail, known.headers)

    for kind in (HTTPException, RequestValidationError, InputError, SetupError, *UNAVAILABLE, Exception):
        app.add_exception_handler(kind, handle)


class ExplainBodyLimit:
    """Starlette answers an oversized body in plain text, past every exception handler."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        replaced = False

        async def send_explained(message: Message) -> None:
            nonlocal replaced
            if message.get("status") == 413 and (limit := scope.get(MAX_BODY_SIZE_SCOPE_KEY)):
                replaced = True
                detail = f"The request is larger than the {limit / (1 << 20):.3g} MB that this address takes."
                await problem_response(413, detail)(scope, receive, send)
            elif not replaced:
                await send(message)

        await self._app(scope, receive, send_explained)


def _describe(fault: Mapping[str, Any]) -> str:
    place = ".".join(map(str, fault["loc"][1:])) or "body"
    if fault["type"] == "json_invalid":
        return f"The body is not valid JSON: {fault['ctx']['error']} at character {place}."
    if isinstance(fault.get("input"), bytes):
        return "The body must be JSON, sent with Content-Type: application/json."
    if "Expected UploadFile" in fault["msg"]:
        return f"{place} must be a file and not text. With curl, write -F {place}=@PATH."
    return f"{place[:100]}: {fault['msg'].removeprefix('Value error, ').rstrip('.')}."
