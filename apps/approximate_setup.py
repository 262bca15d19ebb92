"""The choices of the Approximate screen, and the engine's arguments that they stand for."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, cast

from bucketscope.apps.query import Query
from bucketscope.engine.approximate.plan import DEFAULT_I_BOUND, ApproximatePlan
from bucketscope.engine.approximate.wmb_plan import DEFAULT_PASSES
from bucketscope.engine.infer import plan
from bucketscope.engine.planning.recipe import SWITCHES
from bucketscope.engine.progress import Progress

_SHARE_OF_WIDTH = 0.6


@dataclass(frozen=True)
class Setup:
    """An `i_bound` of None is chosen from the model.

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
    seed: int = 0
    bucket_errors: bool = True
    exact_buckets: tuple[str, ...] = ()
    tree: Mapping[str, Any] = field(default_factory=dict)
    tuning: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, planned: ApproximatePlan) -> Setup:
        """The choices that make this plan again."""
        given = {name: value for name, value in planned.settings.items() if name not in SWITCHES}
        own = [name for name in cls(planned.algorithm)._settings() if name in given]
        chosen = {name: given.pop(name) for name in own}
        chosen["exact_buckets"] = tuple(planned.exact_buckets)
        return cls(planned.algorithm, seed=planned.seed, tree=_tree_of(planned), tuning=given, **chosen)

    def choosing(self, name: str, value: Any) -> Setup:
        tuning = {} if name in ("algorithm", "preset") else self.tuning
        return replace(self, tuning=tuning, **{name: value})

    def arguments(self, query: Query) -> dict[str, Any]:
        """For `infer` and `plan`."""
        own = {"algorithm": self.algorithm, "order": "auto", "seed": self.seed}
        return query.arguments | own | {**self.tree, **self.tuning} | self._settings()

    def planned(self, query: Query, progress: Progress) -> tuple[Setup, ApproximatePlan]:
        """The plan, and this setup with its tree and i-bound settled."""
        asked = self if self.tree else replace(self, seed=0)  # a seed would also pick among orders
        made = cast(ApproximatePlan, plan(**asked.arguments(query), progress=progress))
        i_bound = made.i_bound
        if self.i_bound is None and made.width < DEFAULT_I_BOUND:  # else there might be nothing to see
            i_bound = min(i_bound, max(2, round(_SHARE_OF_WIDTH * (made.width + 1))))
        settled = replace(self, tree=_tree_of(made), i_bound=i_bound)
        if (made.seed, made.i_bound) == (self.seed, i_bound):
            return settled, made
        return settled.planned(query, progress)

    def _settings(self) -> dict[str, Any]:
        own = {
            "wmb": ["passes"],
            "dbe": ["preset"],
            "neurobe": ["preset", "sized_network", "sized_samples", "weighted_loss"],
        }[self.algorithm]
        return {name: getattr(self, name) for name in ("i_bound", "bucket_errors", "exact_buckets", *own)}


def _tree_of(planned: ApproximatePlan) -> dict[str, Any]:
    asked = [name for name, is_asked in zip(planned.network.names, planned.asked, strict=False) if is_asked]
    switches = {name: getattr(planned.recipe, name) for name in SWITCHES}
    return {"order": planned.order, "query": None if planned.asked.all() else asked, **switches}
