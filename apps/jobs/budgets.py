"""What a server's work may take. docs/classroom.md has the table."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

import psutil

from bucketscope.engine import checks
from bucketscope.engine.exact.budget import memory_budget

_Number = TypeVar("_Number", int, float)

# In the server's own process, while it has several pages.
QUICK_AT_ONCE, QUICK_EACH = 4, 2
QUICK_SECONDS = 1.5
QUICK_BYTES = 200e6

PAGES_EACH = 20  # open in one browser
MOST_PENDING = 32  # pieces of work per browser, running or waiting
KEPT_BYTES = 200e6  # of one browser's own networks, and of one result from a worker

_SHARE_OF_MEMORY = 0.75
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def workers() -> int:
    """How many heavy jobs run at once. With two, one visitor's training never blocks the rest."""
    return _setting("BUCKETSCOPE_WORKERS", max(2, _cores() - 1), _count)


def total_memory() -> float:
    """The bytes that the server and its workers may hold together."""
    default = _SHARE_OF_MEMORY * _memory()
    return _setting("BUCKETSCOPE_TOTAL_MEMORY", default, checks.positive)


def longest_wait() -> float:
    """The seconds that a visitor waits for a worker before the oldest job gives way."""
    return _setting("BUCKETSCOPE_WAIT", 60.0, checks.positive)


def most_pages() -> int:
    return _setting("BUCKETSCOPE_PAGES", 200, _count)


def check_all() -> None:
    """Refuse a faulty variable at the start, and not in the middle of a class."""
    workers(), total_memory(), longest_wait(), most_pages(), memory_budget(None)


@cache
def _cores() -> int:
    """Loky's count heeds a container's quota."""
    from loky import cpu_count

    return int(cpu_count())


@cache
def _memory() -> int:
    """The machine's, or its container's."""
    sizes = [psutil.virtual_memory().total]
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # there is no such file, or it says "max"
            sizes.append(int(Path(path).read_text(encoding="ascii")))
    return min(sizes)


def _count(name: str, given: object) -> int:
    return checks.whole(name, given, least=1)


def _setting(name: str, default: _Number, check: Callable[[str, object], _Number]) -> _Number:
    if name not in os.environ:
        return default
    try:
        given: object = type(default)(os.environ[name])
    except ValueError:
        given = os.environ[name]
    return check(name, given)
