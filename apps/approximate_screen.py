"""The Approximate screen: an i-bound, a run that streams in, and where its error comes from."""

import json

import numpy as np
import panel as pn

from bucketscope.apps.approximate_controls import Controls, RunToolbar
from bucketscope.apps.screen import Screen
from bucketscope.apps.session import Session, sample
from bucketscope.apps.workbench import DEMO, View, Workbench
from bucketscope.engine.approximate.report import BucketReport
from bucketscope.viz.approximate_stage import ApproximateStage
from bucketscope.viz.approximate_story import detail, measured
from bucketscope.viz.overall import COMPUTED, overall
from bucketscope.viz.story import NONE

_GAP = 8


class ApproximateScreen(Screen):
    def __init__(self, session: Session) -> None:
        if session.is_untouched:
            session.open(sample(DEMO))
        super().__init__(session)
        self.bench = Workbench(session, self._present)
        self.toolbar: RunToolbar = RunToolbar(self.bench, self.channel)
        self._controls = Controls(self.bench, session, self.channel)
        stage = ApproximateStage(self.channel)

        def column(shares: dict[str, int], width: int) -> pn.Column:
            upper, lower = (pn.pane.Bokeh(stage.plots[name], margin=0) for name in shares)
            upper.styles, lower.styles = ({"flex": f"{share} 1 0"} for share in shares.values())
            lower.margin = (_GAP, 0, 0, 0)
            styles = {"flex": f"{width} 1 0", "min-width": "0"}
            return pn.Column(upper, lower, sizing_mode="stretch_both", margin=(0, 0, 0, _GAP), styles=styles)

        panes = pn.Row(
            self._controls,
            column({"map": 7, "sizes": 3}, 8),
            column({"errors": 1, "values": 1}, 7),
            column({"overall": 1, "losses": 1}, 7),
            sizing_mode="stretch_both",
        )
        timeline = pn.pane.Bokeh(stage.timeline, margin=0)
        timeline.margin = (_GAP, 0, 0, 0)
        self.body = pn.Column(panes, timeline, sizing_mode="stretch_both")

    def refresh(self) -> None:
        self.bench.refresh()

    def outdate(self) -> None:
        self.bench.outdate()

    def _present(self) -> None:
        bench, view = self.bench, self.bench.view
        reports = {report.bucket: report for report in view.reports[:]}  # a run may be adding to the list
        selected = _of_interest(view, reports) if bench.selected is None else bench.selected
        inspected = detail(selected, reports.get(selected)) | {
            "isFinished": view.result is not None,
            "origin": view.result.origin if view.result else COMPUTED,
        }
        with pn.io.hold():
            self.toolbar.present()
            self._controls.present(
                story=view.story,
                measured=measured(reports.values()),
                detail=json.dumps(inspected),
                overall=overall(view.record.results, view.record.instance, view.result),
            )


def _of_interest(view: View, reports: dict[int, BucketReport]) -> int:
    """Until the user picks a bucket: the latest wide one, and in the end the one that adds the most error."""

    def added(bucket: int) -> float:
        probe = reports[bucket].probe
        return float(np.nan_to_num(probe.errors()["local_error"])) if probe and view.result else 0

    wide = [bucket for bucket in reports if view.plan and view.plan.approximated[bucket]]
    return max(reversed(wide), key=added, default=NONE)
