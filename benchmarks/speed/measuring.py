"""Time, memory and load."""

import json
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event, Thread

import psutil

from tests.harness import Served, eventually

_SCRIPT = """
local paths, at = {}, 0
for line in io.lines("%s") do paths[#paths + 1] = line end
function request() at = at %% #paths + 1; return wrk.format("GET", paths[at]) end
function done(summary, latency)
  local errors = summary.errors
  print(string.format('{"per_second": %%f, "p50_ms": %%f, "p99_ms": %%f, "errors": %%d}',
    summary.requests / summary.duration * 1e6, latency:percentile(50) / 1e3, latency:percentile(99) / 1e3,
    errors.status + errors.connect + errors.read + errors.write + errors.timeout))
end
"""


@dataclass
class Measure:
    seconds: float = 0
    worker_megabytes: float = 0


@dataclass(frozen=True)
class Load:
    per_second: float
    p50_ms: float
    p99_ms: float
    errors: int


@contextmanager
def measured(served: Served, label: str) -> Iterator[Measure]:
    """Wall time, the worker's CPU time, and its peak resident memory together with its readers'."""
    measure, done, worker = Measure(), Event(), served.worker

    def watch() -> None:
        while not done.wait(0.25):
            with suppress(psutil.Error):
                resident = sum(process.memory_info().rss for process in (worker, *worker.children(recursive=True)))
                measure.worker_megabytes = max(measure.worker_megabytes, resident / 1e6)

    Thread(target=watch, daemon=True).start()
    started, cpu = time.perf_counter(), sum(worker.cpu_times()[:2])
    try:
        yield measure
    finally:
        done.set()
    measure.seconds = time.perf_counter() - started
    memory = f", worker {measure.worker_megabytes:.0f} MB" if measure.worker_megabytes else ""
    cpu = sum(worker.cpu_times()[:2]) - cpu
    print(f"{label}: {measure.seconds:.2f} s, {cpu:.1f} CPU s{memory}", flush=True)


def wait_until_idle(served: Served) -> None:
    served.wait_for("Worker started")

    def is_idle() -> bool:
        time.sleep(0.25)
        return not served.sql("SELECT 1 FROM procrastinate_jobs LIMIT 1")

    eventually(is_idle, seconds=7200)


def load(label: str, url: str, key: str, paths: list[str], seconds: int, connections: int = 32) -> Load:
    """Asks for the paths in turn, with wrk."""
    with tempfile.TemporaryDirectory() as folder:
        listing, script = Path(folder, "paths"), Path(folder, "load.lua")
        listing.write_text("\n".join(paths))
        script.write_text(_SCRIPT % listing)
        options = ["-t1", f"-c{connections}", f"-d{seconds}s", "-H", f"Authorization: Bearer {key}", "-s", str(script)]
        output = subprocess.check_output(["wrk", *options, "--timeout", "30s", url], text=True)
    result = Load(**json.loads(output.splitlines()[-1]))
    print(f"{label}: {result.per_second:.0f}/s, p50 {result.p50_ms:.2f} ms, p99 {result.p99_ms:.2f} ms", flush=True)
    if result.errors:
        raise SystemExit(f"{result.errors} requests failed.")
    return result
