"""Waiting for long work, with a progress bar and Ctrl-C."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import bucketscope as bs
from bucketscope.apps.cli.output import say

_Result = TypeVar("_Result")


def awaited(work: Callable[["bs.Progress"], _Result], title: str) -> _Result:
    """Compiled code does not hear Ctrl-C, so it runs in another thread, which this one can cancel."""
    from bucketscope.engine.progress_bar import progress_bar
    from bucketscope.viz.estimates import so_far

    progress = bs.Progress()
    with ThreadPoolExecutor(1) as thread, progress_bar(progress, title):
        try:
            return thread.submit(work, progress).result()
        except KeyboardInterrupt:
            if found := so_far(progress):
                say(f"\nThe estimate so far: log10 Z ≈ {found}", error=True)
            raise
        finally:
            progress.cancel()
