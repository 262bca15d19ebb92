"""A table as rows to page through, whether it is a dense array or a list of tuples."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bucketscope.engine.arrays import Floats, Ints
from bucketscope.engine.errors import InputError
from bucketscope.engine.exact.elimination import Elimination
from bucketscope.engine.exact.store import MASK, SHIFT, STRIDE, WORD, read_layout, read_table
from bucketscope.engine.planning.plan import Plan
from bucketscope.engine.wording import count

if TYPE_CHECKING:
    import pandas as pd

ABSENT = -1  # the row of a configuration that a tuple list leaves out
CHUNK = 2**18


class Row(NamedTuple):
    number: int
    states: tuple[str, ...]
    log10: float

    @property
    def value(self) -> float:
        """Zero or infinite where the number is outside the range of floats; `log10` is always right."""
        return 10**self.log10 if self.log10 < 308 else math.inf


class Listing:
    """`len` counts the rows that the algorithm holds or works through, and `cells` those of the full table.

    A `slot` is a state's place along its variable's axis, from which pruned states may have been deleted.
    """

    def __init__(self, plan: Plan, label: str, variables: Sequence[int], sparse: bool) -> None:
        self.plan, self.label, self.variables, self.sparse = plan, label, list(variables), sparse
        self.scope = tuple(plan.problem.names[v] for v in variables)
        self.cells = math.prod(plan.tree.sizes[self.variables].tolist())

    def __len__(self) -> int:
        raise NotImplementedError

    def slots(self, rows: Ints) -> Ints:
        """A line per variable of the scope, and a column per row."""
        raise NotImplementedError

    def log10(self, rows: Ints) -> Floats:
        raise NotImplementedError

    def axis_states(self, variable: int) -> list[str]:
        return self.plan.axis_states(variable)

    def rows(self, numbers: Iterable[int]) -> list[Row]:
        rows = np.fromiter(numbers, np.int64)
        if ((rows < 0) | (rows >= len(self))).any():
            raise InputError(f"The rows of {self.label} are numbered 0 to {len(self) - 1}.")
        axes = [self.axis_states(v) for v in self.variables]
        states = [tuple(map(list.__getitem__, axes, slots)) for slots in self.slots(rows).T.tolist()]
        return list(map(Row, rows.tolist(), states, self.log10(rows).tolist()))

    def page(self, start: int = 0, length: int = 50) -> list[Row]:
        return self.rows(range(max(start, 0), min(len(self), start + length)))

    def heaviest(self, length: int = 10) -> list[Row]:
        return self.rows(self.heaviest_rows(length))

    def heaviest_rows(self, length: int) -> Ints:
        best = np.zeros(0, np.int64)
        for start in range(0, len(self), CHUNK):
            best = self._largest(
                np.concatenate([best, np.arange(start, min(len(self), start + CHUNK))]), length
            )
        return best

    def _largest(self, rows: Ints, length: int) -> Ints:
        """Heaviest first."""
        keys = -self.log10(rows)
        kept = np.argpartition(keys, length)[:length] if length < len(rows) else np.arange(len(rows))
        return rows[kept[np.lexsort((rows[kept], keys[kept]))]]

    def frame(self, start: int = 0, length: int = 50) -> pd.DataFrame:
        """A page, indexed by the scope's states."""
        import pandas as pd

        rows = self.page(start, length)
        index = (
            pd.MultiIndex.from_tuples([row.states for row in rows], names=self.scope) if self.scope else None
        )
        return pd.DataFrame(
            [(row.number, row.value, row.log10) for row in rows], index, ["row", "value", "log10"]
        )

    def __repr__(self) -> str:
        held = f"{count(len(self), 'tuple')} of " if self.sparse else ""
        return f"<{self.label}: {held}{count(self.cells, 'cell')}>"


class Held(Listing):
    """A copy of one of an elimination's tables, in the form that it has there."""

    def __init__(self, elimination: Elimination, table: int, label: str) -> None:
        tree, facts = elimination.plan.tree, elimination.store.facts[table]
        super().__init__(elimination.plan, label, tree.scope(table), bool(facts["sparse"]))
        values, self._keys = read_table(elimination.store, table)
        with np.errstate(divide="ignore"):
            self._log10 = values / math.log(10) if facts["in_logs"] else np.log10(values)
        self._log10 += facts["scale"] / math.log(10)
        self._layout = read_layout(tree.sizes, np.array(self.variables, np.int64))

    def __len__(self) -> int:
        return len(self._log10)

    @cached_property
    def nonzeros(self) -> int:
        return int(np.count_nonzero(self._log10 > -np.inf))

    def slots(self, rows: Ints) -> Ints:
        word, shift, mask, stride = self._layout[:, [WORD, SHIFT, MASK, STRIDE]].T[:, :, None]
        if self.sparse:
            return self._keys[rows, word] >> shift & mask
        return rows // stride % self.plan.tree.sizes[self.variables, None]

    def log10(self, rows: Ints) -> Floats:
        return np.where(rows == ABSENT, -np.inf, self._log10[rows])

    def find(self, slots: Ints) -> Ints:
        """The row of each configuration, or `ABSENT`."""
        if not self.sparse:
            return self._layout[:, STRIDE] @ slots
        keys = np.zeros((slots.shape[1], self._keys.shape[1]), np.int64)
        for own, (word, shift) in zip(slots, self._layout[:, [WORD, SHIFT]], strict=True):
            keys[:, word] |= own << shift
        order, ordered = self._sorted
        places = np.minimum(ordered.searchsorted(_whole(keys)), len(order) - 1)
        return np.where(ordered[places] == _whole(keys), order[places], ABSENT)

    @cached_property
    def _sorted(self) -> tuple[Ints, NDArray[Any]]:
        order = _whole(self._keys).argsort()
        return order, _whole(self._keys)[order]


def _whole(keys: Ints) -> NDArray[Any]:
    """Each row's words as one sortable item."""
    return keys[:, 0] if keys.shape[1] == 1 else keys.view(f"V{8 * keys.shape[1]}")[:, 0]
