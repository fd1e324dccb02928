"""The worker process: procrastinate's loop, with recovery and sweeping beside it."""

import asyncio
import logging
import signal
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

import procrastinate
from procrastinate.exceptions import ConnectorException
from sqlalchemy import select
from sqlalchemy.orm import sessionmaker

from app.db.connection import UNAVAILABLE, Database
from app.db.queue import Task, enqueue
from app.db.tables import CollectionRow
from app.settings import Settings
from worker.context import Context
from worker.memory_use import release_memory
from worker.sweeping import sweep
from worker.tasks import perform

_HEARTBEAT_SECONDS = 2
_STALLED_SECONDS = 12
_SWEEP_SECONDS = 15
_LONG_TASK_SECONDS = 1.5
"""A shorter task leaves too little behind to be worth the 50 ms of giving it back."""

_logger = logging.getLogger(__name__)


async def run_worker(database: Database, settings: Settings) -> None:
    loop = asyncio.get_running_loop()
    loop.set_default_executor(ThreadPoolExecutor(settings.worker_threads + 4))
    # Each task may report progress while it holds a connection; one more is for the sweep.
    engine = database.engine(connections=2 * settings.worker_threads + 1)
    context = Context(sessionmaker(engine, expire_on_commit=False), settings.model)
    connector = procrastinate.PsycopgConnector(kwargs=database.parameters, min_size=1, max_size=2)
    queue = procrastinate.App(connector=connector)

    def run_task(queued: procrastinate.JobContext, /, **arguments: object) -> None:
        started = time.monotonic()
        perform(context, queued, **arguments)
        if time.monotonic() - started > _LONG_TASK_SECONDS:
            release_memory()

    for task in Task:
        queue.task(name=task.value, pass_context=True)(run_task)

    async def look_after_queue() -> None:
        await _retry_stalled(queue)
        if settings.worker_alive_file:
            settings.worker_alive_file.touch()

    _plan_everything(context)
    async with queue.open_async():
        chores = asyncio.gather(
            _repeat(partial(_work, queue, settings.worker_threads), seconds=1),
            _repeat(look_after_queue, seconds=_HEARTBEAT_SECONDS),
            _repeat(partial(asyncio.to_thread, sweep, context.sessions), seconds=_SWEEP_SECONDS),
            return_exceptions=True,
        )
        for stop in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(stop, chores.cancel)
        _logger.info("Worker started")
        with suppress(asyncio.CancelledError):
            await chores


def _plan_everything(context: Context) -> None:
    """A new model or version of Crossbook takes effect by itself."""
    with context.sessions.begin() as db:
        for collection_id in db.scalars(select(CollectionRow.id)).all():
            db.execute(enqueue(Task.PLAN, collection_id=collection_id))


async def _work(queue: procrastinate.App, threads: int) -> None:
    await queue.run_worker_async(
        concurrency=threads,
        delete_jobs="always",
        install_signal_handlers=False,
        # The end of a task that held a lock sends no notification.
        fetch_job_polling_interval=0.5,
        update_heartbeat_interval=_HEARTBEAT_SECONDS,
        stalled_worker_timeout=_STALLED_SECONDS,
    )


async def _retry_stalled(queue: procrastinate.App) -> None:
    for task in await queue.job_manager.get_stalled_jobs(seconds_since_heartbeat=_STALLED_SECONDS):
        _logger.warning("Retrying a task whose worker died", extra={"fields": {"task_id": task.id}})
        # Tasks that died together run one at a time from now on, so that only the guilty one runs out of attempts.
        await queue.job_manager.retry_job(task, retry_at=datetime.now(UTC), lock="stalled")


async def _repeat(chore: Callable[[], Awaitable[None]], seconds: float) -> None:
    while True:
        try:
            await chore()
        except (ConnectorException, *UNAVAILABLE) as error:
            _logger.warning("The database is unavailable; trying again: %s", error.__cause__ or error)
        except Exception:
            _logger.exception("A chore of the worker failed")
        await asyncio.sleep(seconds)
