"""The choices of the Approximate screen, and the engine's arguments that they stand for."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, cast

from bucketscope.apps.query import Query
from bucketscope.engine.approximate.plan import DEFAULT_I_BOUND, ApproximatePlan
from bucketscope.engine.approximate.sampled.plan import SampledPlan
from bucketscope.engine.approximate.wmb_plan import DEFAULT_PASSES
from bucketscope.engine.exact.budget import memory_budget
from bucketscope.engine.infer import plan
from bucketscope.engine.planning.recipe import SWITCHES
from bucketscope.engine.progress import Progress

_SHARE_OF_WIDTH = 0.6
_CELL_BYTES = 8
_OWN_SETTINGS = {
    "wmb": ["passes"],
    "dbe": ["preset"],
    "neurobe": ["preset", "sized_network", "sized_samples", "weighted_loss"],
    "neurobe-guided": ["tuples"],
    "sampled": ["seconds", "tuples"],
}
_SERVERS_OWN = ("workers", "executor")  # not for a saved run to choose
_SIZING = ("i_bound", "auto_bound", "seconds", "tuples")


@dataclass(frozen=True)
class Setup:
    """An `i_bound` of None is chosen from the model. With `auto_bound`, `sampled` is left to find its own.

    With `bucket_errors` of None, errors are measured unless that would outlast the run many times.
    `tree` holds the arguments that fix the bucket tree, so that neither a seed nor an i-bound changes it.
    `tuning` holds the other learning settings of a saved run, until an algorithm or a preset is chosen.
    """

    algorithm: str = "neurobe"
    i_bound: int | None = None
    preset: str = "auto"
    sized_network: bool = True
    sized_samples: bool = True
    weighted_loss: bool = True
    passes: int = DEFAULT_PASSES
    auto_bound: bool = True
    seconds: float | None = None
    tuples: int | None = None
    seed: int = 0
    bucket_errors: bool | None = True
    exact_buckets: tuple[str, ...] = ()
    tree: Mapping[str, Any] = field(default_factory=dict)
    tuning: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, planned: ApproximatePlan) -> Setup:
        """The choices that make this plan again."""
        # A sampled plan's own settings are those of one round, not what was asked for.
        settings = planned.given if isinstance(planned, SampledPlan) else planned.settings
        given = {name: value for name, value in settings.items() if name not in (*SWITCHES, *_SERVERS_OWN)}
        chosen = {name: given.pop(name) for name in _names(planned.algorithm) if name in given}
        chosen["exact_buckets"] = tuple(planned.exact_buckets)
        chosen["auto_bound"] = chosen.get("i_bound") is None
        chosen["bucket_errors"] = planned.bucket_errors
        return cls(planned.algorithm, seed=planned.seed, tree=_tree_of(planned), tuning=given, **chosen)

    def choosing(self, name: str, value: Any) -> Setup:
        tuning = {} if name in ("algorithm", "preset") else self.tuning
        if name in _SIZING:  # a saved run's sizes would override the choice
            tuning = {kept: tuning[kept] for kept in tuning if kept not in ("part_cells", "repeats")}
        implied: dict[str, Any] = {"auto_bound": False} if name == "i_bound" else {}
        chosen = replace(self, tuning=tuning, **implied, **{name: value})
        if name in ("algorithm", "auto_bound") and chosen.finds_bound != self.finds_bound:
            return replace(chosen, bucket_errors=None)
        return chosen

    def arguments(self, query: Query) -> dict[str, Any]:
        """For `infer` and `plan`."""
        own = {"algorithm": self.algorithm, "order": "auto", "seed": self.seed}
        return query.arguments | own | {**self.tree, **self.tuning} | self._settings()

    def planned(self, query: Query, progress: Progress) -> tuple[Setup, ApproximatePlan]:
        """The plan, and this setup with its tree and i-bound settled."""
        if self.bucket_errors is None:
            settled, made = replace(self, bucket_errors=not self.finds_bound).planned(query, progress)
            if settled.bucket_errors and _CELL_BYTES * max(made.cells, default=0) > memory_budget(None):
                return replace(settled, bucket_errors=False).planned(query, progress)
            return settled, made
        asked = self if self.tree else replace(self, seed=0)  # a seed would also pick among orders
        made = cast(ApproximatePlan, plan(**asked.arguments(query), progress=progress))
        if isinstance(made, SampledPlan):  # its i-bound is a limit, which a budget may not reach
            settled = replace(self, tree=_tree_of(made))
            if self.i_bound is None and not self.auto_bound:
                settled = replace(settled, i_bound=made.i_bound)
            return (settled, made) if made.seed == self.seed else settled.planned(query, progress)
        i_bound = made.i_bound
        if self.i_bound is None and made.width < DEFAULT_I_BOUND:  # else there might be nothing to see
            i_bound = min(i_bound, max(2, round(_SHARE_OF_WIDTH * (made.width + 1))))
        settled = replace(self, tree=_tree_of(made), i_bound=i_bound)
        if (made.seed, made.i_bound) == (self.seed, i_bound):
            return settled, made
        return settled.planned(query, progress)

    def _settings(self) -> dict[str, Any]:
        chosen = {name: getattr(self, name) for name in _names(self.algorithm)}
        if self.finds_bound:
            del chosen["i_bound"]
        return {name: value for name, value in chosen.items() if value is not None}

    @property
    def finds_bound(self) -> bool:
        return self.algorithm == "sampled" and self.auto_bound


def _names(algorithm: str) -> list[str]:
    return ["i_bound", "bucket_errors", "exact_buckets", *_OWN_SETTINGS[algorithm]]


def _tree_of(planned: ApproximatePlan) -> dict[str, Any]:
    asked = [name for name, is_asked in zip(planned.network.names, planned.asked, strict=False) if is_asked]
    switches = {name: getattr(planned.recipe, name) for name in SWITCHES}
    return {"order": planned.order, "query": None if planned.asked.all() else asked, **switches}
