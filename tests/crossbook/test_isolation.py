import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psutil
import pytest

from crossbook.errors import InputError, SetupError
from crossbook.isolation import run_isolated


def double(value, progress):
    progress(0.5)
    return 2 * value, os.getpid()


def fail(error, progress):
    raise error


def crash(progress):
    os.kill(os.getpid(), signal.SIGSEGV)


def hoard(progress):
    return len(bytearray(1024**3))


def hang_with_a_child(progress):
    child = subprocess.Popen(["sleep", "60"])
    progress(os.getpid())
    progress(child.pid)
    child.wait()


def wait_until_gone(pids):
    def alive(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + 20
    while any(map(alive, pids)) and time.monotonic() < deadline:
        time.sleep(0.05)
    return not any(map(alive, pids))


def test_the_result_and_progress_come_back_from_a_fresh_process():
    shares = []
    first, first_pid = run_isolated(partial(double, 2), name="a", progress=shares.append)
    _, second_pid = run_isolated(partial(double, 2), name="a")
    assert (first, shares) == (4, [0.5])
    assert len({first_pid, second_pid, os.getpid()}) == 3


def test_threads_each_get_their_own_result():
    with ThreadPoolExecutor(2) as pool:
        results = pool.map(lambda n: run_isolated(partial(double, n), name="a")[0], range(12))
    assert list(results) == list(range(0, 24, 2))


def test_an_error_meant_for_the_user_arrives_as_it_is():
    with pytest.raises(SetupError, match=r"^Install it\.$"):
        run_isolated(partial(fail, SetupError("Install it.")), name="a")


@pytest.mark.parametrize(
    ("read", "cause"),
    [(crash, "made its reader fail"), (partial(fail, KeyError("k")), "KeyError"), (hoard, "512 MB of memory")],
)
def test_a_failure_costs_only_that_file(read, cause):
    with pytest.raises(InputError, match=f"bad.pdf.*{cause}"):
        run_isolated(read, name="bad.pdf", memory_bytes=512 * 1024**2)
    assert run_isolated(partial(double, 1), name="a")[0] == 2


def test_a_timeout_ends_the_reader_and_its_children():
    run_isolated(partial(double, 1), name="a")
    pids = []
    with pytest.raises(InputError, match=r"slow\.pdf took more than 3 seconds"):
        run_isolated(hang_with_a_child, name="slow.pdf", progress=pids.append, seconds=3)
    assert len(pids) == 2
    assert wait_until_gone(pids)


def test_the_reader_and_its_children_die_with_a_killed_caller():
    script = (
        f"import sys; sys.path[:] = {sys.path}; from {__name__} import *\n"
        "run_isolated(hang_with_a_child, name='a', progress=partial(print, flush=True))"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as caller:
        pids = [int(caller.stdout.readline()) for _ in range(2)]
        pids += [child.pid for child in psutil.Process(caller.pid).children()]
        caller.kill()
    assert wait_until_gone(pids)


def is_imported(module, progress):
    return module in sys.modules


def test_the_modules_that_a_reader_names_are_imported_before_it_starts():
    assert run_isolated(partial(is_imported, "wave"), name="a", imports=("wave",))
