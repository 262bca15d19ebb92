"""What the commands print of a run, a plan or a comparison."""

import math
from typing import Any

from bucketscope.apps.cli.output import figure, records, say, show_json, show_table, shown
from bucketscope.engine.approximate.plan import ApproximatePlan
from bucketscope.engine.approximate.sampled.plan import SampledPlan
from bucketscope.engine.approximate.sampled.run import SampledRun
from bucketscope.engine.experiments.compare import Comparison
from bucketscope.engine.experiments.measurement import Row
from bucketscope.engine.experiments.variants import title
from bucketscope.engine.formats.uai_writer import mar_result, pr_result
from bucketscope.engine.formats.writing import write_whole
from bucketscope.engine.planning.plan import Plan
from bucketscope.engine.run import Run
from bucketscope.engine.wording import count, memory_size
from bucketscope.viz.estimates import interval_text, is_sampled, log10_text, marginal_rows

_DIGITS = 3


def show_run(run: Run, as_json: bool) -> None:
    if as_json:
        answer = {"algorithm": run.algorithm, "log10_z": run.log10_z, "kind": run.kind} | _bounds(run)
        marginals = {"marginals_kind": "estimate" if is_sampled(run) else "exact", "marginals": run.marginals}
        return show_json(answer | marginals | {"seconds": run.seconds})
    column, rows, last = "estimate" if is_sampled(run) else "posterior", [], None
    for variable, state, p, is_estimate in marginal_rows(run):
        rows.append((variable * (variable != last), state, f"≈{p:.3f}" if is_estimate else f"{p:.6g}"))
        last = variable
    show_table(_heading(run), ["variable", "state", column], rows, labels=2) if rows else say(_heading(run))


def show_plan(planned: Plan, as_json: bool) -> None:
    if as_json:
        sizes = {"algorithm": planned.algorithm, "width": planned.width, "bytes": planned.bytes}
        if isinstance(planned, ApproximatePlan):
            sizes |= {"i_bound": planned.i_bound, "seconds": planned.seconds}
        if isinstance(planned, SampledPlan):
            sizes |= {"tuples": planned.tuples, "repeats": planned.repeats}
        return show_json(sizes | {"buckets": records(planned.buckets)})
    rows = [
        (scope[0], f"{len(scope) - 1}", count(cells))
        for scope, cells in zip(planned.scopes, planned.cells, strict=True)
    ]
    show_table(f"{repr(planned)[1:-1]}. Eliminated first to last:", ["bucket", "arguments", "cells"], rows)


def show_comparison(found: Comparison, as_json: bool) -> None:
    steps = found.waterfall
    if as_json:
        waterfall, buckets = steps and steps._asdict(), found.buckets._asdict()
        return show_json(
            {"rows": found.rows, "agree": found.agree, "waterfall": waterfall, "buckets": buckets}
        )
    headers = ["algorithm", "log10 Z", "error", "stored", "memory", "ms", "quartiles"]
    show_table("Answers, sizes and times", headers, map(_summary, found.rows))
    stages = [
        [measured.title, *map(_milliseconds, measured.timing.stages.values()), str(measured.timing.repeats)]
        for measured in found.measurements.values()
        if measured.timing
    ]
    if stages:
        headers = ["algorithm", "ordering", "GAC", "conversion", "elimination", "repeats"]
        show_table("Milliseconds by stage", headers, stages)
    if steps:
        savings = [(f"less {label}", count(saved)) for label, saved in steps.parts.items()]
        last = "Elim-PD" if steps.zero_tuples is None else "Elim-Sparse"
        rows = [("Elim-Bel", count(steps.start)), *savings, (last, count(steps.end))]
        show_table("Where the saving comes from", ["", "entries"], rows)
    for measured in found.measurements.values():
        if measured.message:
            say(measured.message)
    if found.agree is not None:
        say("The exact answers agree." if found.agree else "The exact answers DO NOT agree.")


def show_uai_result(run: Run, task: str, output: str | None) -> None:
    result = pr_result(run.log10_z) if task == "PR" else mar_result(run.network, run.marginals)
    write_whole(output, result.encode()) if output else print(result, end="")
    if is_sampled(run):  # the format has no place to say so
        say(f"These figures are estimates.\n{_heading(run)}", error=True)


def _heading(run: Run) -> str:
    source = f"({run.kind}, by {run.plan.recipe.title})"
    if not is_sampled(run):
        return f"log10 Z {run.relation} {_rounded(run.log10_z):.9g} {source}"
    estimate, upper, gap, lower = (
        log10_text(value, _DIGITS)
        for value in (run.log10_z, run.upper_bound, run.upper_bound - run.log10_z, run.lower_bound)
    )
    return (
        f"log10 Z ≈ {estimate} {source}\n"
        f"  95% interval  {interval_text(*run.interval, _DIGITS)}\n"
        f"  upper bound   {upper} (certain; the gap to it is {gap})\n"
        f"  lower bound   {lower} (holds with probability 95%)"
    )


def _bounds(run: Run) -> dict[str, Any]:
    """JSON has no infinity, so None stands for the logarithm of zero."""
    if not isinstance(run, SampledRun):
        return {}
    values = (*run.interval, run.lower_bound, run.upper_bound)
    low, high, lower, upper = (value if math.isfinite(value) else None for value in values)
    return {"interval": [low, high], "lower_bound": lower, "upper_bound": upper}


def _summary(row: Row) -> list[str]:
    if row["log10_z"] is None:
        return [title(row["algorithm"]), row["status"], "", "", memory_size(row["bytes"]), "", ""]
    return [
        title(row["algorithm"]),
        f"{_rounded(row['log10_z']):.7g}",
        "exact" if row["kind"] == "exact" else shown(figure, row["error"]) or "unknown",
        count(row["stored"]),
        memory_size(row["bytes"]),
        _milliseconds(row["seconds"]),
        f"{_milliseconds(row['seconds_low'])} to {_milliseconds(row['seconds_high'])}",
    ]


def _rounded(log10_z: float) -> float:
    """Without findings, rounding errors would print as -4.8e-17 where the answer is 0."""
    return round(log10_z, 14) or 0.0


def _milliseconds(seconds: float) -> str:
    return figure(1e3 * seconds)
