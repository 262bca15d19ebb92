"""One algorithm on one query: its answer, sizes and times, or the size that it would have needed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from bucketscope.engine.errors import NoEstimate, TooLarge
from bucketscope.engine.experiments.clock import STAGES, Timing, timed
from bucketscope.engine.experiments.variants import Variant, title
from bucketscope.engine.infer import infer, plan
from bucketscope.engine.planning.plan import Plan
from bucketscope.engine.run import Run

if TYPE_CHECKING:
    import pandas as pd

OK, TOO_LARGE, NO_ESTIMATE, IMPOSSIBLE, FAILED = "ok", "too large", "no estimate", "impossible", "failed"

Row = dict[str, Any]
Columns = Mapping[str, type]

MEASURED: Columns = {
    "algorithm": str,
    "log10_z": float,
    "stored": int,
    "seconds": float,
    "status": str,
    "kind": str,
    "error": float,
    "width": int,
    "cells": int,
    "bytes": int,
    **{f"{stage}_seconds": float for stage in STAGES},
    "seconds_low": float,
    "seconds_high": float,
    "repeats": int,
    "stable": bool,
    "message": str,
}


@dataclass(frozen=True, eq=False)
class Measurement:
    """Unless `status` is "ok" there is no `run` or `timing`, `message` says why, and `bytes` is predicted."""

    algorithm: str
    status: str
    plan: Plan
    bytes: int
    run: Run | None = None
    timing: Timing | None = None
    message: str = ""

    @property
    def title(self) -> str:
        return title(self.algorithm)

    @property
    def cells(self) -> int:
        return sum(self.plan.cells)

    @property
    def stored(self) -> int | None:
        return None if self.run is None else sum(self.run.stored.tolist())

    @property
    def by_variable(self) -> dict[str, int]:
        """Each bucket's stored entries, or without a run its cells, eliminated first to last."""
        sizes = self.plan.cells if self.run is None else self.run.stored.tolist()
        return dict(zip(self.plan.order, sizes, strict=True))

    def row(self, exact_log10_z: float | None) -> Row:
        row: Row = dict.fromkeys(MEASURED)
        row.update(algorithm=self.algorithm, status=self.status, message=self.message)
        row.update(width=self.plan.width, cells=self.cells, bytes=self.bytes, stored=self.stored)
        if self.run is not None and self.timing is not None:
            timing = self.timing
            row.update(log10_z=self.run.log10_z, kind=self.run.kind)
            row.update(seconds=timing.seconds, repeats=timing.repeats, stable=timing.stable)
            row.update({f"{stage}_seconds": seconds for stage, seconds in timing.stages.items()})
            row["seconds_low"], row["seconds_high"] = timing.quartiles()
            if exact_log10_z is not None:
                row["error"] = abs(self.run.log10_z - exact_log10_z)
        return row


def measure(variant: Variant, arguments: Mapping[str, Any], time_limit: float | None) -> Measurement:
    """`arguments` are those of `infer` that all algorithms share."""
    own = {**arguments, "algorithm": variant.algorithm, **variant.settings}
    try:
        run, timing = timed(partial(infer, **own), variant.algorithm, time_limit)
    except TooLarge as refusal:
        return Measurement(
            variant.name, TOO_LARGE, refusal.plan or plan(**own), refusal.bytes, message=str(refusal)
        )
    except NoEstimate as failure:
        planned = plan(**own)
        return Measurement(variant.name, NO_ESTIMATE, planned, planned.bytes, message=str(failure))
    return Measurement(variant.name, OK, run.plan, run.peak_bytes, run, timing)


def exact_log10_z(runs: Iterable[Run | None], arguments: Mapping[str, Any]) -> float | None:
    """The first exact run's answer, else that of `auto`, unless it does not fit either."""
    for run in runs:
        if run is not None and run.kind == "exact":
            return run.log10_z
    try:
        return infer(**{**arguments, "query": []}).log10_z
    except TooLarge:
        return None


def data_frame(rows: Sequence[Row], columns: Columns) -> pd.DataFrame:
    """Whole numbers stay exact, even beside a missing one or beyond 64 bits."""
    import pandas as pd

    def column(name: str, kind: type) -> pd.Series:
        values = [row[name] for row in rows]
        if kind is str:
            return pd.Series([value or "" for value in values], dtype=str)
        if kind is int and sum(value or 0 for value in values) >= 2**63:
            return pd.Series(values, dtype=object)
        complete = {int: "int64", bool: "bool", float: "float64"}
        gapped = {int: "Int64", bool: "boolean", float: "float64"}
        return pd.Series(values, dtype=(gapped if None in values else complete)[kind])

    return pd.DataFrame({name: column(name, kind) for name, kind in columns.items()})
