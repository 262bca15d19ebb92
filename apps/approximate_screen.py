"""The Approximate screen: an i-bound, a run that streams in, and where its error comes from."""

import panel as pn

from bucketscope.apps.approximate_controls import Controls, RunFiles, RunToolbar
from bucketscope.apps.approximate_texts import stage_texts
from bucketscope.apps.samples import sample
from bucketscope.apps.screen import Screen
from bucketscope.apps.session import Session
from bucketscope.apps.workbench import DEMO, Workbench
from bucketscope.engine.approximate.neurobe_plan import LearningPlan
from bucketscope.engine.approximate.sampled.plan import SampledPlan
from bucketscope.viz.approximate_stage import ApproximateStage

_GAP = 8


class ApproximateScreen(Screen):
    def __init__(self, session: Session) -> None:
        if session.is_untouched:
            session.open(sample(DEMO))
        super().__init__(session)
        self.bench = Workbench(session, self._present)
        self.toolbar: RunToolbar = RunToolbar(self.bench, self.channel)
        self._controls = Controls(self.bench, session, self.channel)
        self._files = RunFiles(self.bench, self.channel)
        stage = ApproximateStage(self.channel)
        self._panes = {name: pn.pane.Bokeh(plot, margin=0) for name, plot in stage.plots.items()}
        self._panes["bounds"].visible = False

        def column(shares: dict[str, int], width: int) -> pn.Column:
            own = [self._panes[name] for name in shares]
            for place, (pane, share) in enumerate(zip(own, shares.values(), strict=True)):
                pane.styles, pane.margin = {"flex": f"{share} 1 0"}, (_GAP * bool(place), 0, 0, 0)
            styles = {"flex": f"{width} 1 0", "min-width": "0"}
            return pn.Column(*own, sizing_mode="stretch_both", margin=(0, 0, 0, _GAP), styles=styles)

        self._errors = column({"errors": 1, "values": 1}, 7)
        panes = pn.Row(
            pn.Column(self._controls, self._files, width=self._controls.width, sizing_mode="stretch_height"),
            column({"map": 7, "sizes": 3}, 8),
            self._errors,
            column({"overall": 1, "losses": 1, "bounds": 1}, 7),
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
        texts, plan = stage_texts(self.bench), self.bench.view.plan
        with pn.io.hold():
            # A pane that this algorithm would leave empty gives its room to the others.
            self._panes["bounds"].visible = isinstance(plan, SampledPlan)
            self._panes["losses"].visible = isinstance(plan, LearningPlan)
            self._errors.visible = not isinstance(plan, SampledPlan) or plan.bucket_errors
            self.toolbar.present()
            self._files.present()
            self._controls.present(**texts)
