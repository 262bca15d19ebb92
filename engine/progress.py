"""Watching and stopping a run from another thread."""

import numpy as np

from bucketscope.engine.errors import Cancelled

DONE, TOTAL, STOP = range(3)


class Progress:
    """Pass one to `infer`, then read `stage` and `fraction`, or call `cancel`, while it runs."""

    def __init__(self) -> None:
        self.stage = "starting"
        # An array, so that compiled code can report and listen without the interpreter's lock.
        self.counters = np.zeros(3)

    @property
    def fraction(self) -> float:
        """The share of the planned work that is done."""
        return min(1.0, float(self.counters[DONE] / self.counters[TOTAL])) if self.counters[TOTAL] else 0.0

    def cancel(self) -> None:
        """Make the run raise `Cancelled` soon."""
        self.counters[STOP] = 1

    def check(self) -> None:
        if self.counters[STOP]:
            raise Cancelled("The run was cancelled.")

    def enter(self, stage: str) -> None:
        self.check()
        self.stage = stage
