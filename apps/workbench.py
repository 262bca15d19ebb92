"""What the Approximate screen does: planning, running and recalling runs, all off the event loop."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, cast

from bucketscope.apps.approximate_setup import Setup
from bucketscope.apps.job import CANCELLED
from bucketscope.apps.jobs.budgets import QUICK_SECONDS
from bucketscope.apps.jobs.placing import in_worker, when_shared, when_slow
from bucketscope.apps.query import Query
from bucketscope.apps.run_record import RunRecord, RunRecords, digest
from bucketscope.apps.samples import is_sample
from bucketscope.apps.session import Session
from bucketscope.engine.approximate.neurobe_plan import LearningPlan
from bucketscope.engine.approximate.plan import ApproximatePlan
from bucketscope.engine.approximate.report import BucketReport
from bucketscope.engine.approximate.run import ApproximateRun
from bucketscope.engine.approximate.sampled.estimate import Estimate
from bucketscope.engine.errors import ImpossibleEvidence, InputError
from bucketscope.engine.exact.budget import memory_budget
from bucketscope.engine.formats.source import Source
from bucketscope.engine.infer import infer
from bucketscope.engine.progress import Progress
from bucketscope.engine.saved_run import parse_run
from bucketscope.engine.sentences import z_name
from bucketscope.engine.wording import count, memory_size
from bucketscope.viz.approximate_story import approximate_story, unplanned_story
from bucketscope.viz.overall import COMPUTED, LOADED, Result, reference

DEMO = "grid10x10"
_DEFAULT_SETUP = {"i_bound": None, "preset": "auto", "auto_bound": True, "seconds": None}
_DEMO_SETUP = {"i_bound": 8, "preset": "quick", "auto_bound": False, "seconds": 5}
_DEMO_TUPLES = 100  # left to itself, sampling solves so small a grid exactly


@dataclass(frozen=True, eq=False)
class View:
    """What the stage shows: a plan, and its run's `reports` and `estimates` so far, or its `result`."""

    story: str
    record: RunRecord = field(default_factory=RunRecord)
    plan: ApproximatePlan | None = None
    reports: list[BucketReport] = field(default_factory=list)
    result: Result | None = None
    estimates: list[Estimate] = field(default_factory=list)


class Workbench:
    """`changed` is called whenever there is something new to show. `running` is set during a run."""

    def __init__(self, session: Session, changed: Callable[[], None]) -> None:
        self.setup = Setup()
        self.view = View(unplanned_story("Planning."))
        self.selected: int | None = None
        self.by_mass = False
        self.running: Progress | None = None
        self.notice: dict[str, str] = {}
        self.job = session.new_job()
        self._session, self._changed = session, changed
        self._query: Query | None = None
        self._is_outdated = True
        self._records = RunRecords()
        self.job.param.watch(self._hear_job, "report")

    def outdate(self) -> None:
        """Only the network and the findings count: Explore's algorithm and order are its own."""
        mine, theirs = self._query, self._session.query
        if (
            mine
            and not self._is_outdated
            and (mine.network, mine.findings) != (theirs.network, theirs.findings)
        ):
            self.job.abandon()
            self._tell(
                "The run was stopped, because the network or findings changed." if self.running else ""
            )
            self.running, self._is_outdated = None, True

    def refresh(self) -> None:
        if not self._is_outdated:
            return
        self._is_outdated = False
        query, setup = self._session.query, replace(self.setup, tree={}, tuning={}, exact_buckets=())
        if self._query is None or self._query.network is not query.network:
            own: dict[str, Any] = _DEMO_SETUP if self._is_demo else _DEFAULT_SETUP
            setup = self._with_tuples(replace(setup, bucket_errors=None, **own))
        self._query, self.selected, self.view = query, None, View(unplanned_story("Planning."))
        self._plan(setup)

    def choose(self, name: str, value: Any) -> None:
        if not self.running:
            self._tell("")
            chosen = self.setup.choosing(name, value)
            self._plan(self._with_tuples(chosen) if name == "algorithm" else chosen)

    @property
    def _is_demo(self) -> bool:
        network = self._session.query.network
        return is_sample(network) and network.name == DEMO

    def _with_tuples(self, setup: Setup) -> Setup:
        return replace(setup, tuples=_DEMO_TUPLES if self._is_demo and setup.algorithm == "sampled" else None)

    def select(self, bucket: int) -> None:
        self.selected = bucket
        self._changed()

    def weigh(self, by_mass: bool) -> None:
        self.by_mass = by_mass
        self._changed()

    def refuse(self, reason: str) -> None:
        self._tell(reason, "fault")
        self._changed()

    def run(self) -> None:
        if not self.running:
            self._plan(self.setup, then=self._run)

    def make_exact(self, bucket: int) -> None:
        before, query = self.view.result, self._session.query
        if self.running or before is None or not before.run.plan.approximated[bucket]:
            return
        plan, name = before.run.plan, before.run.plan.order[bucket]
        setup = replace(Setup.of(plan), exact_buckets=(*plan.exact_buckets, name))

        def check(progress: Progress) -> tuple[Setup, View]:
            settled, view = self._planned(setup, query, progress)
            if view.plan and (excess := over_budget(view.plan)):
                cells = count(plan.cells[bucket], "cell")
                raise InputError(f"Bucket {name} cannot be made exact: it has {cells}. {excess}")
            return settled, view

        def rerun(planned: tuple[Setup, View]) -> None:
            self.setup, self.view = planned
            self.selected = bucket
            self._run(lambda after: _change(name, before.run, after, self.view.record))

        self.job.start(check, rerun)

    def recall(self, key: str) -> None:
        record = self.view.record
        result = next((result for result in record.results if result.key == key), None)
        if result is not None and not self.running:
            self._tell("")
            self.job.start(lambda _: _finished(result, record), self._show_run)

    def open(self, name: str, data: bytes) -> None:
        """Show a saved run, with its own network and findings. A faulty file changes nothing."""
        current = self._session.query

        def read(progress: Progress) -> tuple[Query, View]:
            progress.enter("reading the run")
            run = when_shared(lambda _: parse_run(Source.from_bytes(name, data)), progress)
            if not isinstance(run, ApproximateRun):
                raise InputError(
                    f"{name} holds a run of {run.plan.recipe.title}, which approximates nothing."
                )
            network = current.network if digest(current.network) == digest(run.network) else run.network
            query = replace(current, network=network, findings=tuple(run.plan.findings))
            return query, _finished(Result(run, LOADED), self._records.of(query))

        def adopt(opened: tuple[Query, View]) -> None:
            self._query, view = opened
            assert view.result is not None
            view.record.add(view.result)
            self._tell(f"Opened {name}.")
            self._session.edit(self._query)
            self._show_run(view)

        if not self.running:
            self.job.start(read, adopt)

    def _plan(self, setup: Setup, then: Callable[[], None] | None = None) -> None:
        query, self.setup = self._session.query, setup

        def show(planned: tuple[Setup, View]) -> None:
            self.setup, self.view = planned
            (then if then and self.view.plan else self._changed)()

        self.job.start(lambda progress: self._planned(setup, query, progress), show)
        self._changed()

    def _planned(self, setup: Setup, query: Query, progress: Progress) -> tuple[Setup, View]:
        try:
            setup, plan = when_slow(partial(setup.planned, query), progress)
        except ImpossibleEvidence as error:
            return setup, View(unplanned_story(f"{error} Change the findings in Explore."))
        progress.check()
        return setup, View(approximate_story(plan), self._records.of(query), plan)

    def _run(self, describe: Callable[[ApproximateRun], str] = lambda _: "") -> None:
        arguments, record = self.setup.arguments(self._session.query), self.view.record
        assert self.view.plan is not None
        is_long = isinstance(self.view.plan, LearningPlan) or self.view.plan.seconds > QUICK_SECONDS

        def work(progress: Progress) -> View:
            run = (in_worker if is_long else when_slow)(partial(_infer, arguments), progress)
            return _finished(Result(run, COMPUTED), record)

        def finish(view: View) -> None:
            assert view.result is not None
            record.add(view.result)
            self.running, self.view = None, view
            self._tell(describe(view.result.run))
            self._changed()

        self._tell("")
        self.running = self.job.start(work, finish)
        self.view = replace(self.view, reports=self.running.reports, estimates=self.running.estimates)
        self._changed()

    def _show_run(self, view: View) -> None:
        assert view.plan is not None
        if self.view.plan is None or self.view.plan.order != view.plan.order:
            self.selected = None
        self.setup, self.view = Setup.of(view.plan), view
        self._changed()

    def _hear_job(self, event: Any) -> None:
        if reason := event.new.get("stopped"):
            self.running = None
            self._tell(reason, "note" if reason == CANCELLED else "fault")
        self._changed()

    def _tell(self, text: str, kind: str = "note") -> None:
        self.notice = {"text": text, "kind": kind} if text else {}


def over_budget(plan: ApproximatePlan) -> str:
    """Why the plan cannot run, if so."""
    budget = memory_budget(None)
    if plan.bytes <= budget:
        return ""
    return f"The run would need {memory_size(plan.bytes)}, and the budget is {memory_size(budget)}."


def _infer(arguments: dict[str, Any], progress: Progress) -> ApproximateRun:
    return cast(ApproximateRun, infer(**arguments, progress=progress))


def _finished(result: Result, record: RunRecord) -> View:
    run = result.run
    return View(approximate_story(run), record, run.plan, list(run.reports.values()), result)


def _change(name: str, before: ApproximateRun, after: ApproximateRun, record: RunRecord) -> str:
    changes = [f"log10 {z_name(after.plan)} {before.log10_z:,.3f} → {after.log10_z:,.3f}"]
    if known := reference(record.results, record.instance):
        distances = (f"{abs(run.log10_z - known.log10_z):.3g}" for run in (before, after))
        changes.append(f"{known.word} {' → '.join(distances)}")
    return "\n".join([f"With {name} exact:", *changes])
