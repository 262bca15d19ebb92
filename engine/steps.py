"""The timeline of a plan or a run: a lazy view of what the kernels recorded."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple, overload

import numpy as np

from bucketscope.engine import sentences
from bucketscope.engine.arrays import Ints
from bucketscope.engine.planning.plan import Plan
from bucketscope.engine.propagation.reasons import OBSERVED_AWAY, causes, removal_times

if TYPE_CHECKING:
    from bucketscope.engine.run import Run

PHASES = ("Observe", "Propagate", "Partition", "Eliminate", "Answer")
OBSERVE, PROPAGATE, PARTITION, ELIMINATE, ANSWER = PHASES


class Step(NamedTuple):
    """One moment of the timeline. `scope`, `variable` and `state` hold only names that the network has.

    `finding` counts in `plan.findings`, `bucket` in `plan.order`, and `table` in `network.factors`, past
    whose end come the findings' tables. Removals that one look at a table made share a `check`.
    """

    phase: str
    sentence: str
    scope: tuple[str, ...] = ()
    variable: str | None = None
    state: str | None = None
    finding: int | None = None
    bucket: int | None = None
    table: int | None = None
    check: int | None = None

    def __str__(self) -> str:
        return self.sentence


class Steps(Sequence[Step]):
    """Step 0 is the start. The last step of a run is its answer, and that of impossible findings says so."""

    def __init__(self, plan: Plan, run: Run | None = None) -> None:
        self._plan, self._run = plan, run
        self._times = removal_times(plan.problem, plan.propagation)
        homes = plan.tree.home[: plan.tree.first_message]
        self._filled = np.unique(homes[homes >= 0]).tolist()
        consistent = plan.propagation.emptied < 0
        self._eliminated = len(plan.parents) if plan.stopped_at is None else plan.stopped_at + 1
        self._returning = plan.revisited.nonzero()[0][::-1] if run else np.zeros(0, np.int64)
        self._parts: dict[Callable[[int], Step], int] = {
            self._start: 1,
            self._finding: len(plan.findings),
            self._removal: len(plan.propagation.removals),
            self._propagated: 1,
            self._ordered: consistent,
            self._partition: len(self._filled),
            self._elimination: self._eliminated,
            self._return: len(self._returning),
            self._answer: run is not None or not consistent or plan.stopped_at is not None,
        }
        self._starts = [0, *accumulate(self._parts.values())]
        self._first = dict(zip(self._parts, self._starts, strict=False))

    def __len__(self) -> int:
        return self._starts[-1]

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> list[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | list[Step]:
        chosen = range(len(self))[index]
        if isinstance(chosen, range):
            return [self[place] for place in chosen]
        part = bisect_right(self._starts, chosen) - 1
        return list(self._parts)[part](chosen - self._starts[part])

    def __repr__(self) -> str:
        return f"<{len(self)} steps, ending: {self[-1]}>"

    def numbers(self, phase: str) -> range:
        """The numbers of a phase's steps."""
        openings = (self._start, self._removal, self._ordered, self._elimination, self._return)
        bounds, place = [*(self._first[part] for part in openings), len(self)], PHASES.index(phase)
        return range(bounds[place], bounds[place + 1])

    @cached_property
    def removed_at(self) -> Ints:
        """Per state of the network: the step that removes it, or the number of steps if none does."""
        plan = self._plan
        steps = np.where(plan.propagation.alive, len(self), self._times + self._first[self._removal])
        for index, finding in enumerate(plan.findings):
            if finding.is_observation:
                own = slice(*plan.problem.state_start[finding.scope[0] : finding.scope[0] + 2])
                steps[own][self._times[own] == OBSERVED_AWAY] = self._first[self._finding] + index
        return steps[: len(plan.alive)]

    @cached_property
    def eliminated_at(self) -> Ints:
        """Per bucket: the step that eliminates it, or the number of steps if none does."""
        buckets = np.arange(len(self._plan.parents))
        return np.where(buckets < self._eliminated, buckets + self._first[self._elimination], len(self))

    @cached_property
    def answered_at(self) -> Ints:
        """Per bucket: the step down the tree that gives its marginal, or the number of steps if none does."""
        steps = np.full(len(self._plan.parents), len(self))
        steps[self._returning] = self._first[self._return] + np.arange(len(self._returning))
        return steps

    def why(self, variable: str, state: str) -> list[Step]:
        return [self[at] for at in self.why_at(variable, state)]

    def why_at(self, variable: str, state: str | None = None) -> list[int]:
        """The numbers of those steps. Without a state, they explain all that the variable has lost."""
        plan = self._plan
        index = plan.network.index(variable)
        alive = plan.alive[plan.network.state_start[index] : plan.network.state_start[index + 1]]
        gone = np.flatnonzero(~alive).tolist()
        if state is not None:
            chosen = plan.network.state_index(index, state)
            if not alive[chosen]:
                gone = [chosen]
            elif alive.sum() > 1:
                return []
        observations, removals = causes(plan.problem, plan.propagation, index, gone)
        found, removed = self._first[self._finding], self._first[self._removal]
        return [found + place for place in observations] + [removed + place for place in removals]

    def _visible(self, variables: Sequence[int]) -> tuple[str, ...]:
        names = self._plan.network.names
        return tuple([names[v] for v in variables if v < len(names)])

    def _start(self, _: int) -> Step:
        return Step(OBSERVE, sentences.start(self._plan))

    def _finding(self, index: int) -> Step:
        finding = self._plan.findings[index]
        return Step(
            OBSERVE,
            sentences.finding(self._plan, finding),
            self._visible(finding.scope),
            finding.given if finding.is_observation else None,
            finding=index,
        )

    def _removal(self, index: int) -> Step:
        problem = self._plan.problem
        variable, state, table, check = self._plan.propagation.removals[index].tolist()
        visible = variable < len(problem.network.names)
        return Step(
            PROPAGATE,
            sentences.removal(self._plan, self._times, index),
            self._visible(problem.tables.scope(table)),
            problem.names[variable] if visible else None,
            problem.state_names[variable][state] if visible else None,
            finding=problem.finding_of(table),
            table=table,
            check=check,
        )

    def _propagated(self, _: int) -> Step:
        emptied = self._plan.propagation.emptied
        return Step(
            PROPAGATE, sentences.propagated(self._plan), self._visible([emptied] if emptied >= 0 else [])
        )

    def _ordered(self, _: int) -> Step:
        return Step(PARTITION, sentences.ordered(self._plan))

    def _partition(self, index: int) -> Step:
        plan, bucket = self._plan, self._filled[index]
        tables = [table for table in plan.tree.inputs_of(bucket) if table < plan.tree.first_message]
        scope = dict.fromkeys(v for table in tables for v in plan.problem.tables.scope(table))
        return self._at_bucket(
            PARTITION, sentences.partition(plan, bucket, tables), self._visible([*scope]), bucket
        )

    def _elimination(self, bucket: int) -> Step:
        scope = self._visible(self._plan.index_scopes[bucket])
        return self._at_bucket(ELIMINATE, sentences.elimination(self._plan, self._run, bucket), scope, bucket)

    def _return(self, index: int) -> Step:
        bucket = int(self._returning[index])
        scope = self._visible(self._plan.index_scopes[bucket])
        return self._at_bucket(ANSWER, sentences.returning(self._plan, bucket), scope, bucket)

    def _at_bucket(self, phase: str, sentence: str, scope: tuple[str, ...], bucket: int) -> Step:
        own = self._plan.scopes[bucket][0]
        return Step(phase, sentence, scope, own if own in self._plan.network else None, bucket=bucket)

    def _answer(self, _: int) -> Step:
        return Step(ANSWER, sentences.answer(self._plan, self._run))
