"""Tables as compiled code reads them: the non-zero rows alone, in flat arrays."""

from collections.abc import Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from bucketscope.engine.arrays import Floats, Ints, starts
from bucketscope.engine.compiled import kernel, subroutine
from bucketscope.engine.model.factor import Factor
from bucketscope.engine.model.network import Network


class Tables(NamedTuple):
    """Table t owns columns `column_start[t]:column_start[t + 1]` and likewise rows.

    In a row, column c's variable has the state `keys[row] >> shifts[c] & masks[c]`.
    """

    column_start: Ints
    variables: Ints
    shifts: Ints
    masks: Ints
    row_start: Ints
    keys: Ints
    values: Floats

    def scope(self, table: int) -> list[int]:
        return self.variables[self.column_start[table] : self.column_start[table + 1]].tolist()

    def states(self, table: int) -> Ints:
        """A table's non-zero rows, with a column of states per variable."""
        columns = slice(self.column_start[table], self.column_start[table + 1])
        keys = self.keys[self.row_start[table] : self.row_start[table + 1], None]
        return keys >> self.shifts[columns] & self.masks[columns]


_NO_INTS = np.zeros(0, np.int64)
_NO_TABLES = Tables(starts([]), _NO_INTS, _NO_INTS, _NO_INTS, starts([]), _NO_INTS, np.zeros(0))
_packed: WeakKeyDictionary[Network, Tables] = WeakKeyDictionary()


def network_tables(network: Network) -> Tables:
    """The network's own tables, packed once, and then a table of ones for each variable that is in none."""
    if network not in _packed:
        sizes = network.cardinalities.copy()
        covered = {v for factor in network.factors for v in factor.scope}
        lone = [Factor((v,), np.ones(size)) for v, size in enumerate(sizes) if v not in covered]
        _packed[network] = extended(_NO_TABLES, [*network.factors, *lone], sizes)
    return _packed[network]


def extended(tables: Tables, factors: Sequence[Factor], sizes: Ints) -> Tables:
    if not factors:
        return tables
    variables = np.array([v for factor in factors for v in factor.scope], dtype=np.int64)
    column_start = starts([len(factor.scope) for factor in factors])
    entries = np.concatenate([factor.values for factor in factors])
    shifts, masks, row_end, keys, values = _pack(
        column_start, variables, sizes, entries, int(np.count_nonzero(entries))
    )
    row_end += len(tables.keys)
    added: tuple[Any, ...] = (
        column_start[1:] + len(tables.variables),
        variables,
        shifts,
        masks,
        row_end,
        keys,
        values,
    )
    return Tables._make(map(np.concatenate, zip(tables, added, strict=True)))


@subroutine
def bits_for(states: int) -> int:
    bits = 0
    while 1 << bits < states:
        bits += 1
    return bits


@kernel
def _pack(
    column_start: Ints, variables: Ints, sizes: Ints, entries: Floats, rows: int
) -> tuple[Ints, Ints, Ints, Ints, Floats]:
    shifts = np.empty(len(variables), np.int64)
    masks = np.empty(len(variables), np.int64)
    row_end = np.empty(len(column_start) - 1, np.int64)
    keys = np.empty(rows, np.int64)
    values = np.empty(rows, np.float64)
    entry = row = 0
    for table in range(len(row_end)):
        first, last = column_start[table], column_start[table + 1] - 1
        shift, cells = 0, 1
        for column in range(last, first - 1, -1):
            bits = bits_for(sizes[variables[column]])
            shifts[column], masks[column] = shift, (1 << bits) - 1
            shift += bits
            cells *= sizes[variables[column]]
        key = 0
        for _ in range(cells):
            if entries[entry] > 0:
                keys[row], values[row] = key, entries[entry]
                row += 1
            entry += 1
            for column in range(last, first - 1, -1):
                if (key >> shifts[column] & masks[column]) + 1 < sizes[variables[column]]:
                    key += 1 << shifts[column]
                    break
                key &= ~(masks[column] << shifts[column])
        row_end[table] = row
    return shifts, masks, row_end, keys, values
