"""Prometheus metrics. Latency is this process's own; the rest is read from the database at each scrape."""

from collections.abc import Iterable
from dataclasses import dataclass

from prometheus_client import CollectorRegistry, Histogram, Metric, ProcessCollector, generate_latest
from prometheus_client.core import GaugeMetricFamily, SummaryMetricFamily
from prometheus_client.registry import Collector
from sqlalchemy import func, select, text
from sqlalchemy.ext.asyncio import AsyncSession

from app.db.tables import JobRow

_PROCESS = CollectorRegistry()
ProcessCollector(registry=_PROCESS)
LATENCY = Histogram(
    "crossbook_request_seconds",
    "Time to answer a request.",
    ["method", "route", "status"],
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10),
    registry=_PROCESS,
)

_TASKS = (
    "SELECT count(*) FILTER (WHERE status = 'todo'), count(*) FILTER (WHERE status = 'doing') FROM procrastinate_jobs"
)
_WORKERS = "SELECT count(*) FROM procrastinate_workers WHERE last_heartbeat > now() - interval '15 seconds'"


@dataclass
class _Snapshot(Collector):
    metrics: list[Metric]

    def collect(self) -> Iterable[Metric]:
        return self.metrics


async def exposition(db: AsyncSession) -> bytes:
    waiting, running = (await db.execute(text(_TASKS))).one()
    durations = SummaryMetricFamily(
        "crossbook_job_seconds", "Time from a job's request to its end.", labels=["kind", "status"]
    )
    seconds = func.sum(func.extract("epoch", JobRow.finished_at - JobRow.created_at))
    finished = select(JobRow.kind, JobRow.status, func.count(), seconds).where(JobRow.finished_at.is_not(None))
    for kind, status, count, total in await db.execute(finished.group_by(JobRow.kind, JobRow.status)):
        durations.add_metric([kind, status], count, float(total))
    metrics: list[Metric] = [
        GaugeMetricFamily("crossbook_queue_depth", "Tasks that wait for a worker.", waiting),
        GaugeMetricFamily("crossbook_tasks_running", "Tasks that a worker has taken.", running),
        GaugeMetricFamily("crossbook_workers", "Workers with a recent heartbeat.", await db.scalar(text(_WORKERS))),
        durations,
    ]
    return generate_latest(_PROCESS) + generate_latest(_Snapshot(metrics))
