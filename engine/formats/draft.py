"""A Bayesian network in the making: what every format with named variables checks, apart from its syntax."""

import graphlib
import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from bucketscope.engine.arrays import Floats
from bucketscope.engine.errors import InputError, suggestion
from bucketscope.engine.formats import limits
from bucketscope.engine.formats.source import Source
from bucketscope.engine.model.factor import Factor
from bucketscope.engine.model.network import Network

ROUNDING = 1e-13  # a row this close to one is left bit for bit, so that writing and reading changes nothing
QUIET_MISS = 1e-5
LARGEST_MISS = 1e-2


class TableError(InputError):
    """A fault in a table. `row` and `column` count from zero, and are None where no one of them is at fault."""

    def __init__(
        self, message: str, row: int | None = None, column: int | None = None, variable: str | None = None
    ) -> None:
        super().__init__(message)
        self.row, self.column, self.variable = row, column, variable


@dataclass(frozen=True)
class Family:
    """A child and its parents. Its table is `rows` by `columns`, the last parent fastest down the rows."""

    child: str
    parents: tuple[str, ...]
    parent_states: tuple[Sequence[str], ...]
    rows: int
    columns: int
    at: int

    def row_label(self, row: int) -> str:
        """`the row of Flow for Gate = shut`, for a message."""
        settings = []
        for parent, states in zip(self.parents[::-1], self.parent_states[::-1], strict=True):
            row, state = divmod(row, len(states))
            settings.append(f"{parent} = {states[state]}")
        return f"the row of {self.child}" + (f" for {', '.join(settings[::-1])}" if settings else "")


class Draft:
    """Declare every variable, then each `family` and its table, then take the `network`.

    Every `at` is an offset into the source, for messages.
    """

    def __init__(self, source: Source, *, normalise: bool = True) -> None:
        self.source = source
        self.positions: dict[str, tuple[float, float]] = {}
        self._normalise = normalise
        self._states: dict[str, Sequence[str]] = {}
        self._declared_at: dict[str, int] = {}
        self._families: dict[str, Family] = {}
        self._tables: dict[str, Floats] = {}
        self._state_count = 0
        self._cell_count = 0
        self._rescaled: list[tuple[str, int]] = []

    def __contains__(self, variable: str) -> bool:
        return variable in self._states

    def add_variable(self, name: str, states: Sequence[str], at: int) -> None:
        self._state_count += len(states)
        if name in self._states:
            fault = f"the variable {name} is declared twice."
        elif not states:
            fault = f"{name} has no states."
        elif len(set(states)) < len(states):
            fault = f"{name} lists the state {Counter(states).most_common(1)[0][0]!r} twice."
        elif len(self._states) == limits.MAX_VARIABLES:
            fault = f"the file is over the limit of {limits.MAX_VARIABLES:,} variables."
        elif self._state_count > limits.MAX_STATES:
            fault = f"the file is over the limit of {limits.MAX_STATES:,} states."
        else:
            self._states[name] = states
            self._declared_at[name] = at
            return
        raise self.source.error(fault, at)

    def family(self, child: str, parents: Sequence[str], at: int) -> Family:
        """Check a table's heading and size, before its numbers are read."""
        for name in (child, *parents):
            if name not in self._states:
                raise self.source.error(
                    f"there is no variable {name!r}.{suggestion(name, list(self._states))}", at
                )
        if child in self._families:
            raise self.source.error(f"{child} has a second probability table.", at)
        name, count = Counter((child, *parents)).most_common(1)[0]
        if count > 1:
            raise self.source.error(f"the table of {child} names {name} twice.", at)
        parent_states = tuple(self._states[parent] for parent in parents)
        rows, columns = math.prod(map(len, parent_states)), len(self._states[child])
        self._cell_count += rows * columns
        if self._cell_count > limits.MAX_CELLS:
            raise self.source.error(
                f"the table of {child} takes the file over the limit of {limits.MAX_CELLS:,} numbers.", at
            )
        self._families[child] = Family(child, tuple(parents), parent_states, rows, columns, at)
        return self._families[child]

    def add_table(self, family: Family, table: Floats, row_at: Callable[[int], int]) -> None:
        """Check a table's rows and make them sum to one. `row_at` finds a row in the source."""
        usable = (table >= 0) & (table <= 1 + LARGEST_MISS)
        if not usable.all():
            row, column = divmod(int(usable.argmin()), family.columns)
            cause = f"{family.row_label(row)} holds {table[row, column]:g}, which is not a probability."
            raise TableError(self.source.message(cause, row_at(row)), row, column, family.child)
        sums = table.sum(axis=1)
        miss = np.abs(sums - 1)
        worst = int(miss.argmax())
        if miss[worst] > QUIET_MISS + ROUNDING:
            cause = f"{family.row_label(worst)} sums to {sums[worst]:.6g}"
            if miss[worst] > LARGEST_MISS + ROUNDING:
                message = self.source.message(f"{cause}, not 1.", row_at(worst))
                raise TableError(message, worst, None, family.child)
            self._rescaled.append((cause, row_at(worst)))
        if self._normalise and miss[worst] > ROUNDING:
            table = table / np.where(miss > ROUNDING, sums, 1.0)[:, None]
        self._tables[family.child] = table

    def network(self, name: str) -> Network:
        if not self._states:
            raise self.source.error("the file declares no variables.")
        for variable, at in self._declared_at.items():
            if variable not in self._tables:
                raise self.source.error(f"{variable} has no probability table.", at)
        self._refuse_cycles()
        if self._rescaled:
            (cause, at), *others = self._rescaled
            also = f", as were rows in {len(others)} more of the tables" if others else ""
            self.source.warn(f"{cause}. It was scaled to sum to 1{also}.", at)
        index = {variable: place for place, variable in enumerate(self._states)}
        factors = (
            Factor(tuple(index[v] for v in (*family.parents, child)), self._tables[child])
            for child, family in self._families.items()
        )
        return Network(self._states, factors, kind="bayesian", name=name, positions=self.positions)

    def _refuse_cycles(self) -> None:
        try:
            graphlib.TopologicalSorter({c: family.parents for c, family in self._families.items()}).prepare()
        except graphlib.CycleError as fault:
            cycle = fault.args[1]
            at = max(self._families[child].at for child in cycle)
            raise self.source.error(f"the arcs form a cycle: {' -> '.join(cycle)}.", at) from None
