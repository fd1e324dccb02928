"""Tasks for the worker, queued by name in the caller's transaction."""

import json
from collections.abc import Mapping, Sequence
from enum import StrEnum

from sqlalchemy import Executable, func, select, text


class Task(StrEnum):
    READ = "read"
    PLAN = "plan"
    BUILD = "build"
    LINK = "link"
    REFIT = "refit"
    INDEX = "index"
    PROFILE = "profile"
    LINK_TERMS = "link_terms"


# Short tasks go first, so that a bad upload is reported at once even during a long recompute.
_PRIORITY = {Task.PLAN: 3, Task.READ: 2, Task.BUILD: 1}
_STAGE_PRIORITY = -100

URGENT_TASK_WAITS = text(
    f"SELECT EXISTS (SELECT FROM procrastinate_jobs WHERE status = 'todo' AND priority > {_STAGE_PRIORITY})"
)

_DEFER = text(
    "SELECT procrastinate_defer_jobs_v1(ARRAY("
    "SELECT ROW('default', :task, :priority, call->>0, NULL, call->1, NULL)::procrastinate_job_to_defer_v1 "
    "FROM jsonb_array_elements(CAST(:calls AS jsonb)) AS call))"
)


def enqueue(task: Task, *, lock: str | None = None, priority: int = 0, **arguments: object) -> Executable:
    """Tasks with the same `lock` run one at a time, in order."""
    return enqueue_all(task, [(lock, arguments)], priority)


def enqueue_all(task: Task, calls: Sequence[tuple[str | None, Mapping[str, object]]], priority: int = 0) -> Executable:
    """In one statement. Each call has its lock and its arguments."""
    return _DEFER.bindparams(task=task.value, priority=_PRIORITY.get(task, priority), calls=json.dumps(calls))


def enqueue_stage(task: Task, collection_id: str) -> Executable:
    """A stage looks at a whole collection after its links are published, and ranks below all other tasks."""
    return enqueue(task, lock=f"{task}:{collection_id}", priority=_STAGE_PRIORITY, collection_id=collection_id)


def lock_collection(collection_id: str) -> Executable:
    """Whatever changes a collection's books or jobs takes this lock first, until its transaction ends."""
    return select(func.pg_advisory_xact_lock(1, func.hashtext(collection_id)))
