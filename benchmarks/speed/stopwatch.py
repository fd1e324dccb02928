"""Times requests, and knows which routes have had none."""

import statistics
import time
from collections import defaultdict
from typing import Any

from fastapi.routing import iter_route_contexts
from httpx2 import Response
from starlette.routing import compile_path

from app.main import ROUTERS
from tests.harness import Api

ROUTES = [
    (method, context.path)
    for context in iter_route_contexts([route for router in ROUTERS for route in router.routes])
    for method in context.methods
] + [("GET", "/openapi.json"), ("GET", "/docs")]
"""Those in the OpenAPI document, the pages, and the document itself."""


class Stopwatch:
    def __init__(self, api: Api, probe: str) -> None:
        """`probe` is read after every write, since a write may leave work to the next reader."""
        self.api, self._probe = api, probe
        self._times: defaultdict[tuple[str, str, str], list[float]] = defaultdict(list)
        self._next_reads: defaultdict[tuple[str, str, str], list[float]] = defaultdict(list)

    def __call__(self, method: str, address: str, note: str = "", **request: Any) -> Response:
        pattern = next(path for verb, path in ROUTES if verb == method and compile_path(path)[0].match(address))
        response, milliseconds = self._send(method, address, **request)
        self._times[method, pattern, note].append(milliseconds)
        if method != "GET":
            self._next_reads[method, pattern, note].append(self._send("GET", self._probe)[1])
        return response

    def _send(self, method: str, address: str, **request: Any) -> tuple[Response, float]:
        started = time.perf_counter()
        response = self.api.request(method, address, follow_redirects=method == "GET", **request)
        milliseconds = 1000 * (time.perf_counter() - started)
        if response.is_error or (response.url.path != address and response.url.path.endswith("sign-in")):
            raise SystemExit(f"{method} {address}: {response.status_code} {response.text[:200]}")
        return response, milliseconds

    def untimed(self) -> list[str]:
        timed = {(method, pattern) for method, pattern, _ in self._times}
        return [" ".join(route) for route in ROUTES if route not in timed]

    def report(self) -> None:
        print("first ms  median ms  next read ms  route")
        for key, times in sorted(self._times.items(), key=lambda item: -statistics.median(item[1])):
            read = f"{statistics.median(self._next_reads[key]):.1f}" if key in self._next_reads else ""
            print(f"{times[0]:8.0f}  {statistics.median(times):9.1f}  {read:>12}  {' '.join(key)}")
