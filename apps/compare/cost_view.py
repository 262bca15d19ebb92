"""The paper's cost model, with a slider per parameter."""

from dataclasses import asdict

import param

from bucketscope.apps.compare.parts import ComparePart, Results
from bucketscope.apps.part import part_script
from bucketscope.engine.experiments.cost_model import CostModel
from bucketscope.viz.compare.cost import MOST_CONSTRAINTS, cost_story

# Each parameter's label and meaning, and its slider's least value, greatest value and step.
_SLIDERS = {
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


class CostResults(Results):
    _esm = part_script("compare/cost_results")


class CostView(ComparePart):
    """The sliders. They open at the settings of the paper's Figure 7."""

    sliders = param.Dict(default=_SLIDERS)
    paper = param.Dict(default=asdict(CostModel()))

    _esm = part_script("compare/cost_controls")

    def __init__(self, channel: str) -> None:
        super().__init__(channel, width=280, sizing_mode="stretch_height")
        self.results = CostResults(channel)
        self.on_slide(self.paper)

    def on_slide(self, values: dict[str, float]) -> None:
        held = {name: min(max(values[name], low), high) for name, (_, _, low, high, _) in _SLIDERS.items()}
        self.results.present(cost_story(CostModel(**held)))  # type: ignore[arg-type]
