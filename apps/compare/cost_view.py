"""The paper's cost model, with a slider per parameter."""

from dataclasses import asdict
from typing import Any

import param

from bucketscope.apps.compare.parts import Controls, Results
from bucketscope.apps.part import part_script
from bucketscope.engine.experiments.cost_model import CostModel
from bucketscope.viz.compare.cost import SLIDERS, cost_story, slid_model


class CostResults(Results):
    _esm = part_script("compare/cost_results")


class CostView(Controls):
    """The sliders. They open at the settings of the paper's Figure 7."""

    sliders = param.Dict(default=SLIDERS)
    defaults = param.Dict(default=asdict(CostModel()))

    _esm = part_script("compare/cost_controls")

    def __init__(self, channel: str) -> None:
        super().__init__(channel, width=280, sizing_mode="stretch_height")
        self.results = CostResults(channel)
        self.choose({})

    def choose(self, changes: dict[str, Any]) -> None:
        self.results.present(cost_story(slid_model(changes)))
        super().choose(changes)

    def on_slide(self, values: dict[str, float]) -> None:
        self.choose(values)
