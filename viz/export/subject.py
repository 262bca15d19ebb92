"""What an export is of: a network, a plan or a run, with the words and data that every format shares."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from bucketscope.engine import checks
from bucketscope.engine.approximate.plan import ApproximatePlan
from bucketscope.engine.approximate.run import ApproximateRun
from bucketscope.engine.approximate.sampled.run import SampledRun
from bucketscope.engine.arrays import Floats
from bucketscope.engine.errors import InputError
from bucketscope.engine.infer import plan
from bucketscope.engine.model.findings import Finding, as_arguments
from bucketscope.engine.planning.order import Order
from bucketscope.engine.planning.plan import Plan
from bucketscope.engine.run import Run
from bucketscope.engine.sentences import z_name
from bucketscope.engine.steps import Step
from bucketscope.viz.approximate_story import approximate_story, detail, measured
from bucketscope.viz.estimates import interval_text, is_sampled, log10_text, marginal_rows
from bucketscope.viz.overall import COMPUTED, Result, overall
from bucketscope.viz.picture import picture
from bucketscope.viz.story import NONE, story

EXPLORE, APPROXIMATE, COMPARE = "explore", "approximate", "compare"

_GHOST = "elim-bel"
_APPROXIMATE_ANSWERS = {"estimate": "is an estimate", "upper bound": "is an upper bound"}


@dataclass(frozen=True, eq=False)
class Subject:
    """`told` is Explore's story, if it has been made already. Otherwise `prior` gives the bars their ticks.

    `conflict` is as in `ImpossibleEvidence`, and `layout` as in a scenario.
    """

    result: Run | Plan
    told: str | None = None
    conflict: Sequence[Any] = ()
    layout: Mapping[str, Any] = field(default_factory=dict)
    origin: str = COMPUTED
    prior: Floats | None = None

    @cached_property
    def story(self) -> str:
        """It needs the network laid out, which can take seconds, so only pictures ask for it."""
        if self.told is not None:
            return self.told
        own = self.plan
        has_ghost = own.algorithm != _GHOST and not is_sampled(self.result) and own.propagation.emptied < 0
        return story(self.result, ghost=elim_bel_beside(own)[1] if has_ghost else None, prior=self.prior)

    @property
    def plan(self) -> Plan:
        return self.result.plan if isinstance(self.result, Run) else self.result

    @property
    def screen(self) -> str:
        """Whose panes tell it best. A run that has no marginals to show has errors instead."""
        is_approximate = isinstance(self.result, ApproximateRun) and self.result.kind != "exact"
        return APPROXIMATE if is_approximate and not isinstance(self.result, SampledRun) else EXPLORE

    @cached_property
    def ending(self) -> list[Step]:
        """What the story adds to the result's own steps, as when a plan is too large to run."""
        added = json.loads(self.told)["steps"][len(self.result.steps) :] if self.told else []
        return [Step(step["phase"], step["sentence"]) for step in added]

    @property
    def last_sentence(self) -> str:
        return (self.ending or self.result.steps)[-1].sentence

    def step(self, wanted: int | None) -> int:
        """None is the last."""
        last = len(self.result.steps) + len(self.ending) - 1
        if wanted is not None and checks.whole("step", wanted) > last:
            raise InputError(f"There is no step {wanted}: the steps are numbered 0 to {last}.")
        return last if wanted is None else int(wanted)

    def shown(self, screen: str, step: int | None = None) -> dict[str, str]:
        """The `show` message of a screen's stage. Approximate inspects the step's bucket, or the worst."""
        run = self.result
        if screen == EXPLORE:
            return {"picture": picture(self.plan.network), "story": self.story}
        if not isinstance(run, ApproximateRun):
            raise InputError("That pane shows an approximate run, such as one of wmb, neurobe or sampled.")
        bucket = NONE if step is None else run.steps[step].bucket
        if bucket is None:
            errors = run.buckets["local_error"][run.plan.approximated].fillna(0)
            bucket = int(errors.index[int(errors.argmax())]) if len(errors) else NONE
        inspected = {"isFinished": True, "origin": self.origin, "byMass": None}
        result = Result(run, self.origin)
        return {
            "story": approximate_story(run),
            "measured": measured(run.reports.values()),
            "detail": json.dumps(detail(bucket, run.reports.get(bucket)) | inspected),
            "overall": overall([result], None, result),
        }

    @property
    def caption(self) -> dict[str, Any]:
        """A `title`, the `method`, the `findings` with their signs, and `notes` on how to read the answer."""
        planned = self.plan
        width = f", induced width {planned.width}" if planned.propagation.emptied < 0 else ""
        bound = f", i-bound {planned.i_bound}" if isinstance(planned, ApproximatePlan) else ""
        return {
            "title": planned.network.name or "Network",
            "method": planned.recipe.title + bound + width,
            "findings": [
                {"text": finding.text, "sign": _sign(finding), "isAtFault": finding.given in self.conflict}
                for finding in planned.findings
            ],
            "notes": self._notes(),
        }

    def _notes(self) -> list[str]:
        run, name = self.result, z_name(self.plan)
        if self.conflict:
            conflict = [finding.text for finding in self.plan.findings if finding.given in self.conflict]
            return [f"Impossible: {' together with '.join(conflict)} has probability zero."]
        if is_sampled(run):
            interval = f"95% interval {interval_text(*run.interval)}"
            return [
                "The marginals marked ≈ are estimates, from sampling.",
                f"log10 {name} ≈ {log10_text(run.log10_z)}, {interval}.",
            ]
        if isinstance(run, Run) and run.kind != "exact":
            return [f"This run's {name} {_APPROXIMATE_ANSWERS[run.kind]}, not the exact value."]
        return []

    @cached_property
    def marginals(self) -> list[tuple[str, str, float, bool]]:
        return marginal_rows(self.result) if isinstance(self.result, Run) else []


def _sign(finding: Finding) -> str:
    return "rule" if finding.weights is None else "observed" if len(finding.weights) == 1 else "limited"


def elim_bel_beside(own: Plan) -> tuple[Order, Plan]:
    """Elim-Bel on the same findings: in the usual order if the plan kept to that, else in the plan's own."""
    planned = partial(
        plan, own.network, *as_arguments(own.network, own.findings), algorithm=_GHOST, seed=own.seed
    )
    usual, kept = planned(), set(own.order)
    if own.recipe.reorder or [name for name in usual.order if name in kept] == own.order:
        return "auto", usual
    order: Order = [*(name for name in own.order if name in own.network), ...]
    return order, planned(order=order)
