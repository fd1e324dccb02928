"""Keeps a long-lived worker from growing with every book that it has seen."""

import ctypes
import gc

_C_LIBRARY = ctypes.CDLL(None)


def release_memory() -> None:
    """Arrays in reference cycles wait for a full collection, and glibc keeps what each thread has freed."""
    gc.collect()
    if hasattr(_C_LIBRARY, "malloc_trim"):
        _C_LIBRARY.malloc_trim(0)
