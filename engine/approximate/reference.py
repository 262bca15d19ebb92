"""The messages of exact bucket elimination, which global error is measured against."""

import math
from collections.abc import Sequence

import numpy as np

from bucketscope.engine.approximate.functions import Configurations, Table, product, stored_table
from bucketscope.engine.approximate.plan import ApproximatePlan
from bucketscope.engine.arrays import Floats
from bucketscope.engine.errors import ImpossibleEvidence
from bucketscope.engine.exact.elimination import Elimination
from bucketscope.engine.model.factor import Factor
from bucketscope.engine.model.network import Network
from bucketscope.engine.model.problem import Problem
from bucketscope.engine.planning.order import Order
from bucketscope.engine.planning.plan import Plan
from bucketscope.engine.planning.recipe import Recipe
from bucketscope.engine.planning.tree import NOWHERE
from bucketscope.engine.progress import Progress
from bucketscope.engine.wording import count, memory_size

_FEWEST_CONFIGURATIONS = 100
_MOST_CELLS = 2**29  # for one bucket's clamped subtree: a second or two
_DENSE = Recipe("reference", "Exact elimination", propagate=False, shrink=False, reorder=True)


class Unaffordable(Exception):
    """Says what the exact message would have cost."""


class Reference:
    """Runs exact elimination beside the approximate run if that fits in memory, and else clamps subtrees."""

    def __init__(self, plan: ApproximatePlan, progress: Progress) -> None:
        self._plan, self._memory, self._progress = plan, plan.memory, progress
        self._exact = Elimination(plan, progress)
        self._next = 0

    def message(self, bucket: int, configurations: Configurations) -> Floats:
        """Logarithms at the configurations, or at as many of the first as are affordable. Ask in order."""
        if not self._plan.exact_fits:
            return self._clamped(bucket, configurations)
        self._exact.process(np.arange(self._next, bucket + 1))
        self._next = bucket + 1
        return stored_table(self._exact, self._plan.tree.first_message + bucket)(configurations)

    def _clamped(self, bucket: int, configurations: Configurations) -> Floats:
        """The Z of the bucket's subtree with the message's arguments clamped, for all configurations at once.

        The configuration's number is one more variable, and it is never summed out.
        """
        tables = [stored_table(self._exact, table) for table in self._tables_below(bucket)]
        wanted = max(map(len, configurations.values()), default=1)
        single = self._subproblem(tables, configurations, 1, "auto")
        cells = sum(single.cells)
        affordable = min(wanted, _MOST_CELLS // cells, int(self._memory // single.bytes))
        if affordable < min(wanted, _FEWEST_CONFIGURATIONS):
            raise Unaffordable(
                f"Exact elimination does not fit in {memory_size(self._memory)}, and one value of this "
                f"message takes {count(cells, 'cell')} at induced width {single.width}."
            )
        plan = self._subproblem(tables, configurations, affordable, [*single.order, "number"])
        try:
            elimination = Elimination(plan, self._progress)
            elimination.process(np.arange(len(single.parents)))
        except ImpossibleEvidence:
            return np.full(affordable, -np.inf)
        homes = plan.tree.home[: plan.tree.first_message + len(single.parents)]
        left = np.flatnonzero((homes == NOWHERE) | (homes == len(single.parents))).tolist()
        logs = product([stored_table(elimination, table) for table in left], {0: np.arange(affordable)})
        return logs + math.fsum(table.scale for table in tables)

    def _tables_below(self, bucket: int) -> list[int]:
        tree, tables, pending = self._plan.tree, [], [bucket]
        while pending:
            inputs = tree.inputs_of(pending.pop())
            tables += [table for table in inputs if table < tree.first_message]
            pending += [table - tree.first_message for table in inputs if table >= tree.first_message]
        return tables

    def _subproblem(
        self, tables: Sequence[Table], clamped: Configurations, number: int, order: Order
    ) -> Plan:
        sizes = self._plan.tree.sizes
        free = {v: place + 1 for place, v in enumerate({v for t in tables for v in t.scope} - clamped.keys())}
        factors = []
        for table in tables:
            own = [v for v in table.scope if v in free]
            scope, values = tuple(free[v] for v in own), table.values
            if len(own) < len(table.scope):
                first, *axes = np.indices([number, *sizes[own]], sparse=True)
                at = {v: clamped[v][first] for v in table.scope if v in clamped} | dict(
                    zip(own, axes, strict=True)
                )
                scope, values = (0, *scope), values[table.places(at)]
            factors.append(Factor(scope, values))
        counts = {"number": number} | {str(v): sizes[v] for v in free}
        network = Network(
            {name: list(map(str, range(size))) for name, size in counts.items()}, factors, kind="markov"
        )
        return Plan(Problem(network), _DENSE, np.zeros(len(counts), np.bool_), order, 0, 3, self._memory)
