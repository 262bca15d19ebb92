"""The Compare screen: the algorithms on this query, in the cost model, and over random queries."""

from collections.abc import Callable, Mapping
from typing import Any

import panel as pn
import param

from bucketscope.apps.compare.cost_view import CostView
from bucketscope.apps.compare.parts import arranged
from bucketscope.apps.compare.query_view import QueryView
from bucketscope.apps.compare.sweep_view import SweepView
from bucketscope.apps.part import Part, part_script, part_styles
from bucketscope.apps.screen import Screen
from bucketscope.apps.session import Session
from bucketscope.viz.compare.stage import compare_plots

_VIEWS = {"query": "This query", "cost": "Cost model", "sweep": "Sweeps"}


class ViewPicker(Part):
    views = param.Dict(default=_VIEWS)
    view = param.String(default="query")

    _esm = part_script("compare/toolbar")

    def on_view(self, name: str) -> None:
        if name in _VIEWS:
            self.view = name


class CompareScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.toolbar: ViewPicker = ViewPicker(stylesheets=part_styles("header"), margin=0)
        plots = compare_plots(self.channel)
        self._query, self._sweep = QueryView(session, self.channel), SweepView(session, self.channel)
        cost = CostView(self.channel)
        self._controls = {"query": self._query, "cost": cost, "sweep": self._sweep}
        side = pn.Column(self._query.findings, self._query, sizing_mode="stretch_height", width=232)
        self._views = {
            "query": arranged(side, [plots["buckets"]], self._query.results),
            "cost": arranged(cost, [plots["costs"]], cost.results),
            "sweep": arranged(self._sweep, [plots["sweep_time"], plots["sweep_size"]], self._sweep.results),
        }
        self.body = pn.Column(*self._views.values(), sizing_mode="stretch_both")
        self.toolbar.param.watch(self._show_view, "view")
        session.param.watch(self._show_view, "screen")
        self._show_view()

    def refresh(self) -> None:
        self._sweep.follow_query()

    def outdate(self) -> None:
        self._query.follow_query()

    def describe(self) -> dict[str, Any]:
        """The screen's section of a scenario's layout."""
        changes = {name: own.changes for name, own in self._controls.items() if own.changes}
        return {"view": self.toolbar.view} | changes

    def arrange(self, section: Mapping[str, Any]) -> None:
        for name, controls in self._controls.items():
            controls.open(section.get(name, {}))
        self.toolbar.on_view(section.get("view", "query"))

    def watch(self, hear: Callable[..., None]) -> None:
        """`hear` is called when `describe` may have changed."""
        self.toolbar.param.watch(hear, "view")
        for controls in self._controls.values():
            controls.param.watch(hear, "chosen")

    def _show_view(self, *_: Any) -> None:
        with pn.io.hold():
            for name, view in self._views.items():
                view.visible = name == self.toolbar.view
            self._query.set_shown(self._session.screen == self._name and self.toolbar.view == "query")
