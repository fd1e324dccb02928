"""Reads a user's file in a child process, so that a crash, an endless loop or a flood of memory fails only that file.

Starting Python and importing a reader costs far more than most files do. So a launcher process stays alive with the
imports done, and forks a fresh child for each file. It leads a process group, which it kills when its caller is gone.
"""

import atexit
import logging
import os
import resource
import signal
import subprocess
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from multiprocessing.connection import Connection, Pipe, wait
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, NoReturn, TypeVar, cast

from crossbook.books.limits import MAX_MEMORY_BYTES, MAX_SECONDS, MEGABYTE
from crossbook.errors import CrossbookError, InputError
from crossbook.progress import Progress, unwatched

Result = TypeVar("Result")

_log = logging.getLogger(__name__)
_idle: SimpleQueue["_Launcher"] = SimpleQueue()
_LAUNCH = "import sys; sys.path[:] = sys.argv[1:]; from crossbook.isolation import _serve; _serve({}, {})"


def run_isolated(
    read: Callable[[Progress], Result],
    *,
    name: str,
    progress: Progress = unwatched,
    imports: tuple[str, ...] = (),
    seconds: float = MAX_SECONDS,
    memory_bytes: int = MAX_MEMORY_BYTES,
) -> Result:
    """The result of `read(progress)`, which reads the file that the user calls `name`. Safe to call from threads.

    `read` and its result are pickled: pass a module's function, or a `functools.partial` of one.
    `imports` names modules that it imports only as it runs, so that the launcher keeps those too.
    A `CrossbookError` is raised again here, and any other failure becomes an `InputError`.
    """
    launcher = _take_launcher()
    try:
        kind, value = launcher.run(_Task(read, imports, Path.cwd(), memory_bytes), progress, seconds)
    except BaseException:
        launcher.stop()
        raise
    if kind in ("result", "refusal"):
        _idle.put(launcher)
    else:
        launcher.stop()
    if kind == "result":
        return cast(Result, value)
    if kind == "refusal":
        raise value
    if kind == "timeout":
        raise InputError(f"Reading {name} took more than {seconds:g} seconds. Split it into smaller files.")
    if kind == "memory":
        raise InputError(
            f"Reading {name} needs more than {memory_bytes // MEGABYTE:,} MB of memory. Split it into smaller files."
        )
    _log.info("The reader of %s failed: %s", name, value)
    raise InputError(
        f"{name} made its reader fail ({value.strip().splitlines()[-1][:200]}). The file may be damaged: "
        "save or export it again, or try another format."
    )


@dataclass(frozen=True, slots=True)
class _Task:
    read: Callable[[Progress], Any]
    imports: tuple[str, ...]
    folder: Path
    memory_bytes: int


class _Launcher:
    def __init__(self) -> None:
        self.connection, theirs = Pipe()
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-c", _LAUNCH.format(theirs.fileno(), os.getpid()), *sys.path],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                start_new_session=True,
                # Threads do not survive a fork, and each one's buffers count against the memory limit.
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"},
            )

    def run(self, task: _Task, progress: Progress, seconds: float) -> tuple[str, Any]:
        deadline = time.monotonic() + seconds
        self.connection.send(task)
        while (left := deadline - time.monotonic()) > 0 and self.connection.poll(left):
            try:
                kind, value = self.connection.recv()
            except (EOFError, OSError):
                return "crash", "its process ended without a result"
            if kind != "progress":
                return kind, value
            progress(value)
        return "timeout", None

    def stop(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.connection.close()


def _take_launcher() -> _Launcher:
    while True:
        try:
            launcher = _idle.get_nowait()
        except Empty:
            return _Launcher()
        # An idle launcher sends nothing, so a readable connection means that it has died.
        if not launcher.connection.poll():
            return launcher
        launcher.stop()


@atexit.register
def _stop_idle_launchers() -> None:
    while not _idle.empty():
        _idle.get().stop()


def _serve(descriptor: int, parent: int) -> None:
    """The launcher's life. Whatever ends it, the whole process group goes too."""
    caller = Connection(descriptor)
    os.set_inheritable(descriptor, False)
    try:
        while True:
            task = caller.recv()
            for module in task.imports:
                import_module(module)
            child_ended, held_by_child = os.pipe()
            if (child := os.fork()) == 0:
                _work(task, caller)
            os.close(held_by_child)
            while not wait([child_ended], timeout=0.2):
                if os.getppid() != parent:
                    return
            os.close(child_ended)
            if os.waitpid(child, 0)[1] != 0:
                return
    except EOFError:
        pass
    except Exception:
        caller.send(("crash", traceback.format_exc()))
    finally:
        os.killpg(0, signal.SIGKILL)


def _work(task: _Task, caller: Connection) -> NoReturn:
    status = 1
    try:
        os.chdir(task.folder)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        # Not the address space, of which pandoc reserves a terabyte. macOS, or a stricter limit, may refuse this.
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_DATA, (task.memory_bytes, task.memory_bytes))
        try:
            caller.send(("result", task.read(lambda share: caller.send(("progress", share)))))
        except CrossbookError as error:
            caller.send(("refusal", error))
        except MemoryError:
            caller.send(("memory", None))
        except Exception:
            caller.send(("crash", traceback.format_exc()))
        status = 0
    finally:
        os._exit(status)
