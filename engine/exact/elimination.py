"""Driving the compiled sweep: all at once for an answer, or a few buckets at a time for their tables."""

from time import perf_counter
from typing import Any

import numpy as np

from bucketscope.engine.arrays import Bools, Floats, Ints
from bucketscope.engine.errors import ImpossibleEvidence
from bucketscope.engine.exact.budget import refuse_if_certain, too_large
from bucketscope.engine.exact.load import Left, load_tables
from bucketscope.engine.exact.solve import by_state, solve, total_scale
from bucketscope.engine.exact.store import Store
from bucketscope.engine.exact.sweep import ALL_ZERO, OVER_BUDGET, PAUSED, RECORD, Task, sweep
from bucketscope.engine.exact.team import Team, most_cells_alone
from bucketscope.engine.planning.plan import Plan
from bucketscope.engine.planning.tree import NOWHERE
from bucketscope.engine.progress import Progress
from bucketscope.engine.run import Run


def eliminate(plan: Plan, progress: Progress) -> Run:
    """Exact inference, by whichever recipe the plan was made with."""
    began = perf_counter()
    refuse_if_certain(plan)
    progress.start(0)  # `solve` counts the work
    progress.enter("eliminating")
    how = (
        plan.recipe.maximise,
        most_cells_alone(plan.recipe),
        plan.revisited,
        plan.queried,
        progress.counters,
    )
    ending, bucket, log10_z, posteriors, records, peak, wanted, loading = solve(*_to_load(plan) + how)
    if ending == PAUSED:
        elimination = Elimination(plan, progress)
        loading, records = perf_counter() - began, elimination.records
        elimination.process(np.arange(len(records)))
        log10_z, posteriors = elimination.log10_z, elimination.probabilities()
        peak = elimination.store.ledger["peak"][0]
    _check_ending(plan, progress, ending, bucket, wanted)
    timings = {**plan.timings, "conversion": loading, "elimination": perf_counter() - began - loading}
    return Run(plan, log10_z, posteriors[: plan.network.first_states[-1]], records, timings, int(peak))


class Elimination:
    """The tables of one run, while its buckets are processed."""

    def __init__(self, plan: Plan, progress: Progress) -> None:
        self.plan = plan
        self.progress = progress
        self.records = np.zeros(len(plan.parents), RECORD)
        self.wanted = np.concatenate([np.zeros(plan.tree.first_message, np.bool_), plan.revisited])
        self.along_axes = np.zeros(len(plan.propagation.alive))
        values, keys, facts, ledger, self._slots, possible = load_tables(*_to_load(plan))
        self.store = Store(values, keys, facts, ledger)
        if not possible:
            raise impossible_at(self.plan, NOWHERE)

    @property
    def log10_z(self) -> float:
        """After the way up, and before the way down."""
        return total_scale(self.store.facts, self.plan.tree.home)

    def process(self, buckets: Ints, down: bool = False) -> None:
        plan, store, recipe = self.plan, self.store, self.plan.recipe
        arrays = (
            self.wanted,
            plan.problem.state_start,
            self.along_axes,
            self.records,
            self.progress.counters,
        )
        task = Task(recipe.form, recipe.maximise, most_cells_alone(recipe), *arrays)
        ending, place = sweep(store, plan.tree, task, buckets, down, False)
        if ending == PAUSED:
            with Team(store, plan.tree, task) as team:
                while ending == PAUSED:
                    began, buckets = perf_counter(), buckets[place:]
                    team.run(int(buckets[0]), down)
                    self.records["seconds"][buckets[0]] += perf_counter() - began
                    ending, place = sweep(store, plan.tree, task, buckets, down, True)
        bucket = int(buckets[place]) if place < len(buckets) else NOWHERE
        _check_ending(plan, self.progress, ending, bucket, store.ledger["wanted"][0])

    def probabilities(self, through: Bools | None = None) -> Floats:
        """Go down the tree, for the posterior of each state of the network. It is NaN if not queried."""
        plan = self.plan
        self.progress.enter("finding marginals")
        self.process((plan.revisited if through is None else through).nonzero()[0][::-1].copy(), down=True)
        axes = (self.along_axes, self._slots, plan.tree.sizes)
        return by_state(*axes, plan.propagation.alive, plan.problem.state_start, plan.queried)[
            : len(plan.alive)
        ]


def impossible_at(plan: Plan, bucket: int) -> ImpossibleEvidence:
    plan.stopped_at = bucket
    return ImpossibleEvidence("The findings have probability zero.", plan=plan)


def _to_load(plan: Plan) -> tuple[Any, ...]:
    problem, propagation = plan.problem, plan.propagation
    left = Left(plan.active, propagation.alive, *propagation[-2:], problem.state_start)
    return problem.tables, plan.tree, left, plan.recipe.form, float(plan.memory)


def _check_ending(plan: Plan, progress: Progress, ending: int, bucket: int, wanted: float) -> None:
    progress.check()
    if ending == ALL_ZERO:
        raise impossible_at(plan, bucket)
    if ending == OVER_BUDGET:
        raise too_large(plan, int(max(wanted, plan.memory)), at_least=True)
