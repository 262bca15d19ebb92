"""Rewriting the problem's tables over the states that are left."""

from typing import Any

import numpy as np
from numba.typed import List
from numpy.typing import NDArray

from bucketscope.engine.arrays import Bools, Floats, Ints
from bucketscope.engine.compiled import kernel
from bucketscope.engine.exact.store import SHIFT, STRIDE, Store, key_layout, no_keys, put, settle
from bucketscope.engine.model.tables import Tables
from bucketscope.engine.planning.recipe import DENSE, SPARSE
from bucketscope.engine.planning.tree import Tree, table_scope
from bucketscope.engine.propagation.gac import Propagation

_WORTH_A_LIST = 1 / 16  # the share of non-zero entries under which `auto` starts a table as tuples


@kernel
def load_tables(
    tables: Tables,
    tree: Tree,
    active: Bools,
    propagation: Propagation,
    state_start: Ints,
    form: int,
    facts: NDArray[Any],
    ledger: NDArray[Any],
) -> tuple[list[Floats], list[Ints], Ints, bool]:
    """A store's values and keys, with the active tables filled in.

    Also returns each live state's place along its variable's axis, and whether no table is all zero.
    """
    slots = np.zeros(len(propagation.alive), np.int64)
    for variable in range(len(tree.sizes)):
        shrunk = tree.sizes[variable] < state_start[variable + 1] - state_start[variable]
        slot = 0
        for state in range(state_start[variable], state_start[variable + 1]):
            if propagation.alive[state] or not shrunk:
                slots[state] = slot
                slot += tree.sizes[variable] > 1
    all_values, all_keys = List(), List()
    nothing, keyless = np.empty(0, np.float64), no_keys()
    for _ in range(len(facts)):
        all_values.append(nothing)
        all_keys.append(keyless)
    store = Store(all_values, all_keys, facts, ledger)
    steps = np.empty(len(tree.sizes), np.int64)
    for table in range(tree.first_message):
        if not active[table]:
            continue
        start = tables.row_start[table]
        rows = propagation.live_rows[start : start + propagation.live_counts[table]]
        sparse = form == SPARSE or (form != DENSE and len(rows) < _WORTH_A_LIST * tree.entries[table])
        scope = table_scope(tree, table)
        layout = key_layout(tree.sizes, scope)
        for axis in range(len(scope)):
            steps[scope[axis]] = 1 << layout[axis, SHIFT] if sparse else layout[axis, STRIDE]
        places = np.zeros((len(rows), 1), np.int64)
        for column in range(tables.column_start[table], tables.column_start[table + 1]):
            variable = tables.variables[column]
            if tree.sizes[variable] > 1:
                first, shift, mask = state_start[variable], tables.shifts[column], tables.masks[column]
                step = steps[variable]
                for row in range(len(rows)):
                    state = first + (tables.keys[np.uint64(rows[row])] >> shift & mask)
                    places[row, 0] += slots[np.uint64(state)] * step
        values = np.zeros(len(rows) if sparse else int(tree.entries[table]), np.float64)
        for row in range(len(rows)):
            values[np.uint64(row if sparse else places[row, 0])] = tables.values[np.uint64(rows[row])]
        put(store, table, values, places if sparse else keyless)
        if not settle(store, table):
            return all_values, all_keys, slots, False
    return all_values, all_keys, slots, True
