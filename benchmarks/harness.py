"""What every benchmark shares: a guarded child process, and a line naming the hardware."""

import multiprocessing
import os
import platform
import resource
from collections.abc import Callable
from typing import Any

MEMORY_CAP = 8 * 10**9


def guarded(function: Callable[..., Any], *arguments: Any, seconds: float = 600) -> Any:
    """Call a function in a fresh process with capped memory. Raises `TimeoutError` after `seconds`."""
    limits = (resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    with multiprocessing.get_context("spawn").Pool(1, resource.setrlimit, limits) as pool:
        try:
            return pool.apply_async(function, arguments).get(seconds)
        except multiprocessing.TimeoutError:
            raise TimeoutError(f"no answer in {seconds:g} s") from None


def peak_megabytes() -> float:
    """The most memory that this process has had resident."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1e6 if platform.system() == "Darwin" else 1e3
    )


def hardware() -> str:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return f"{platform.machine()}, {cores} cores, Python {platform.python_version()}"
