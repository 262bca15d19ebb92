"""Rewriting the problem's tables over the states that are left."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bucketscope.engine.arrays import Bools, Ints
from bucketscope.engine.compiled import integer, kernel, subroutine, uncounted
from bucketscope.engine.exact.dense import SCRATCH_PLACES
from bucketscope.engine.exact.store import FACTS, LEDGER, Store, put, put_new, settle
from bucketscope.engine.model.tables import FULL, Tables, bits_for, rows_of
from bucketscope.engine.planning.recipe import DENSE, SPARSE
from bucketscope.engine.planning.tree import Tree, table_scope
from bucketscope.engine.shelf import Shelf, floats, new_shelf

_WORTH_A_LIST = 1 / 16  # the share of non-zero entries under which `auto` starts a table as tuples


class Left(NamedTuple):
    """What planning and propagation leave: the `active` tables, and their live states and rows."""

    active: Bools
    alive: Bools
    live_rows: Ints
    live_counts: Ints
    state_start: Ints


@kernel
def load_tables(
    tables: Tables, tree: Tree, left: Left, form: int, budget: float
) -> tuple[Shelf, Shelf, NDArray[Any], NDArray[Any], Ints, bool]:
    """A store's fields, with the active tables filled in.

    Also returns each live state's place along its variable's axis, and whether no table is all zero.
    """
    count, state_start = len(tree.home), left.state_start
    facts, ledger = np.zeros(count, FACTS), np.zeros(1, LEDGER)
    ledger[0]["budget"] = budget
    slots = np.zeros(len(left.alive), np.int64)
    for variable in range(len(tree.sizes)):
        shrunk = tree.sizes[variable] < state_start[variable + 1] - state_start[variable]
        slot = 0
        for state in range(state_start[variable], state_start[variable + (tree.sizes[variable] > 1)]):
            slots[state] = slot
            slot += left.alive[state] or not shrunk
    most_rows = integer(0)
    for table in range(tree.first_message):
        most_rows = max(most_rows, left.live_counts[table] * left.active[table])
    values, keys = new_shelf(2 * count + SCRATCH_PLACES), new_shelf(count)
    scratch = np.empty(2 * most_rows + len(tree.sizes), np.int64)
    possible = _fill(Store(values, keys, facts, ledger), tables, tree, left, slots, form, scratch, most_rows)
    ledger[0]["peak"] = ledger[0]["held"]
    return values, keys, facts, ledger, slots, possible


@subroutine
@uncounted
def _fill(
    store: Store,
    tables: Tables,
    tree: Tree,
    left: Left,
    slots: Ints,
    form: int,
    scratch: Ints,
    most_rows: int,
) -> bool:
    steps = scratch[2 * most_rows :]
    for table in range(tree.first_message):
        if not left.active[table]:
            continue
        own_keys, own_values = rows_of(tables, table)
        count, start = left.live_counts[table], tables.row_start[table]
        if count == 0:
            return False
        places, rows = scratch[:count], scratch[most_rows : most_rows + count]
        if count == len(own_keys):
            for row in range(count):
                rows[row] = row
        elif tables.kinds[table] == FULL:
            _list_live_rows(tables, table, left, rows)
        else:
            rows = left.live_rows[start : start + count]
        sparse = form == SPARSE or (form != DENSE and count < _WORTH_A_LIST * tree.entries[table])
        scope, step = table_scope(tree, table), 1
        for axis in range(len(scope) - 1, -1, -1):  # a stride, or a key's field as `key_layout` places it
            steps[scope[axis]] = step
            step *= 1 << bits_for(tree.sizes[scope[axis]]) if sparse else tree.sizes[scope[axis]]
        for row in range(count):
            places[row] = 0
        for column in range(tables.column_start[table], tables.column_start[table + 1]):
            variable = tables.variables[column]
            if tree.sizes[variable] > 1:
                first, shift, mask = left.state_start[variable], tables.shifts[column], tables.masks[column]
                step = steps[variable]
                for row in range(count):
                    state = first + (own_keys[np.uint64(rows[row])] >> shift & mask)
                    places[row] += slots[np.uint64(state)] * step
        if sparse:
            _put_tuples(store, table, places)
        else:
            put_new(store, table, int(tree.entries[table]), count < tree.entries[table])
        values = floats(store.values, table)
        for row in range(count):
            values[np.uint64(row if sparse else places[row])] = own_values[np.uint64(rows[row])]
        settle(store, table)
    return True


@subroutine
def _put_tuples(store: Store, table: int, places: Ints) -> None:
    keys = np.empty((len(places), 1), np.int64)
    for row in range(len(places)):
        keys[row, 0] = places[row]
    put(store, table, np.empty(len(places), np.float64), keys)


@subroutine
@uncounted
def _list_live_rows(tables: Tables, table: int, left: Left, rows: Ints) -> None:
    """GAC never lists the live rows of a table with no zero. They are every combination of live states."""
    alive, state_start = left.alive, left.state_start
    rows[0], listed, stride = 0, 1, 1
    for column in range(tables.column_start[table + 1] - 1, tables.column_start[table] - 1, -1):
        variable = tables.variables[column]
        block, listed, before = listed, 0, 0
        for state in range(state_start[variable + 1] - state_start[variable]):
            if alive[state_start[variable] + state]:
                for row in range(listed, listed + block):
                    rows[np.uint64(row)] = (
                        rows[np.uint64(row - block if listed else row)] + (state - before) * stride
                    )
                listed, before = listed + block, state
        stride *= state_start[variable + 1] - state_start[variable]
