"""What the three views have in common."""

import json
from collections.abc import Iterable
from typing import Any

import panel as pn
import param
from bokeh.models import Plot

from bucketscope.apps.part import Part, part_styles
from bucketscope.apps.query import Query
from bucketscope.engine.errors import InputError
from bucketscope.engine.infer import settings_of
from bucketscope.engine.planning.recipe import ALGORITHMS
from bucketscope.viz.compare.series import NAMES, look

GAP = 8
I_BOUND = 6
_BOUNDED = {name for name in ALGORITHMS if "i_bound" in settings_of(name)}
TRAINED = {name for name in ALGORITHMS if "preset" in settings_of(name)}
SLOW = _BOUNDED - {"wmb"}
CHOICES = [look(name) | {"isApproximate": name in _BOUNDED, "isTrained": name in TRAINED} for name in NAMES]


class ComparePart(Part):
    def __init__(self, channel: str, **settings: Any) -> None:
        super().__init__(channel=channel, stylesheets=part_styles("compare"), **{"margin": 0} | settings)


class Controls(ComparePart):
    """A view's settings. The browser fills its inputs from `chosen` at first, and when `opened` moves on."""

    defaults = param.Dict(default={})
    chosen = param.Dict(default={})
    opened = param.Integer()

    def __init__(self, channel: str, **settings: Any) -> None:
        super().__init__(channel, chosen=type(self).defaults, **settings)

    @property
    def changes(self) -> dict[str, Any]:
        """What a scenario holds."""
        return {name: value for name, value in self.chosen.items() if value != self.defaults.get(name)}

    def choose(self, changes: dict[str, Any]) -> None:
        self.chosen = self.defaults | changes

    def open(self, changes: dict[str, Any]) -> None:
        self.choose(changes)
        self.opened += 1


class Results(ComparePart):
    """The tables under a view's charts. It also hands the story's `charts` on to them."""

    story = param.String(default="{}")

    def __init__(self, channel: str) -> None:
        super().__init__(channel, sizing_mode="stretch_width", margin=(GAP, 0, 0, 0))

    def present(self, story: dict[str, Any]) -> None:
        self.story = json.dumps(story)


def arranged(side: pn.viewable.Viewable, plots: Iterable[Plot], results: Results) -> pn.Row:
    """Controls on the left, and charts side by side over their tables."""
    panes = [pn.pane.Bokeh(plot, margin=0) for plot in plots]
    for pane in panes[1:]:
        pane.margin = (0, 0, 0, GAP)
    charts = pn.Row(*panes, sizing_mode="stretch_both")
    main = pn.Column(
        charts, results, sizing_mode="stretch_both", margin=(0, 0, 0, GAP), styles={"min-width": "0"}
    )
    return pn.Row(side, main, sizing_mode="stretch_both")


def chosen_algorithms(names: Iterable[str]) -> list[str]:
    chosen = [name for name in NAMES if name in names]
    if not chosen:
        raise InputError("Tick at least one algorithm.")
    return chosen


def takes_i_bound(algorithms: Iterable[str]) -> bool:
    return not _BOUNDED.isdisjoint(algorithms)


def is_same_question(one: Query, other: Query) -> bool:
    """Explore's choice of algorithm makes no difference here."""
    same_findings = [*map(id, one.findings)] == [*map(id, other.findings)]
    return one.network is other.network and same_findings and one.order == other.order
