"""Where work runs. All of it starts in the quick lane, a thread of the server, and its heavy parts move on.

`in_worker`, `when_slow` and `when_shared` say when a part moves. The part must be picklable and have no
effect but its result. Outside the quick lane, as in a script, they simply call it.
"""

import asyncio
import math
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from time import monotonic
from typing import Any, TypeVar

import psutil

from bucketscope.apps.jobs import budgets
from bucketscope.apps.jobs.lane import Lane
from bucketscope.apps.jobs.visitors import Ticket, has_rivals, is_shared, new_ticket
from bucketscope.apps.jobs.worker import Stopped, by_worker
from bucketscope.engine.compiled import is_compiling
from bucketscope.engine.errors import Cancelled, InputError
from bucketscope.engine.progress import Progress
from bucketscope.engine.wording import duration
from bucketscope.engine.workers import ticking

Result = TypeVar("Result")
Work = Callable[[Progress], Result]

_WATCH_SECONDS = 0.03  # tables fill about a gigabyte a second
_PACE_KNOWN_SECONDS = 0.3

_quick = Lane(lambda: (budgets.QUICK_AT_ONCE, budgets.QUICK_EACH) if is_shared() else (math.inf, math.inf))
_heavy = Lane(lambda: (budgets.workers(), 1 if has_rivals() else math.inf))


def submit(work: Work[Result], ticket: Ticket) -> "Future[Result]":
    """A waiting thread costs little, so each piece of work has its own, and the lanes do the limiting."""
    future: Future[Result] = Future()
    pending = ticket.visitor.tickets
    if sum(not other.is_cancelled for other in list(pending)) >= budgets.MOST_PENDING:
        future.set_exception(InputError("Your pages have too much work waiting. Try again in a moment."))
        return future

    def run() -> None:
        try:
            with _quick.place(ticket):
                future.set_result(work(ticket))
        except Exception as error:
            future.set_exception(error)
        finally:
            pending.discard(ticket)

    pending.add(ticket)
    future.set_running_or_notify_cancel()
    threading.Thread(target=run, name="bucketscope-job", daemon=True).start()
    return future


async def queued(function: Callable[..., Result], *arguments: Any) -> Result:
    """`asyncio.to_thread` within the visitor's budget, for work that nobody waits to see."""
    return await asyncio.wrap_future(submit(lambda _: function(*arguments), new_ticket()))


def in_worker(work: Work[Result], progress: Progress) -> Result:
    """For work that is known to be long, or to hold the interpreter's lock."""
    if not (isinstance(progress, Ticket) and progress in _quick):
        return work(progress)
    seconds = budgets.longest_wait()

    def check() -> None:
        if _heavy.must_give_way(progress, seconds):
            raise Stopped(f"This job gave way to another that had waited {duration(seconds)} for a worker.")

    _quick.leave(progress)
    try:
        with _heavy.place(progress):
            return by_worker(work, progress, check)
    finally:
        _quick.enter(progress)


def when_shared(work: Work[Result], progress: Progress) -> Result:
    """For large work that cannot be interrupted. A lone visitor is spared the start of a worker."""
    return in_worker(work, progress) if is_shared() else work(progress)


def when_slow(work: Work[Result], progress: Progress) -> Result:
    """Try it here. If it outgrows the quick lane while the server is shared, start it again in a worker."""
    if not (isinstance(progress, Ticket) and progress in _quick):
        return work(progress)
    server = psutil.Process()
    began, held = monotonic(), server.memory_info().rss

    def watch() -> None:
        nonlocal began, held
        if is_compiling():
            began, held = monotonic(), server.memory_info().rss
        elif is_shared():
            spent = monotonic() - began
            left = (progress.seconds_left or 0) if spent > _PACE_KNOWN_SECONDS else 0
            if spent + left > budgets.QUICK_SECONDS or server.memory_info().rss - held > budgets.QUICK_BYTES:
                progress.interrupt()

    try:
        with suppress(Cancelled), ticking(watch, _WATCH_SECONDS):
            return work(progress)
    finally:
        progress.resume()
    for found in progress.found:
        found.clear()
    progress.start(0)
    return in_worker(work, progress)
