"""Tables as compiled code reads them: the non-zero rows alone, in flat arrays."""

from collections.abc import Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from bucketscope.engine.arrays import Floats, Ints, starts
from bucketscope.engine.compiled import inlined, kernel, subroutine, uncounted
from bucketscope.engine.model.factor import Factor
from bucketscope.engine.model.network import Network

# A table has no zero, or else a non-zero row for every state of its variables, or else neither.
FULL, SUPPORTING, PRUNING = range(3)


class Tables(NamedTuple):
    """Table t owns columns `column_start[t]:column_start[t + 1]` and likewise rows.

    In a row, column c's variable has the state `key >> shifts[c] & masks[c]`. The findings' rows are numbered
    after the network's but kept apart, so that a query never copies the network's.
    """

    column_start: Ints
    variables: Ints
    shifts: Ints
    masks: Ints
    row_start: Ints
    kinds: Ints
    keys: Ints
    values: Floats
    added_keys: Ints
    added_values: Floats

    def scope(self, table: int) -> list[int]:
        return self.variables[self.column_start[table] : self.column_start[table + 1]].tolist()

    def states(self, table: int, having: tuple[int, int] | None = None) -> Ints:
        """A table's non-zero rows, with a column of states per variable. `having` is a column and a state."""
        columns = slice(self.column_start[table], self.column_start[table + 1])
        keys, _ = rows_of.py_func(self, table)  # type: ignore[attr-defined]
        if having is not None:
            place, state = columns.start + having[0], having[1]
            keys = keys[keys >> self.shifts[place] & self.masks[place] == state]
        return keys[:, None] >> self.shifts[columns] & self.masks[columns]


@inlined
def rows_of(tables: Tables, table: int) -> tuple[Ints, Floats]:
    start, end, own = tables.row_start[table], tables.row_start[table + 1], len(tables.keys)
    if end <= own:
        return tables.keys[start:end], tables.values[start:end]
    return tables.added_keys[start - own : end - own], tables.added_values[start - own : end - own]


_NO_INTS, _NO_FLOATS = np.zeros(0, np.int64), np.zeros(0)
_NO_ROWS = (_NO_INTS, _NO_FLOATS)
_NO_TABLES = Tables(starts([]), _NO_INTS, _NO_INTS, _NO_INTS, starts([]), _NO_INTS, *_NO_ROWS, *_NO_ROWS)
_packed: WeakKeyDictionary[Network, Tables] = WeakKeyDictionary()


def network_tables(network: Network) -> Tables:
    """The network's own tables, packed once, and then a table of ones for each variable that is in none."""
    tables = _packed.get(network)
    if tables is None:
        sizes = network.cardinalities.copy()
        covered = {v for factor in network.factors for v in factor.scope}
        lone = [Factor((v,), np.ones(size)) for v, size in enumerate(sizes) if v not in covered]
        factors = [*network.factors, *lone]
        added = extended(_NO_TABLES, [f.scope for f in factors], [f.values for f in factors], sizes)
        tables = _packed[network] = Tables._make([*added[:6], *added[8:], *_NO_ROWS])
    return tables


def extended(
    tables: Tables, scopes: Sequence[Sequence[int]], values: Sequence[ArrayLike], sizes: Ints
) -> Tables:
    """The network's tables, and then one for each scope and array."""
    if not scopes:
        return tables
    listed: list[int] = []
    for scope in scopes:
        listed += len(scope), *scope
    entries = np.concatenate(values, axis=None, dtype=np.float64)
    packed = _pack(*tables[:6], len(scopes), np.array(listed, np.int64), sizes, entries)
    return Tables._make(packed[:6] + tables[6:8] + packed[6:])


@subroutine
def bits_for(states: int) -> int:
    bits = 0
    while 1 << bits < states:
        bits += 1
    return bits


@subroutine
def _lengthened(array: Ints, more: int) -> Ints:
    longer = np.empty(len(array) + more, np.int64)
    for place in range(len(array)):
        longer[place] = array[place]
    return longer


@kernel
def _pack(
    column_start: Ints,
    variables: Ints,
    shifts: Ints,
    masks: Ints,
    row_start: Ints,
    kinds: Ints,
    count: int,
    scopes: Ints,
    sizes: Ints,
    entries: Floats,
) -> tuple[Any, ...]:
    """`scopes` has, for each of `count` new tables, its number of variables and then those."""
    known, columns = len(row_start) - 1, len(scopes) - count
    column_start, row_start = _lengthened(column_start, count), _lengthened(row_start, count)
    variables, kinds = _lengthened(variables, columns), _lengthened(kinds, count)
    shifts, masks = _lengthened(shifts, columns), _lengthened(masks, columns)
    rows = 0
    for entry in range(len(entries)):
        rows += entries[entry] > 0
    keys, values = np.empty(rows, np.int64), np.empty(rows, np.float64)
    entry = row = place = 0
    seen_in = np.zeros(_largest(sizes), np.int64)
    for table in range(known, known + count):
        first = column_start[table]
        last = first + scopes[place] - 1
        shift, cells = 0, 1
        for column in range(last, first - 1, -1):
            variables[column] = scopes[place + 1 + column - first]
            bits = bits_for(sizes[variables[column]])
            shifts[column], masks[column] = shift, (1 << bits) - 1
            shift += bits
            cells *= sizes[variables[column]]
        place += 1 + scopes[place]
        key, first_row = 0, row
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
        column_start[table + 1], row_start[table + 1] = last + 1, row_start[known] + row
        kinds[table] = FULL if row - first_row == cells else SUPPORTING
        for column in range(first, first if kinds[table] == FULL else last + 1):
            unseen = sizes[variables[column]]
            for held in range(first_row, row):
                state = keys[held] >> shifts[column] & masks[column]
                unseen -= seen_in[state] != column + 1
                seen_in[state] = column + 1
            if unseen:
                kinds[table] = PRUNING
    return column_start, variables, shifts, masks, row_start, kinds, keys, values


@subroutine
@uncounted
def _largest(sizes: Ints) -> int:
    largest = 0
    for variable in range(len(sizes)):
        largest = max(largest, sizes[variable])
    return largest
