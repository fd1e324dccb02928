"""Keeps the child processes of `crossbook serve` running."""

import logging
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from threading import Event, Thread

from app.tether import Tethered
from crossbook.errors import SETUP_EXIT_CODE, SetupError

# -P keeps a folder named `app` or `worker` in the current directory from being imported.
WORKER_COMMAND = [sys.executable, "-P", "-m", "worker"]

_logger = logging.getLogger(__name__)


@contextmanager
def supervising(children: Mapping[str, Tethered], give_up: Callable[[], None]) -> Iterator[None]:
    """Restarts a child that dies. One that cannot start at all makes it call `give_up`, and raise on leaving."""
    leaving = Event()
    hopeless: list[str] = []

    def watch() -> None:
        while not leaving.wait(0.5):
            ended = {name: code for name, child in children.items() if (code := child.exit_code()) is not None}
            for name, code in ended.items():
                if code == SETUP_EXIT_CODE and len(ended) == 1:
                    hopeless.append(name)
                    return give_up()
                _logger.warning("The %s ended with code %d; starting it again", name, code)
                children[name].restart()

    watcher = Thread(target=watch)
    watcher.start()
    try:
        yield
    finally:
        leaving.set()
        watcher.join()
    if hopeless:
        raise SetupError(f"The {hopeless[0]} cannot start, for the reason above.")
