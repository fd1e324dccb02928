"""Each task's function, and what happens when it fails."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from procrastinate import JobContext

from app.db.connection import UNAVAILABLE, is_outage
from app.db.queue import Task, enqueue_stage
from app.logs import log_context
from crossbook.errors import CrossbookError
from worker import indexing, linking, planning, profiling, proposing, reading, refitting, term_linking
from worker.context import Context
from worker.stages import OvertakenError, PostponedError

MAX_ATTEMPTS = 5

_logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Handler:
    """Both functions may run more than once for one task."""

    run: Callable[..., None]
    """Takes the context and the task's arguments."""
    give_up: Callable[..., None] | None = None
    """Takes the context, the error's text and the task's arguments; fails the jobs that wait for the task."""


HANDLERS = {
    Task.READ: Handler(reading.read, proposing.give_up_job),
    Task.PLAN: Handler(planning.plan_collection, planning.give_up_planning),
    Task.BUILD: Handler(linking.build, linking.give_up_building),
    Task.LINK: Handler(linking.link, linking.give_up_linking),
    Task.REFIT: Handler(refitting.refit, proposing.give_up_job),
    Task.INDEX: Handler(indexing.index_collection),
    Task.PROFILE: Handler(profiling.profile_collection),
    Task.LINK_TERMS: Handler(term_linking.link_terms),
}


def perform(context: Context, queued: JobContext, /, **arguments: Any) -> None:
    task = queued.job
    handler = HANDLERS[Task(task.task_name)]
    log_context.set({"task": task.task_name, "task_id": task.id, **arguments})
    started = time.monotonic()
    try:
        if task.attempts >= MAX_ATTEMPTS:
            raise CrossbookError(
                f"The worker died {MAX_ATTEMPTS} times on this job. Give it more memory, or split the book."
            )
        _outlast_outages(lambda: _run(context, Task(task.task_name), arguments))
        _logger.info("Task done", extra={"fields": {"seconds": round(time.monotonic() - started, 3)}})
        return
    except CrossbookError as error:
        message = str(error)
        _logger.warning("Task failed: %s", message)
    except Exception:
        message = f"Crossbook failed unexpectedly. The worker's log has the cause, under task_id {task.id}."
        _logger.exception("Task failed")
    if give_up := handler.give_up:
        _outlast_outages(lambda: give_up(context, message, **arguments))


def _run(context: Context, task: Task, arguments: dict[str, Any]) -> None:
    try:
        with suppress(OvertakenError):
            HANDLERS[task].run(context, **arguments)
    except PostponedError:
        with context.sessions.begin() as db:
            db.execute(enqueue_stage(task, **arguments))


def _outlast_outages(work: Callable[[], None]) -> None:
    refusals = 0
    while True:
        try:
            return work()
        except UNAVAILABLE as error:
            refusals += not is_outage(error)
            if refusals == MAX_ATTEMPTS:
                raise
            _logger.warning("The database is unavailable; trying again: %s", getattr(error, "orig", error))
            time.sleep(1)
