"""Approximate's chart of bucket errors, by itself."""

import json
from dataclasses import replace
from typing import Any

import panel as pn
import param

from bucketscope.apps.approximate_texts import stage_texts
from bucketscope.apps.compare.parts import GAP, ComparePart
from bucketscope.apps.display import Display
from bucketscope.apps.part import part_script
from bucketscope.apps.session import Session
from bucketscope.apps.workbench import Workbench
from bucketscope.engine import checks
from bucketscope.engine.planning.recipe import ALGORITHMS
from bucketscope.engine.sentences import z_name
from bucketscope.viz.approximate_stage import ApproximateStage

_TITLES = {name: ALGORITHMS[name].title for name in ("wmb", "dbe", "neurobe", "neurobe-guided")}


class ErrorPane(Display):
    """Runs `algorithm` on the query, and plots each bucket's error. An `i_bound` of None suits the model."""

    algorithm = param.String(default="wmb")
    i_bound = param.Integer(default=None)

    _rename = {**Display._rename, "algorithm": None, "i_bound": None}  # noqa: RUF012

    def __init__(self, session: Session, **settings: Any) -> None:
        super().__init__(session, self._chart, **settings)

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "algorithm":
            value = checks.one_of(name, value, _TITLES)
        elif name == "i_bound" and value is not None:
            value = checks.whole(name, value, least=1)
        super().__setattr__(name, value)

    def _chart(self, session: Session) -> pn.Column:
        chart = pn.pane.Bokeh(ApproximateStage(session.channel).plots["errors"], margin=0)
        return pn.Column(chart, ErrorControls(session, self), sizing_mode="stretch_both")


class ErrorControls(ComparePart):
    """The strip under the chart. It also carries the `texts` of the run to it."""

    algorithms = param.Dict(default=_TITLES)
    chosen = param.Dict(default={})
    summary = param.String()
    texts = param.Dict(default={})
    report = param.Dict(default={})

    _esm = part_script("panes/error")

    def __init__(self, session: Session, pane: ErrorPane) -> None:
        super().__init__(session.channel, sizing_mode="stretch_width", margin=(GAP // 2, 0, 0, 0))
        self._session, self._pane = session, pane
        self._bench = Workbench(session, self._present)
        self._asked: tuple[Any, ...] | None = None  # None until the browser is ready
        session.param.watch(lambda _: self._run_if_changed(), "query")
        session.follow(pane, ["algorithm", "i_bound"], self._run_if_changed)
        self._present()

    def on_awake(self) -> None:
        self._asked = self._asked or ()
        self._run_if_changed()

    def on_choose(self, algorithm: str | None = None, i_bound: int | None = None) -> None:
        self._pane.param.update({"algorithm": algorithm} if algorithm else {"i_bound": i_bound})

    def on_run(self) -> None:
        bench, pane = self._bench, self._pane
        bench.job.cancel()
        bench.outdate()
        bench.refresh()
        bench.setup = replace(
            bench.setup, algorithm=pane.algorithm, i_bound=pane.i_bound, preset="quick", bucket_errors=True
        )
        bench.job.report = {}
        bench.run()

    def on_cancel(self) -> None:
        self._bench.job.cancel()

    def on_select(self, bucket: int) -> None:
        self._bench.select(bucket)

    def on_weigh(self, by_mass: bool) -> None:
        self._bench.weigh(by_mass)

    def _run_if_changed(self) -> None:
        query = self._session.query
        asked = (query.network, query.findings, self._pane.algorithm, self._pane.i_bound)
        if self._asked is not None and asked != self._asked:
            self._asked = asked
            self.on_run()

    def _present(self) -> None:
        bench, summary = self._bench, ""
        if bench.view.plan is None:
            summary = json.loads(bench.view.story)["steps"][0]["sentence"]
        elif bench.view.result:
            run = bench.view.result.run
            summary = f"log10 {z_name(run.plan)} {run.relation} {run.log10_z:,.3f}".replace("-", "−")
            summary += "" if run.overall_error is None else f", off by {run.overall_error:,.3f}"
        self.param.update(
            texts=stage_texts(bench),
            chosen={"algorithm": self._pane.algorithm, "i_bound": self._pane.i_bound or bench.setup.i_bound},
            summary=summary,
            report=bench.job.report,
        )
