"""Child processes that cannot outlive this one, even if it is killed."""

import signal
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

# The shell becomes the command, and leaves a subshell that signals it when the pipe from this process closes.
_WATCH = 'exec 3<&0; { read -r _ <&3; kill -"$0" $$; } >/dev/null 2>&1 & exec "$@" </dev/null 3<&-'


class Tethered:
    def __init__(self, command: Sequence[str | Path], when_orphaned: signal.Signals, **popen_options: Any) -> None:
        self._command = ["/bin/sh", "-c", _WATCH, when_orphaned.name.removeprefix("SIG"), *command]
        self._options = popen_options
        self._process = self._spawn()

    def exit_code(self) -> int | None:
        return self._process.poll()

    def restart(self) -> None:
        self.stop(seconds=0)
        self._process = self._spawn()

    def stop(self, seconds: float) -> None:
        """Ask it to end; after `seconds`, treat it as orphaned."""
        self._process.send_signal(signal.SIGINT)
        try:
            self._process.wait(seconds)
        except subprocess.TimeoutExpired:
            pass
        finally:
            assert self._process.stdin
            self._process.stdin.close()
        self._process.wait()

    def _spawn(self) -> subprocess.Popen[bytes]:
        # A process group of its own keeps the terminal's Ctrl-C away: the parent stops its children in order.
        return subprocess.Popen(self._command, stdin=subprocess.PIPE, process_group=0, **self._options)
