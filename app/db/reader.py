"""The connection of the hot path. Requests that arrive together share one query, which is most of its speed."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Generic, LiteralString, TypeVar

import psycopg

from app.db.connection import Database

Question = TypeVar("Question")
Answer = TypeVar("Answer")


class Reader:
    """One connection outside the pool, so that uploads cannot hold up a student. Links have one, and so has search."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._connection: psycopg.AsyncConnection[Any] | None = None
        self._has_connected = False
        self._turn = asyncio.Lock()
        self.on_reconnect: list[Callable[[], None]] = []
        """What was read earlier is to be forgotten: a standby or a restored database may give its ids to other rows."""

    async def rows(self, query: LiteralString, *parameters: object) -> list[Any]:
        async with self._turn:
            if self._connection is not None:
                try:
                    return await _fetch(self._connection, query, parameters)
                except psycopg.OperationalError:
                    # It may have died long ago, in a restart or at a firewall; a new one decides.
                    await self.close()
            self._connection = await psycopg.AsyncConnection.connect(autocommit=True, **self._database.parameters)
            if self._has_connected:
                for forget in self.on_reconnect:
                    forget()
            self._has_connected = True
            return await _fetch(self._connection, query, parameters)

    async def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection is not None:
            await connection.close()


async def _fetch(connection: psycopg.AsyncConnection[Any], query: LiteralString, values: Sequence[object]) -> list[Any]:
    return await (await connection.execute(query, values, binary=True)).fetchall()


class Batcher(Generic[Question, Answer]):
    """Collects the questions asked while a query runs into the next one. No answer is older than its question."""

    def __init__(self, answer_all: Callable[[list[Question]], Awaitable[Sequence[Answer]]], most: int = 10_000) -> None:
        self._answer_all = answer_all
        self._most = most
        self._waiting: list[tuple[Question, asyncio.Future[Answer]]] = []
        self._runner: asyncio.Task[None] | None = None

    def ask(self, question: Question) -> asyncio.Future[Answer]:
        future: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self._waiting.append((question, future))
        if self._runner is None:
            self._runner = asyncio.create_task(self._run())
        return future

    async def _run(self) -> None:
        try:
            while batch := self._waiting[: self._most]:
                del self._waiting[: self._most]
                try:
                    answers = await self._answer_all([question for question, _ in batch])
                except Exception as error:
                    for _, future in batch:
                        if not future.done():
                            future.set_exception(error)
                else:
                    for (_, future), answer in zip(batch, answers, strict=True):
                        if not future.done():
                            future.set_result(answer)
        finally:
            self._runner = None
