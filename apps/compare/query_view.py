"""The algorithms side by side on the session's query. They run only while the view is shown."""

from dataclasses import replace
from functools import partial
from typing import Any

import param

from bucketscope.apps.compare.parts import (
    CHOICES,
    GAP,
    I_BOUND,
    SLOW,
    TRAINED,
    Controls,
    Results,
    chosen_algorithms,
    is_same_question,
    takes_i_bound,
)
from bucketscope.apps.findings_pane import FindingsPane
from bucketscope.apps.jobs.placing import in_worker, when_slow
from bucketscope.apps.outcome import Outcome
from bucketscope.apps.part import part_script
from bucketscope.apps.query import Query
from bucketscope.apps.session import Session
from bucketscope.engine.errors import ImpossibleEvidence
from bucketscope.engine.experiments.compare import comparison
from bucketscope.engine.experiments.variants import FOUR
from bucketscope.engine.planning.order import HEURISTICS
from bucketscope.engine.progress import Progress
from bucketscope.viz.compare.comparison import comparison_story

_IN_EXPLORE = (*FOUR, "auto")


class QueryResults(Results):
    is_outdated = param.Boolean()

    _esm = part_script("compare/query_results")


class QueryView(Controls):
    """The choice of algorithms. A screen arranges it with its `findings` and `results`."""

    choices = param.List(default=CHOICES)
    orders = param.List(default=list(HEURISTICS))
    order = param.Parameter()
    defaults = param.Dict(default={"algorithms": list(FOUR), "i_bound": I_BOUND, "quick": False})
    report = param.Dict(default={})

    _esm = part_script("compare/query_controls")

    def __init__(self, session: Session, channel: str) -> None:
        super().__init__(
            channel, order=session.query.order, sizing_mode="stretch_width", margin=(GAP, 0, 0, 0)
        )
        self.findings, self.results = FindingsPane(session), QueryResults(channel)
        self.findings.param.update(channel=channel, invitation="Observe in Explore, or type a rule such as ")
        self._session, self._job, self._asked = session, session.new_job(), session.query
        self._is_shown = self._is_awake = self._is_running = False
        self._is_due = True
        self._job.param.watch(self._follow_job, "report")
        self._blank("Timing the algorithms…")

    def set_shown(self, is_shown: bool) -> None:
        self._is_shown = is_shown
        if not is_shown and self._is_running:
            self.on_run()
        self._start_if_due()

    def follow_query(self) -> None:
        query, before = self._session.query, self._asked
        self._asked = query
        if not is_same_question(query, before):
            self.order = query.order
            if query.network is not before.network:
                self._blank("Timing the algorithms…")
            self.on_run()

    def on_awake(self) -> None:
        self._is_awake = True
        self._start_if_due()

    def choose(self, changes: dict[str, Any]) -> None:
        before = self.chosen
        super().choose(changes)
        if self.chosen != before:
            self.on_run()

    def on_choose(self, algorithms: list[str], i_bound: int, quick: bool) -> None:
        self.choose({"algorithms": algorithms, "i_bound": i_bound, "quick": quick})

    def on_order(self, name: str) -> None:
        if name in HEURISTICS:  # any other text would be read as a file's path
            self._session.edit(replace(self._session.query, order=name))

    def on_run(self) -> None:
        self._job.abandon()
        self._is_due, self._is_running, self.results.is_outdated = True, False, True
        self.findings.present(None)
        self._start_if_due()

    def on_cancel(self) -> None:
        self._job.cancel()

    def on_open(self, algorithm: str, variable: str) -> None:
        session = self._session
        if algorithm in _IN_EXPLORE and not self.results.is_outdated:
            session.edit(replace(session.query, algorithm=algorithm))
            session.param.update(bucket=variable, screen="explore")

    def _start_if_due(self) -> None:
        if self._is_due and self._is_shown and self._is_awake:
            self._is_due, self._is_running = False, True
            place = when_slow if SLOW.isdisjoint(self.chosen["algorithms"]) else in_worker
            self._job.start(partial(place, partial(_compare, self._asked, self.chosen)), self._show)
            self.report = {"stage": "starting"}

    def _show(self, found: dict[str, Any] | Outcome) -> None:
        self._is_running, self.report = False, {}
        if isinstance(found, Outcome):
            self.findings.present(found)
            self._blank(f"There is nothing to compare. {found.error}")
        else:
            self.results.present(found)
            self.results.is_outdated = False

    def _follow_job(self, event: param.parameterized.Event) -> None:
        self.report = event.new
        if "stopped" in event.new:
            self._is_running = False
            self._blank(f"{event.new['stopped']} There are no results to show.")

    def _blank(self, excuse: str) -> None:
        self.results.present({"charts": {"buckets": {"excuse": excuse}}})
        self.results.is_outdated = False


def _compare(query: Query, chosen: dict[str, Any], progress: Progress) -> dict[str, Any] | Outcome:
    """The story, or the outcome that names a conflict."""
    algorithms = chosen_algorithms(chosen["algorithms"])
    settings = {"i_bound": chosen["i_bound"]} if takes_i_bound(algorithms) else {}
    if chosen["quick"] and not TRAINED.isdisjoint(algorithms):
        settings["preset"] = "quick"
    asked = (query.network, query.evidence, query.constraints)
    try:
        found = comparison(*asked, algorithms=algorithms, order=query.order, progress=progress, **settings)
    except ImpossibleEvidence as impossible:
        if impossible.plan is None:
            raise
        return Outcome(impossible.plan, None, impossible.with_traceback(None), "")
    return comparison_story(found, _IN_EXPLORE)
