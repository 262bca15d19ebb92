"""How far a run has come, and how long it has left."""

from collections import deque
from time import perf_counter

from bucketscope.engine.approximate.plan import ApproximatePlan
from bucketscope.engine.progress import Progress

_READINGS = 40


class Pace:
    """The engine counts only the algorithm's work, and measuring errors can take far longer than that.

    So while they are measured, the buckets finished and their recent rate count too.
    """

    def __init__(self, progress: Progress, plan: ApproximatePlan) -> None:
        self.progress = progress
        self.buckets = int(plan.affected.sum())
        self._measures = plan.bucket_errors and self.buckets > 0
        self._readings: deque[tuple[float, int]] = deque(maxlen=_READINGS)

    def read(self) -> tuple[float, float | None]:
        """The share that is done, and the seconds left if they can be told yet."""
        fraction, left, done = self.progress.fraction, self.progress.seconds_left, len(self.progress.reports)
        if not self._measures:
            return fraction, left
        if done:
            self._readings.append((perf_counter(), done))
            (then, done_then), (now, _) = self._readings[0], self._readings[-1]
            if done > done_then:
                left = max(left or 0, (self.buckets - done) * (now - then) / (done - done_then))
        return (fraction + done / self.buckets) / 2, left
