"""Everything about a query that is known before a table is allocated."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from time import perf_counter
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from bucketscope.engine.arrays import Bools, Ints
from bucketscope.engine.displayed import Displayed
from bucketscope.engine.model.findings import Finding
from bucketscope.engine.model.named import ByVariable
from bucketscope.engine.model.problem import Problem
from bucketscope.engine.planning.order import Order, elimination_order
from bucketscope.engine.planning.recipe import SWITCHES, Recipe
from bucketscope.engine.planning.relevance import remaining
from bucketscope.engine.planning.tree import NOWHERE, bucket_tree, with_ancestors
from bucketscope.engine.progress import Progress
from bucketscope.engine.propagation.gac import propagate
from bucketscope.engine.wording import count, memory_size

if TYPE_CHECKING:
    import pandas as pd

    from bucketscope.engine.inspection.bucket import BucketView
    from bucketscope.engine.steps import Step, Steps


class Plan(Displayed):
    """The states that propagation leaves, the elimination order and the bucket tree.

    Buckets are numbered in elimination order. A variable left with one state has none, nor has a dropped
    barren one. `stopped_at` is set when elimination finds the findings impossible: to the bucket whose
    product is all zero, or to `NOWHERE` if one table is.
    """

    SETTINGS: ClassVar[tuple[str, ...]] = ()  # besides the switches that every algorithm has

    def __init__(
        self,
        problem: Problem,
        recipe: Recipe,
        queried: Bools,
        order: Order,
        seed: int,
        restarts: int | None,
        memory: float,
    ) -> None:
        self.problem = problem
        self.network = problem.network
        self.recipe = recipe
        self.algorithm = recipe.name
        self.asked = self.queried = queried  # an approximate plan takes from `queried` what it cannot give
        self.seed = seed
        self.memory = memory
        self.stopped_at: int | None = None
        began = perf_counter()
        self.propagation = propagate(problem, recipe.propagate)
        propagated = perf_counter()

        self.kept, self.active, sizes, ordered_on = remaining(problem, self.propagation, recipe, queried)
        chosen = elimination_order(problem, self.active, ordered_on, order, seed, restarts, needed=sizes)
        tables = problem.tables
        self.tree, self.bucket_variables = bucket_tree(
            tables.column_start, tables.variables, self.active, sizes, chosen
        )
        self.parents: Ints = self.tree.home[self.tree.first_message :]
        self.timings = {"propagation": propagated - began, "ordering": perf_counter() - propagated}

    @property
    def findings(self) -> list[Finding]:
        return self.problem.findings

    @property
    def order(self) -> list[str]:
        """The buckets' variables, eliminated first to last."""
        return [self.problem.names[v] for v in self.bucket_variables.tolist()]

    @cached_property
    def scopes(self) -> list[tuple[str, ...]]:
        """Each bucket's variables, its own first."""
        names = self.problem.names
        return [tuple([names[v] for v in scope]) for scope in self.index_scopes]

    @cached_property
    def cells(self) -> list[int]:
        """The size of each bucket's product as a full table."""
        sizes = self.tree.sizes.tolist()
        return [math.prod([sizes[v] for v in scope]) for scope in self.index_scopes]

    @cached_property
    def index_scopes(self) -> list[list[int]]:
        tree, variables = self.tree, self.tree.variables.tolist()
        starts, ends = tree.scope_start[tree.first_message :], tree.scope_end[tree.first_message :]
        return [variables[start - 1 : end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]

    @property
    def width(self) -> int:
        """The induced width: the most arguments that a message has."""
        tree = self.tree
        return int((tree.scope_end - tree.scope_start)[tree.first_message :].max(initial=0))

    @cached_property
    def revisited(self) -> Bools:
        """Per bucket: does the pass back down the tree come through it, on its way to a queried variable?"""
        return self.with_ancestors(self.queried[self.bucket_variables])

    def with_ancestors(self, buckets: Bools) -> Bools:
        return with_ancestors(self.parents, buckets)

    def with_descendants(self, buckets: Bools) -> Bools:
        flags = buckets.copy()
        for bucket, parent in reversed(list(enumerate(self.parents.tolist()))):
            flags[bucket] |= parent != NOWHERE and flags[parent]
        return flags

    def axis(self, variable: int) -> Ints:
        """The states along a variable's axis in the tables."""
        alive = self.propagation.alive[slice(*self.problem.state_start[variable : variable + 2])]
        return np.arange(len(alive)) if self.tree.sizes[variable] == len(alive) else np.flatnonzero(alive)

    def axis_states(self, variable: int) -> list[str]:
        return [self.problem.state_names[variable][state] for state in self.axis(variable)]

    @cached_property
    def message_entries(self) -> list[int]:
        sizes = self.tree.sizes[self.bucket_variables].tolist()
        return [cells // size for cells, size in zip(self.cells, sizes, strict=True)]

    @cached_property
    def bytes(self) -> int:
        """The most memory that the tables take at once, if all are dense."""
        return 8 * self.peak_entries(self.message_entries, range(len(self.parents)))

    def peak_entries(self, messages: Sequence[int], buckets: Iterable[int]) -> int:
        """The most entries held at once while these buckets, in turn, send messages of these sizes."""
        first, revisited = self.tree.first_message, self.revisited.tolist()
        entries = [*map(int, self.tree.entries[:first] * self.active), *messages]
        held = peak = sum(entries[:first])
        posteriors = 0
        for bucket in buckets:
            held += messages[bucket]
            peak = max(peak, held)
            if revisited[bucket]:
                posteriors = max(
                    posteriors, sum(entries[t] for t in self.tree.inputs_of(bucket) if t >= first)
                )
            else:
                held -= sum(entries[t] for t in self.tree.inputs_of(bucket))
        return max(peak, held + posteriors)

    @property
    def has_zeros(self) -> bool:
        """Is a zero left in any table?"""
        full = self.propagation.live_counts == self.tree.entries[: self.tree.first_message]
        return not full[self.active].all()

    @property
    def settings(self) -> dict[str, Any]:
        """Every setting as it was resolved. With them and `order`, `infer` makes this plan again."""
        return {switch: getattr(self.recipe, switch) for switch in SWITCHES}

    def treatment(self, bucket: int) -> str | None:
        """What is done with a bucket instead of summing its product exactly, as part of a sentence."""
        return None

    def check_marginal(self, variable: str) -> None:
        """Raise `InputError` if no run of this plan could give the variable's marginal."""
        self.network.index(variable)

    @property
    def remedies(self) -> list[str]:
        """What to try if the plan does not fit in memory."""
        return [
            *['algorithm="auto"'] * (self.algorithm != "auto"),
            "observing more variables",
            "another order",
            *["a query of fewer variables"] * bool(self.revisited.any()),
            'an estimate (algorithm="sampled")',
        ]

    @cached_property
    def buckets(self) -> pd.DataFrame:
        """A row per bucket, in elimination order."""
        import pandas as pd

        order = self.order
        parents = [None if parent == NOWHERE else order[parent] for parent in self.parents.tolist()]
        exact_integers = np.int64 if sum(self.cells) < 2**63 else object
        return pd.DataFrame(
            {
                "variable": order,
                "parent": pd.Series(parents, dtype=object),
                "scope": pd.Series(self.scopes, dtype=object),
                "cells": pd.Series(self.cells, dtype=exact_integers),
            }
        ).rename_axis("bucket")

    @property
    def alive(self) -> Bools:
        """A flag per state of the network: is it left after the observations and propagation?"""
        return self.propagation.alive[: self.network.first_states[-1]]

    @cached_property
    def domains(self) -> dict[str, list[str]]:
        """Each variable's states that are left after the observations and propagation."""
        network, alive = self.network, iter(self.alive.tolist())
        left = ([state for state in states if next(alive)] for states in network.state_names)
        return ByVariable(zip(network.names, left, strict=True), network.index)

    @cached_property
    def steps(self) -> Steps:
        from bucketscope.engine.steps import Steps

        return Steps(self)

    def why(self, variable: str, state: str) -> list[Step]:
        """The steps that removed a state, or left it the only one. The list is empty for any other state."""
        return self.steps.why(variable, state)

    def inspect(self, bucket: str | int, progress: Progress | None = None) -> BucketView:
        """Recompute a bucket, given by its variable's name or its number, and open its tables."""
        from bucketscope.engine.inspection.bucket import open_bucket

        return open_bucket(self, bucket, progress or Progress())

    def __repr__(self) -> str:
        return (
            f"<Plan for {self.recipe.title}: {count(len(self.parents), 'bucket')}, "
            f"induced width {self.width}, {count(sum(self.cells), 'cell')}, "
            f"{memory_size(self.bytes)} if dense>"
        )
