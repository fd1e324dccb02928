"""The threads that search works in. They are its own, so that a flood of searches holds up nothing else."""

import asyncio
import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from starlette.exceptions import HTTPException
from threadpoolctl import threadpool_limits

T = TypeVar("T")

MOST_AT_ONCE = 48
"""Running or waiting: about a second's work."""
_MOST_THREADS = 2
"""More would only take the interpreter's lock from the event loop more often."""
_TURN_SECONDS = 0.0005
"""The event loop waits this long for that lock after each read or write; Python's default is ten times as long."""


class SearchPool:
    def __init__(self) -> None:
        threads = min(max((os.cpu_count() or 1) // 2, 1), _MOST_THREADS)
        self._searching = ThreadPoolExecutor(threads, "search", threadpool_limits, (1,))
        self._loading = ThreadPoolExecutor(1, "search-loading", threadpool_limits, (1,))
        self._admitted = 0
        sys.setswitchinterval(_TURN_SECONDS)

    @contextmanager
    def admission(self) -> Iterator[None]:
        """For the whole of a request, so that one that is refused has cost nothing."""
        if self._admitted >= MOST_AT_ONCE:
            raise HTTPException(429, "Too many searches are waiting. Try again in a moment.", {"Retry-After": "1"})
        self._admitted += 1
        try:
            yield
        finally:
            self._admitted -= 1

    async def run(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._searching, work)

    async def load(self, work: Callable[[], T]) -> T:
        """Apart from searches, so that those in other collections go on meanwhile."""
        return await asyncio.get_running_loop().run_in_executor(self._loading, work)
