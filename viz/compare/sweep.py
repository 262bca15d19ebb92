"""A sweep's rows so far, as two charts of medians and a tally of what became of each query."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from bucketscope.engine.experiments.measurement import OK, Row, data_frame
from bucketscope.engine.experiments.sweep import summarise
from bucketscope.engine.experiments.trial import COLUMNS
from bucketscope.engine.wording import count, duration, memory_size, shortened
from bucketscope.viz.compare.series import look

AXES = {
    "determinism": "determinism",
    "constraints": "number of constraints",
    "looseness": "looseness",
    "observations": "number of observations",
    "i_bound": "i-bound",
}

_HINT_LENGTH = 300


def sweep_story(
    rows: Sequence[Row], vary: str, values: Sequence[float], algorithms: Sequence[str]
) -> dict[str, Any]:
    groups: dict[tuple[str, float], list[Row]] = defaultdict(list)
    for row in rows:
        groups[row["algorithm"], row["value"]].append(row)
    summary = summarise(data_frame(rows, COLUMNS)).to_dict("records") if rows else []
    medians = {(point["algorithm"], point["value"]): point for point in summary if point["answered"]}

    def chart(place: Any) -> dict[str, Any]:
        series = [
            look(name) | {"points": [place(medians[name, x]) for x in values if (name, x) in medians]}
            for name in algorithms
        ]
        return {"series": series, "axis": AXES[vary], "values": values}

    tally = [
        look(name) | {"cells": [_tally(groups[name, x], medians.get((name, x))) for x in values]}
        for name in algorithms
    ]
    return {
        "charts": {"sweep_time": chart(_time), "sweep_size": chart(_size)},
        "axis": AXES[vary],
        "values": [f"{value:g}" for value in values],
        "rows": tally,
    }


def _point(medians: Any, height: float, text: str) -> dict[str, Any]:
    is_partial = medians["answered"] < medians["queries"]
    text += f", from {medians['answered']} of {medians['queries']} queries" * is_partial
    return {"x": medians["value"], "y": math.log10(height), "text": text, "isPartial": is_partial}


def _time(medians: Any) -> dict[str, Any]:
    spread = {end: math.log10(medians[f"seconds_{end}"]) for end in ("low", "high")}
    return _point(medians, medians["seconds"], duration(medians["seconds"])) | spread


def _size(medians: Any) -> dict[str, Any]:
    text = f"{count(round(medians['stored']), 'entry', 'entries')} in {memory_size(medians['bytes'])}"
    return _point(medians, max(medians["stored"], 1), text)


def _tally(rows: Sequence[Row], medians: Any) -> dict[str, Any]:
    statuses = Counter(row["status"] for row in rows)
    answered = statuses.pop(OK, 0)
    has_error = medians is not None and not math.isnan(medians["error"])
    return {
        "answered": f"{answered} answered" if answered else "",
        "error": f"error {medians['error']:.2g}" if has_error else "",
        "others": [f"{number} {status}" for status, number in statuses.items()],
        "hint": shortened(next((row["message"] for row in rows if row["status"] != OK), ""), _HINT_LENGTH),
    }
