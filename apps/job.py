"""Work that runs off the event loop, with progress and cancelling."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial
from typing import TypeVar

import param

from bucketscope.apps.jobs.placing import submit
from bucketscope.apps.jobs.visitors import Ticket, new_ticket
from bucketscope.engine.compiled import is_compiling
from bucketscope.engine.errors import Cancelled, Error
from bucketscope.engine.progress import Progress
from bucketscope.engine.progress_bar import progress_bar
from bucketscope.viz.estimates import so_far

Result = TypeVar("Result")

CANCELLED = "Cancelled."

_REPORT_SECONDS = 0.25  # quicker work shows no progress at all
_log = logging.getLogger(__name__)


class Job(param.Parameterized):
    """One piece of work at a time: starting another cancels the last, whose result is never delivered.

    `report` is empty, or has the `stage` and `fraction` of slow work, or says why the work `stopped`.
    Either way, `estimate` is what sampling has found so far.
    """

    report = param.Dict(default={})

    def __init__(self) -> None:
        super().__init__()
        self._progress: Progress | None = None

    def start(self, work: Callable[[Progress], Result], deliver: Callable[[Result], None]) -> Progress:
        """Call `work` in a thread when its turn comes, and then `deliver` on the event loop."""
        self.abandon()
        self._progress = progress = new_ticket()
        if "stopped" in self.report:
            self.report = {}
        param.parameterized.async_executor(partial(self._watch, work, deliver, progress))
        return progress

    async def result(self, work: Callable[[Progress], Result]) -> Result:
        """For a caller that tells the user of a fault itself. It raises `Cancelled` if the work is."""
        self.abandon()
        self._progress = progress = new_ticket()
        try:
            running = await self._follow(work, progress)
            if progress.is_cancelled:
                raise Cancelled(CANCELLED)
            return running.result()
        finally:
            if self._progress in (progress, None):
                self._progress, self.report = None, {}

    def wait_for(self, work: Callable[[Progress], Result]) -> Result:
        """Call `work` in this thread instead, for a caller that cannot go on without its result."""
        self.abandon()
        self.report = {}
        self._progress = progress = Progress()
        try:
            with progress_bar(progress, "bucketscope"):
                return work(progress)
        except BaseException as error:
            if progress is self._progress:
                self._stop(str(error) if isinstance(error, Error) else CANCELLED)
            raise
        finally:
            if progress is self._progress:
                self._progress = None

    def is_doing(self, progress: Progress | None) -> bool:
        """Is the work for which `start` returned this still wanted, and still under way?"""
        return progress is not None and progress is self._progress

    def cancel(self) -> None:
        if self._progress is not None:
            self._stop(CANCELLED)

    def abandon(self) -> None:
        """Cancel without a word, as when nobody is left to read one."""
        if self._progress is not None:
            self._progress.cancel()
            self._progress = None

    def _stop(self, reason: str) -> None:
        found = so_far(self._progress) if self._progress else ""
        self.abandon()
        self.report = {"stopped": reason} | ({"estimate": found} if found else {})

    async def _follow(self, work: Callable[[Progress], Result], progress: Ticket) -> asyncio.Future[Result]:
        """Until the work is done or cancelled. Work that cannot be interrupted then ends unheard."""
        running = asyncio.wrap_future(submit(work, progress))
        running.add_done_callback(_log_failure)
        while not (await asyncio.wait([running], timeout=_REPORT_SECONDS))[0] and not progress.is_cancelled:
            if progress is self._progress:
                self.report = {
                    "stage": progress.stage,
                    "fraction": progress.fraction,
                    "compiling": progress.is_compiling or is_compiling(),
                    "estimate": so_far(progress),
                }
        return running

    async def _watch(
        self, work: Callable[[Progress], Result], deliver: Callable[[Result], None], progress: Ticket
    ) -> None:
        running = await self._follow(work, progress)
        if progress is not self._progress or progress.is_cancelled:
            return
        if isinstance(error := running.exception(), Cancelled):
            return
        if error is not None:
            return self._stop(str(error) if isinstance(error, Error) else f"The work failed: {error!r}")
        self._progress = None
        deliver(running.result())
        if self._progress is None:  # else the delivery started more work, which reports for itself
            self.report = {}


def _log_failure(done: asyncio.Future[Result]) -> None:
    if (error := done.exception()) is not None and not isinstance(error, Error):
        _log.error("A job failed.", exc_info=error)
