"""Tasks for real workers, which import this module by name."""

import os
import time
from pathlib import Path

import bucketscope as bs

SMALL = {"values": [0, 4], "queries": 2, "time_limit": 1e-9}


def timeless(rows):
    return rows[[name for name in rows if "seconds" not in name and name not in ("repeats", "stable")]]


def square_or_die(number, _progress):
    if number == 3:
        os._exit(1)
    return number**2


def work_for_long(folder, progress):
    """Real elimination, for longer than any test waits, with a file to say how it ended."""
    Path(folder, "started").write_text(str(os.getpid()))
    deadline, grid = time.monotonic() + 120, bs.grid(60, 20)
    try:
        while time.monotonic() < deadline:
            bs.infer(grid, query=[], order=grid.variables, progress=progress)
    except bs.Cancelled:
        Path(folder, "stopped").touch()
        raise


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


class Lethal(bs.Network):
    """Kills the worker that opens it."""

    def __setstate__(self, state):
        os._exit(1)
