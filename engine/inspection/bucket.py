"""One bucket's inputs, product and message, and the arithmetic of any cell."""

import copy
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bucketscope.engine import checks
from bucketscope.engine.approximate.plan import ApproximatePlan
from bucketscope.engine.arrays import Floats, Ints
from bucketscope.engine.errors import ImpossibleEvidence, InputError
from bucketscope.engine.exact.elimination import Elimination
from bucketscope.engine.inspection.listing import ABSENT, CHUNK, Held, Listing, Row
from bucketscope.engine.planning.plan import Plan
from bucketscope.engine.progress import Progress
from bucketscope.engine.wording import count, power_of_ten, shortened

_DIGITS = 4


class Term(NamedTuple):
    listing: Listing
    row: Row


class Arithmetic(NamedTuple):
    """`result` is the product or the sum of the `terms`. In a join, they are the tuples that met."""

    result: Row
    operator: str
    terms: list[Term]

    def __str__(self) -> str:
        terms = f" {self.operator} ".join(power_of_ten(term.row.log10, _DIGITS) for term in self.terms)
        return f"{terms} = {power_of_ten(self.result.log10, _DIGITS)}"


class Product(Listing):
    """The engine never keeps a product, so its rows are worked out from the inputs when asked for.

    They run through the message's rows, and within each through the states of the bucket's variable.
    """

    def __init__(self, label: str, own: int, inputs: list[Held], message: Held, tuples: int | None) -> None:
        super().__init__(message.plan, label, [own, *message.variables], sparse=tuples is not None)
        self._inputs, self._message = inputs, message
        self._states = int(self.plan.tree.sizes[own])
        self._length = self.cells if tuples is None else tuples

    def __len__(self) -> int:
        return self._length

    @cached_property
    def _tuples(self) -> Ints:
        """Each tuple's place: its message row times the number of states, plus its state."""
        end, found = len(self._message) * self._states, [np.zeros(0, np.int64)]
        for start in range(0, end, CHUNK):
            places = np.arange(start, min(end, start + CHUNK))
            found.append(places[(np.array(self.sources(self._slots_at(places))) != ABSENT).all(axis=0)])
        return np.concatenate(found)

    def _slots_at(self, places: Ints) -> Ints:
        return np.vstack([places % self._states, self._message.slots(places // self._states)])

    def slots(self, rows: Ints) -> Ints:
        return self._slots_at(self._tuples[rows] if self.sparse else rows)

    def sources(self, slots: Ints) -> list[Ints]:
        """Per input, its row for each configuration."""
        return [
            table.find(slots[[self.variables.index(v) for v in table.variables]]) for table in self._inputs
        ]

    def log10(self, rows: Ints) -> Floats:
        sources = zip(self._inputs, self.sources(self.slots(rows)), strict=True)
        return sum((table.log10(own) for table, own in sources), np.zeros(len(rows)))

    def summed_into(self, message_rows: Ints) -> Ints:
        places = (message_rows[:, None] * self._states + np.arange(self._states)).ravel()
        if not self.sparse:
            return places
        rows = np.minimum(self._tuples.searchsorted(places), len(self) - 1)
        return rows[self._tuples[rows] == places]

    def heaviest_rows(self, length: int) -> Ints:
        """No entry outweighs the sum that it is part of, so only the heaviest sums need opening."""
        opened = 4 * length
        while length and len(self):
            sums = self._message.heaviest_rows(opened)
            best = self._largest(self.summed_into(sums), length)
            if len(sums) < opened or self.log10(best[-1:])[0] >= self._message.log10(sums[-1:])[0]:
                return best
            if opened * self._states > CHUNK:
                break
            opened *= 16
        return super().heaviest_rows(length)


class BucketView:
    """A bucket's numbers, recomputed by the kernels that ran it. Values are the true ones, not rescaled."""

    def __init__(self, plan: Plan, bucket: int, progress: Progress) -> None:
        self.bucket, self.variable = bucket, plan.scopes[bucket][0]
        tables, message = plan.tree.inputs_of(bucket), plan.tree.first_message + bucket
        below = plan.with_descendants(np.arange(len(plan.parents)) == bucket).nonzero()[0]
        progress.start(sum(min(plan.cells[b], 1e300) for b in below))
        progress.enter(f"recomputing bucket {self.variable}")
        elimination = Elimination(copy.copy(plan), progress)  # a copy, since a zero marks where a plan stops
        # A bucket keeps its inputs only if its message is wanted on the way down.
        elimination.wanted = np.arange(len(plan.tree.home)) == message
        try:
            elimination.process(below)
        except ImpossibleEvidence:
            if elimination.plan.stopped_at != bucket:
                raise InputError(f"Elimination finds only zeros before bucket {self.variable}.") from None
        self.inputs = [Held(elimination, table, _label(plan, table)) for table in tables]
        self.message = Held(elimination, message, _label(plan, message))
        tuples = int(elimination.records["stored"][bucket]) if self.message.sparse else None
        own = int(plan.bucket_variables[bucket])
        self.product = Product(
            f"product in {shortened(self.variable)}", own, self.inputs, self.message, tuples
        )

    def product_cell(self, row: int) -> Arithmetic:
        (result,) = self.product.rows([row])
        sources = self.product.sources(self.product.slots(np.array([row])))
        terms = [Term(table, *table.rows(rows)) for table, rows in zip(self.inputs, sources, strict=True)]
        return Arithmetic(result, "×", terms)

    def message_cell(self, row: int) -> Arithmetic:
        (result,) = self.message.rows([row])
        summed = self.product.rows(self.product.summed_into(np.array([row])))
        return Arithmetic(result, "+", [Term(self.product, term) for term in summed])

    def __repr__(self) -> str:
        return f"<Bucket {self.variable}: inputs {self.inputs}, {self.product}, {self.message}>"


def open_bucket(plan: Plan, bucket: str | int, progress: Progress) -> BucketView:
    order = plan.order
    if not isinstance(bucket, str):
        number = checks.whole("A bucket's number", bucket)
        if number >= len(order):
            raise InputError(f"There is no bucket {number}: the plan has {count(len(order), 'bucket')}.")
    elif bucket in order:
        number = order.index(bucket)
    else:
        cause = "one state is left" if plan.kept[plan.network.index(bucket)] else "it is barren"
        raise InputError(f"{bucket} has no bucket, because {cause}.")
    if isinstance(plan, ApproximatePlan) and plan.affected[number]:
        raise InputError(
            f"Bucket {order[number]} is at or above an approximated one, so it has no exact table."
        )
    return BucketView(plan, number, progress)


def _label(plan: Plan, table: int) -> str:
    if table < plan.tree.first_message:
        return plan.problem.table_label(table)
    return f"message from {plan.scopes[table - plan.tree.first_message][0]}"
