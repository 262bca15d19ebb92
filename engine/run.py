"""The result of inference."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from bucketscope.engine.arrays import Floats, Ints
from bucketscope.engine.displayed import Displayed
from bucketscope.engine.model.named import ByState, ByVariable
from bucketscope.engine.model.network import Network
from bucketscope.engine.planning.plan import Plan
from bucketscope.engine.progress import Progress
from bucketscope.engine.steps import Step, Steps

if TYPE_CHECKING:
    import pandas as pd

    from bucketscope.engine.inspection.bucket import BucketView
    from bucketscope.engine.inspection.questions import Explanation
    from bucketscope.engine.model.constraint import Constraint

# What `log10_z` can be, and the sign that goes with it.
KINDS = {"exact": "=", "upper bound": "≤", "estimate": "≈"}


@dataclass(frozen=True, eq=False, repr=False)
class Run(Displayed):
    """What `infer` found, and a record of how. Tables and sentences are made when first asked for.

    `log10_z` is log10 P(evidence and constraints), or log10 Z for a Markov network. `probabilities` has a
    number per state, at `network.state_start[variable] + state`. `timings` holds each stage's seconds.
    """

    plan: Plan
    log10_z: float
    probabilities: Floats
    records: NDArray[Any]
    timings: dict[str, float]
    peak_bytes: int
    kind: str = "exact"

    @property
    def network(self) -> Network:
        return self.plan.network

    @property
    def algorithm(self) -> str:
        return self.plan.algorithm

    @property
    def domains(self) -> dict[str, list[str]]:
        """Each variable's states that are left after the observations and propagation."""
        return self.plan.domains

    @property
    def stored(self) -> Ints:
        """Per bucket: how many entries of its product the algorithm worked through."""
        return self.records["stored"]

    @property
    def relation(self) -> str:
        """The sign between the true Z and this run's."""
        return KINDS[self.kind]

    @property
    def uncertainty(self) -> str:
        """What a sentence adds after Z."""
        return ""

    @property
    def seconds(self) -> float:
        """The algorithm's own time, without checking the input or measuring errors."""
        return sum(self.timings.values())

    @cached_property
    def marginals(self) -> dict[str, dict[str, float]]:
        """The posterior of each queried variable, by state."""
        network, posteriors = self.network, []
        names, states, starts = network.names, network.state_names, network.first_states
        queried = self.plan.queried[: len(names)].nonzero()[0].tolist()
        values = self.probabilities.data  # yields Python's floats
        for variable in queried:
            posterior = ByState(zip(states[variable], values[starts[variable] : starts[variable + 1]]))  # noqa: B905
            posterior.variable = names[variable]
            posteriors.append((names[variable], posterior))
        return ByVariable(posteriors, self.plan.check_marginal)

    def marginals_frame(self) -> pd.DataFrame:
        """`marginals` with a row per state, in the columns variable, state and probability."""
        import pandas as pd

        rows = [(name, *pair) for name, posterior in self.marginals.items() for pair in posterior.items()]
        return pd.DataFrame(rows, columns=["variable", "state", "probability"])

    @cached_property
    def buckets(self) -> pd.DataFrame:
        """A row per bucket, in elimination order."""
        return self.plan.buckets.assign(
            **{name: self.records[name] for name in ("stored", "seconds", "sparse")}
        )

    @cached_property
    def steps(self) -> Steps:
        return Steps(self.plan, self)

    def why(self, variable: str, state: str) -> list[Step]:
        """The steps that removed a state, or left it the only one. The list is empty for any other state."""
        return self.steps.why(variable, state)

    def inspect(self, bucket: str | int, progress: Progress | None = None) -> BucketView:
        """Recompute a bucket, given by its variable's name or its number, and open its tables."""
        return self.plan.inspect(bucket, progress)

    def most_probable(self, progress: Progress | None = None) -> Explanation:
        """The most probable explanation: a state for every variable, under the findings."""
        from bucketscope.engine.inspection.questions import most_probable

        return most_probable(self, progress or Progress())

    def joint(self, variables: str | Iterable[str], progress: Progress | None = None) -> pd.Series:
        """The joint posterior of a few variables, indexed by their states."""
        from bucketscope.engine.inspection.questions import joint

        return joint(self, variables, progress or Progress())

    def probability(self, rule: str | Constraint, progress: Progress | None = None) -> float:
        """The posterior probability that a rule holds."""
        from bucketscope.engine.inspection.questions import log10_probability

        return 10 ** log10_probability(self, rule, progress or Progress())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the run, with its network and findings, to a file that `load_run` opens."""
        from bucketscope.engine.saved_run import save_run

        save_run(self, path)

    def __repr__(self) -> str:
        return f"<Run of {self.plan.recipe.title}: log10_z = {self.log10_z:.6g} ({self.kind})>"
