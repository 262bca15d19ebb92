"""The cost model as curves against the number of constraints."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bucketscope.engine.errors import InputError
from bucketscope.engine.experiments.cost_model import CostModel
from bucketscope.engine.wording import count, power_of_ten
from bucketscope.viz.compare.series import look, times

MOST_CONSTRAINTS = 2000

# Each parameter's label and meaning, and its slider's least value, greatest value and step.
SLIDERS = {
    "n": ("variables", "How many variables the network has.", 2, 300, 1),
    "k": ("message width", "How many variables each message is over: fewer than n.", 1, 40, 1),
    "d": ("states", "How many states each variable has, before pruning.", 2, 20, 1),
    "q": (
        "looseness",
        "The chance that a constraint allows a pair of states. Lower is tighter.",
        0.05,
        1,
        0.01,
    ),
    "m": ("constraints", "How many random pairs of variables are constrained.", 0, MOST_CONSTRAINTS, 5),
    "c": ("list overhead", "How much dearer a tuple in a list is than a cell in a table.", 0.5, 20, 0.5),
}

_POINTS = 100
_LEAST_SPAN = 500


def slid_model(values: Mapping[str, Any]) -> CostModel:
    """The paper's model with some sliders moved."""
    for name, (_, _, low, high, _) in SLIDERS.items():
        if name in values and not low <= values[name] <= high:
            raise InputError(f"The cost model's {name} is from {low:,} to {high:,}, not {values[name]}.")
    return CostModel(**values)


def cost_story(model: CostModel) -> dict[str, Any]:
    crossover, costs = model.crossover, model.log10_costs
    is_in_reach = crossover is not None and crossover <= MOST_CONSTRAINTS
    reach = max(_LEAST_SPAN, model.m, 1.25 * (crossover or 0) * is_in_reach)
    xs = [math.ceil(reach / _POINTS) * point for point in range(_POINTS + 1)]
    series = [
        look(name)
        | {
            "points": [
                {"x": x, "y": y, "text": power_of_ten(y)} for x, y in zip(xs, logs.tolist(), strict=True)
            ]
        }
        for name, logs in model.curves("m", xs).items()
    ]
    chart = {
        "series": series,
        "axis": "m, the number of constraints",
        "current": model.m,
        "emptyFrom": next((x for x in xs if replace(model, m=x).expected_states < 1), None),
        "crossover": None,
    }
    if crossover is not None and is_in_reach:
        chart["crossover"] = {"x": crossover, "y": replace(model, m=crossover).log10_costs["elim-pd"]}
    rows = [
        look(name) | {"cost": power_of_ten(log, 4), "ratio": times(costs["elim-bel"] - log)}
        for name, log in costs.items()
    ]
    return {
        "charts": {"costs": chart},
        "heading": f"At m = {model.m:,}",
        "rows": rows,
        "facts": _facts(model),
    }


def _facts(model: CostModel) -> list[str]:
    crossover = model.crossover
    if crossover is None:
        winner = "Elim-Sparse never overtakes Elim-PD: too few tuples are zero to pay for the lists."
    else:
        winner = f"Elim-Sparse overtakes Elim-PD at m = {count(crossover)}. With fewer constraints, "
        winner += "the lists' overhead outweighs the zeros that they leave out."
    states = f"At m = {model.m:,}, GAC is expected to leave {model.expected_states:.3g} of {model.d} states"
    if model.expected_states < 1:
        return [winner, f"{states}, so most such problems have no solution."]
    return [winner, f"{states}, and to force {model.forced_share:.1%} of the variables."]
