"""Overall error against time, for all the runs on one model and its findings."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from bucketscope.engine.approximate.neurobe_plan import LearningPlan
from bucketscope.engine.approximate.run import ApproximateRun
from bucketscope.engine.approximate.wmb_plan import MiniBucketPlan
from bucketscope.engine.planning.recipe import ALGORITHMS
from bucketscope.engine.sentences import z_name
from bucketscope.engine.wording import duration, listing
from bucketscope.viz.poster import CREDIT, I_BOUND, Instance, Published

COMPUTED, LOADED, PUBLISHED = "computed here", "loaded from a saved run", "published"
SWITCH_LABELS = {
    "sized_network": "Network from width",
    "sized_samples": "Samples from width",
    "weighted_loss": "Weighted loss",
}

_BASES = {
    "exact": "the known exact value",
    "published": "the poster's published value",
    "estimated": "a sampled estimate, not a proof",
}


class Result(NamedTuple):
    """`origin` is `COMPUTED` or `LOADED`."""

    run: ApproximateRun
    origin: str

    @property
    def key(self) -> str:
        return str(id(self.run))


class Reference(NamedTuple):
    log10_z: float
    basis: str


def reference(results: Sequence[Result], instance: Instance | None) -> Reference | None:
    """The exact value if any of the runs found it, else the best known one."""
    for run, origin in sorted(results, key=lambda result: result.origin != COMPUTED):
        if (exact := run.exact_log10_z) is not None:
            return Reference(exact, f"exact, {origin}")
    return instance and Reference(instance.log10_z, _BASES[instance.basis])


def overall(results: Sequence[Result], instance: Instance | None, shown: Result | None) -> str:
    """JSON text. A series ends in its mark, and its points are [seconds, height]; a time can be unknown."""
    known = reference(results, instance)
    series = [_series(result, known) | {"shown": result is shown} for result in results]
    name = f"log10 {z_name(results[0].run.plan) if results else 'Z'}"
    if known:
        notes = [f"Against {name} = {known.log10_z:,.2f}: {known.basis}."]
    else:
        notes = ["No exact value is known, so these are the estimates themselves, not errors."] * bool(
            results
        )
    if instance and any(run.plan.i_bound == I_BOUND for run, _ in results):
        series += [_published(result, instance) for result in instance.results]
        notes.append(f"Published errors are against the poster's {instance.poster_log10_z:,g}.")
    is_error = bool(known) or not results
    axis = f"|error| in {name}" if is_error else f"estimate of {name}"
    return json.dumps({"series": series, "note": " ".join(notes), "isError": is_error, "axis": axis})


def _series(result: Result, known: Reference | None) -> dict[str, Any]:
    run, plan = result.run, result.run.plan
    points = [*run.bounds[:-1], (run.seconds, run.log10_z)]
    settings = [f"i-bound {plan.i_bound}", f"induced width {plan.width}"]
    if isinstance(plan, MiniBucketPlan):
        settings.append(f"up to {plan.passes} passes")
    if isinstance(plan, LearningPlan):
        settings += [f"{plan.preset} preset", f"seed {plan.seed}"]
        off = [label.lower() for name, label in SWITCH_LABELS.items() if not getattr(plan.learning, name)]
        settings += [f"without {listing(off)}"] * bool(off and plan.algorithm != "dbe")
    settings += [f"{listing(plan.exact_buckets)} made exact"] * bool(plan.exact_buckets)
    answer = f"log10 {z_name(plan)} {run.relation} {run.log10_z:,.3f} in {duration(run.seconds)}"
    error = [f"error {abs(run.log10_z - known.log10_z):.3g}"] if known else []
    return {
        "key": result.key,
        "algorithm": plan.algorithm,
        "title": plan.recipe.title,
        "origin": result.origin,
        "points": [[seconds, abs(z - known.log10_z) if known else z] for seconds, z in points],
        "lines": [", ".join(settings), answer, *error],
    }


def _published(result: Published, instance: Instance) -> dict[str, Any]:
    algorithm, error, deviation, hours = result
    spread = f" ± {deviation:g}" if deviation else ""
    time = f"in {hours:g} h on the authors' machine" if hours else "with no time given"
    return {
        "algorithm": algorithm,
        "title": ALGORITHMS[algorithm].title,
        "origin": PUBLISHED,
        "points": [[hours and 3600 * hours, error]],
        "deviation": deviation,
        "lines": [
            f"{instance.name}, i-bound {I_BOUND}, induced width {instance.width}",
            f"error {error:g}{spread} {time}",
            CREDIT,
        ],
    }
