"""Gives each request an id, a log line and a place in the latency histogram."""

import logging
import random
import time
from functools import cache

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.logs import log_context
from app.operations.metrics import LATENCY
from app.problems import as_http_error, problem_response

_METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}
_logger = logging.getLogger("app.requests")
_latency_of = cache(LATENCY.labels)


class ObserveRequests:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status = time.perf_counter(), 0
        request_id = f"{random.getrandbits(64):016x}"
        log_context.set({"request_id": request_id})

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], (b"x-request-id", request_id.encode())]
            await send(message)

        try:
            await self._app(scope, receive, send_with_id)
        except Exception as error:
            _logger.exception("Request failed")
            if not status:
                await problem_response(500, as_http_error(error).detail)(scope, receive, send_with_id)
        finally:
            _record(scope, status, time.perf_counter() - started)


def _record(scope: Scope, status: int, seconds: float) -> None:
    # The route's pattern and not the address: that can hold a signed token, and tells what a student reads.
    route = getattr(scope.get("route"), "path", "unmatched")
    method = scope["method"] if scope["method"] in _METHODS else "other"
    _latency_of(method, route, status).observe(seconds)
    fields = {"method": method, "route": route, "status": status, "ms": round(1000 * seconds, 2)}
    _logger.info("Request", extra={"fields": fields})
