"""What the browser shows of one comparison. Sizes travel as logarithms and text, since they can be huge."""

import math
from collections.abc import Collection
from typing import Any

from bucketscope.engine.experiments.compare import TOLERANCE, Comparison
from bucketscope.engine.experiments.measurement import TOO_LARGE, Measurement, Row
from bucketscope.engine.experiments.variants import FOUR
from bucketscope.engine.experiments.waterfall import Waterfall
from bucketscope.engine.sentences import z_name
from bucketscope.engine.wording import count, duration, memory_size
from bucketscope.viz.compare.series import look, times

_STAGES = {
    "ordering": "ordering",
    "gac": "observing and GAC",
    "conversion": "conversion",
    "elimination": "elimination",
}
_SAVED_BY = dict(zip(("forced variables", "pruned states", "zero tuples"), FOUR[1:], strict=True))


def comparison_story(found: Comparison, openable: Collection[str]) -> dict[str, Any]:
    """The bars of the algorithms in `openable` can be clicked."""
    measurements, buckets = list(found.measurements.values()), found.buckets
    series = [
        look(name)
        | {
            "logs": [round(math.log10(size), 4) if size else None for size in sizes],
            "texts": [count(size) for size in sizes],
            "total": count(sum(sizes)),
            "isPredicted": name in buckets.predicted,
            "isNested": name in FOUR,
            "opens": name in openable,
        }
        for name, sizes in buckets.sizes.items()
    ]
    return {
        "charts": {"buckets": {"variables": buckets.variables, "series": series}},
        "waterfall": found.waterfall and _waterfall(found.waterfall, bool(buckets.predicted)),
        "answerName": f"log10 {z_name(measurements[0].plan)}",
        "stages": list(_STAGES.values()),
        "rows": [_row(measured, row) for measured, row in zip(measurements, found.rows, strict=True)],
        "badge": _badge(found),
    }


def _badge(found: Comparison) -> dict[str, Any] | None:
    if found.agree is None:
        return None
    return {
        "agree": found.agree,
        "text": f"{len(found.agreement)} exact answers {'agree' if found.agree else 'differ'}",
        "hint": f"log10 Z and every marginal are compared, to within {TOLERANCE:g}.",
    }


def _row(measured: Measurement, row: Row) -> dict[str, Any]:
    shown: dict[str, Any] = look(measured.algorithm)
    shown |= {"cells": count(measured.cells), "bytes": memory_size(measured.bytes)}
    run, timing = measured.run, measured.timing
    if run is None or timing is None:
        needs = f"Would need {shown['bytes']} or more, at induced width {measured.plan.width}."
        return shown | {
            "status": measured.status,
            "why": needs if measured.status == TOO_LARGE else measured.message,
        }
    if run.kind == "exact":
        remark = "differs" if row["agrees"] is False else ""
    else:
        remark = f"{run.kind}, error " + ("unknown" if row["error"] is None else f"{row['error']:.2g}")

    def spread(stage: str | None) -> str:
        return " to ".join(map(duration, timing.quartiles(stage)))

    return shown | {
        "answer": f"{round(run.log10_z, 4) + 0.0:.4f}".replace("-", "−"),
        "remark": remark,
        "stored": count(row["stored"]),
        "time": duration(timing.seconds),
        "spread": f"{spread(None)}, {timing.repeats} runs" if timing.repeats > 1 else "one run",
        "quartiles": timing.quartiles() if timing.repeats > 1 else None,
        "stages": [
            {"seconds": seconds, "hint": f"{_STAGES[stage]}: {duration(seconds)}; quartiles {spread(stage)}"}
            for stage, seconds in timing.stages.items()
        ],
    }


def _waterfall(fall: Waterfall, has_predictions: bool) -> dict[str, Any]:
    """Each step spans `low` to `high`, as shares of Elim-Bel's entries."""

    def step(label: str, algorithm: str, low: int, high: int, sign: str = "") -> dict[str, Any]:
        whole = max(fall.start, 1)
        share = (high - low) / whole
        percent = "<0.1%" if 0 < share < 0.001 else ">99.9%" if 0.999 < share < 1 else f"{100 * share:.3g}%"
        span = {"low": low / whole, "high": high / whole, "isSaving": bool(sign)}
        text = (sign if high > low else "") + count(high - low)
        return look(algorithm) | span | {"label": label, "text": text, "percent": percent}

    steps, left = [step("Elim-Bel", FOUR[0], 0, fall.start)], fall.start
    for label, saved in fall.parts.items():
        steps.append(step(label, _SAVED_BY[label], left - saved, left, "−"))
        left -= saved
    last = FOUR[2] if fall.zero_tuples is None else FOUR[3]
    steps.append(step(look(last)["title"], last, 0, fall.end))
    if fall.zero_tuples is None:
        summary = "Elim-Sparse did not fit, so its zero tuples were not counted."
    elif not fall.saving:
        summary = "Nothing is forced, pruned or zero here, so all four do the same work."
    else:
        ratio = times(math.log10(fall.start) - math.log10(max(fall.end, 1)))
        summary = f"Elim-Bel works through {ratio} as many entries."
    return {"steps": steps, "summary": summary, "note": "some predicted" if has_predictions else "in entries"}
