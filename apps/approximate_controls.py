"""The Approximate screen's own parts: the settings beside the stage, and the toolbar above it."""

import base64
import re
from typing import Any

import param

from bucketscope.apps.asking import Reply
from bucketscope.apps.messages import Count
from bucketscope.apps.part import Part, part_script, part_styles
from bucketscope.apps.session import Session
from bucketscope.apps.upload import Receiver
from bucketscope.apps.workbench import Workbench, over_budget
from bucketscope.engine.approximate.neurobe_plan import LearningPlan
from bucketscope.engine.approximate.plan import ApproximatePlan
from bucketscope.engine.approximate.sampled.plan import SampledPlan
from bucketscope.engine.approximate.settings import LAYERS, PRESETS
from bucketscope.engine.approximate.wmb_plan import MiniBucketPlan
from bucketscope.engine.planning.recipe import ALGORITHMS
from bucketscope.engine.saved_run import run_bytes
from bucketscope.engine.sentences import z_name
from bucketscope.engine.wording import count, duration, listing, memory_size
from bucketscope.viz.estimates import estimate_figure, is_sampled
from bucketscope.viz.overall import SWITCH_LABELS, reference

_HINTS = {
    "wmb": "Splits a wide bucket into mini-buckets, for an upper bound",
    "dbe": "Learns each wide message with a network and a sample of fixed size",
    "neurobe": "Learns each wide message with a network and a sample sized from its width",
    "neurobe-guided": "Guided NeuroBE learns each wide message where the probability mass is",
    "sampled": "Holds a list of tuples to a fixed length, guided by WMB, for an estimate with an interval",
}
_SHORT_TITLES = {"neurobe-guided": "Guided"}
_CHOICES = (
    "i_bound",
    "preset",
    *SWITCH_LABELS,
    "passes",
    "auto_bound",
    "seconds",
    "tuples",
    "seed",
    "bucket_errors",
)


class Controls(Part):
    """The settings, the plan's cost and the Run button. It also carries the JSON texts to the stage."""

    presets = param.List()
    switches = param.Dict(default={})
    form = param.Dict(default={})
    status = param.Dict(default={})
    story = param.String()
    measured = param.String()
    detail = param.String()
    overall = param.String()

    _esm = part_script("approximate_controls")

    def __init__(self, bench: Workbench, session: Session, channel: str) -> None:
        super().__init__(
            channel=channel,
            presets=list(PRESETS),
            switches=SWITCH_LABELS,
            stylesheets=part_styles("approximate_controls"),
            width=232,
            sizing_mode="stretch_height",
            margin=0,
        )
        self._bench, self._session = bench, session

    def present(self, **texts: str) -> None:
        bench = self._bench
        setup, plan, running = bench.setup, bench.view.plan, bench.running
        form = {name: getattr(setup, name) for name in (*_CHOICES, "algorithm")} | {
            "findings": [finding.text for finding in self._session.query.findings],
            "madeExact": listing(setup.exact_buckets, 3),
        }
        if plan is not None:
            form |= {
                "i_bound": plan.i_bound if setup.finds_bound else setup.i_bound,
                "most": max(plan.width + 1, plan.i_bound, setup.i_bound or 0),
                "cost": _cost(plan),
                "excess": over_budget(plan),
            }
            form["fitting"] = plan.settings.get("preset", "") if setup.preset == "auto" else ""
        status: dict[str, Any] = {"notice": bench.notice, "stage": bench.job.report.get("stage", "")}
        if running and plan:
            fraction, left = running.fraction, running.seconds_left
            done = f"{len(running.reports):,} of {count(int(plan.affected.sum()), 'bucket')}"
            status |= {
                "isRunning": True,
                "stage": running.stage,
                "fraction": fraction,
                "done": "" if isinstance(plan, SampledPlan) else done,
                "left": "" if left is None else f"{duration(max(left, 1))} left",
            }
        self.param.update(form=form, status=status, **texts)

    def on_refresh(self) -> None:
        self._bench.refresh()

    def on_choose(self, name: str, value: bool | int | float | str | None) -> None:
        if name in _CHOICES and isinstance(value, str) == (name == "preset"):  # the engine checks the rest
            self._bench.choose(name, value)

    def on_approximate_all(self) -> None:
        self._bench.choose("exact_buckets", ())

    def on_run(self) -> None:
        self._bench.run()

    def on_cancel(self) -> None:
        self._bench.job.cancel()

    def on_select(self, bucket: int) -> None:
        self._bench.select(bucket)

    def on_weigh(self, by_mass: bool) -> None:
        self._bench.weigh(by_mass)

    def on_make_exact(self, bucket: Count) -> None:
        self._bench.make_exact(bucket)

    def on_recall(self, key: str) -> None:
        self._bench.recall(key)


class RunToolbar(Part):
    """The choice of algorithm, and the run's answer."""

    algorithms = param.List()
    state = param.Dict(default={})

    _esm = part_script("approximate_toolbar")

    def __init__(self, bench: Workbench, channel: str) -> None:
        super().__init__(
            channel=channel,
            algorithms=[
                {"name": name, "label": _SHORT_TITLES.get(name, ALGORITHMS[name].title), "hint": hint}
                for name, hint in _HINTS.items()
            ],
            stylesheets=part_styles("header"),
            sizing_mode="stretch_width",
            margin=0,
        )
        self._bench = bench

    def present(self) -> None:
        bench, view, readout = self._bench, self._bench.view, []
        if view.result is not None:
            run = view.result.run
            plain = [f"log10 {z_name(run.plan)} {run.relation}", f"{run.log10_z:,.2f}"]
            readout.append(estimate_figure(run) if is_sampled(run) else plain)
            if known := reference(view.record.results, view.record.instance):
                readout.append([known.word, f"{round(abs(run.log10_z - known.log10_z), 6):.3g}"])
        self.state = {
            "algorithm": bench.setup.algorithm,
            "readout": readout,
            "isRunning": bench.running is not None,
        }

    def on_algorithm(self, name: str) -> None:
        if name in _HINTS:
            self._bench.choose("algorithm", name)


class RunFiles(Receiver):
    """Saving and opening runs."""

    state = param.Dict(default={})

    _esm = part_script("approximate_files")

    def __init__(self, bench: Workbench, channel: str) -> None:
        super().__init__(
            channel=channel,
            stylesheets=part_styles("approximate_controls"),
            sizing_mode="stretch_width",
            margin=(8, 0, 0, 0),
        )
        self._bench = bench

    def present(self) -> None:
        self.state = {"canSave": self._bench.view.result is not None, "canOpen": not self._bench.running}

    async def on_open(self, names: list[str], sizes: list[Count]) -> Reply:
        self._bench.open(*self._take_files(names, sizes)[0])
        return {}

    async def on_refuse(self, reason: str) -> Reply:
        self._bench.refuse(reason)
        return {}

    async def on_save(self) -> Reply:
        if (result := self._bench.view.result) is None:
            return {}
        plan = result.run.plan
        model = re.sub(r"[^\w.-]+", "_", plan.network.name) or "network"
        name = f"{model}-{plan.algorithm}-i{plan.i_bound}-seed{plan.seed}.json.gz"
        data = await self._work("writing the file", lambda: run_bytes(result.run))
        return {"name": name, "data": base64.b64encode(data).decode()}


def _cost(plan: ApproximatePlan) -> list[list[str]]:
    wide = plan.approximated.nonzero()[0].tolist()
    rows = [["Induced width", str(plan.width)], ["Wide buckets", f"{len(wide):,} of {len(plan.parents):,}"]]
    if wide and isinstance(plan, LearningPlan):
        units = " to ".join(map(str, sorted({pick(plan.units[b] for b in wide) for pick in (min, max)})))
        rows += [["Samples", count(sum(plan.samples))], ["Networks", f"{LAYERS} × {units} units"]]
    if wide and isinstance(plan, SampledPlan):
        rows += [["Guide's i-bound", str(plan.i_bound)]] * (
            plan.given.get("i_bound") not in (None, plan.i_bound)
        )
        rows.append(["Tuples", f"up to {count(plan.tuples)}"])
    elif wide and isinstance(plan, MiniBucketPlan):
        rows.append(["Mini-buckets", count(sum(plan.parts[b] for b in wide))])
    time = "too long" if plan.seconds > 1e8 else f"about {duration(max(plan.seconds, 0.001))}"
    rows += [["Memory", memory_size(plan.bytes)], ["Time", time]]
    return rows + [["", "plus measuring errors"]] * bool(wide and plan.bucket_errors)
