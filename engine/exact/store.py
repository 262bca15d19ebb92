"""The tables and messages that a run holds, each either a dense array or a list of non-zero tuples."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bucketscope.engine.arrays import Floats, Ints
from bucketscope.engine.compiled import kernel, subroutine, uncounted
from bucketscope.engine.model.tables import bits_for
from bucketscope.engine.planning.tree import Tree, table_scope
from bucketscope.engine.shelf import LENGTH, Shelf, fetch, floats, hold, hold_new, kept_alive, vacate, view
from bucketscope.engine.vector_math import range_above

# Doubles reach e**708. A bucket whose inputs' spreads add up to less than this cannot leave that range.
SAFE_SPREAD = 650.0

# A table's true entries are e**scale times those stored, whose largest |ln x| apart from zeros is `spread`.
FACTS = np.dtype(
    [("scale", "f8"), ("spread", "f8"), ("nonzeros", "i8"), ("sparse", "?"), ("in_logs", "?")], align=True
)
# `held` and `budget` are bytes; `wanted` is what a refused step would have brought `held` to.
LEDGER = np.dtype([("held", "f8"), ("budget", "f8"), ("wanted", "f8"), ("peak", "f8")])

WORD, SHIFT, MASK, STRIDE = range(4)


class Store(NamedTuple):
    """Dense `values` have the scope's last variable fastest. Sparse ones have a row of `keys` each.

    The tree's tables come first, then as many places for their posteriors on the way down, then scratch.
    """

    values: Shelf
    keys: Shelf
    facts: NDArray[Any]
    ledger: NDArray[Any]


@subroutine
def key_layout(sizes: Ints, scope: Ints) -> Ints:
    """Per variable, its WORD, SHIFT and MASK in a tuple's key, and its STRIDE in a dense array.

    The first variable comes last, so a bucket's key with that variable cleared is its message's key.
    """
    layout = np.empty((len(scope), 4), np.int64)
    word = shift = 0
    stride = 1
    for axis in range(len(scope) - 1, -1, -1):
        bits = bits_for(sizes[scope[axis]])
        if shift + bits > 63:
            word, shift = word + 1, 0
        layout[axis, WORD], layout[axis, SHIFT] = word, shift
        layout[axis, MASK], layout[axis, STRIDE] = (1 << bits) - 1, stride
        shift += bits
        stride *= sizes[scope[axis]]
    return layout


@subroutine
def dense_places(keys: Ints, layout: Ints) -> Ints:
    """Where each tuple stands in the dense array."""
    places = np.zeros(len(keys), np.int64)
    for axis in range(len(layout)):
        word, shift, mask, stride = (
            layout[axis, WORD],
            layout[axis, SHIFT],
            layout[axis, MASK],
            layout[axis, STRIDE],
        )
        for row in range(len(keys)):
            places[row] += (keys[row, word] >> shift & mask) * stride
    return places


@kernel
@uncounted
def reserve(ledger: NDArray[Any], more: float) -> bool:
    """May this many bytes be allocated beside the tables held?"""
    wanted = ledger[0]["wanted"] = ledger[0]["held"] + more
    if wanted > ledger[0]["budget"]:
        return False
    ledger[0]["peak"] = max(ledger[0]["peak"], wanted)
    return True


@subroutine
def keys_of(store: Store, table: int) -> Ints:
    rows = store.values[table, LENGTH]
    return view(store.keys, table, (rows, store.keys[table, LENGTH] // max(rows, 1)), np.int64, 0)


@subroutine
@uncounted
def discard(store: Store, table: int) -> None:
    store.ledger[0]["held"] -= 8 * store.values[table, LENGTH]
    vacate(store.values, table)
    if table < len(store.keys):
        store.ledger[0]["held"] -= 8 * store.keys[table, LENGTH]
        vacate(store.keys, table)
        store.facts[table]["sparse"] = False


@subroutine
@uncounted
def put_new(store: Store, table: int, entries: int, zeroed: bool) -> None:
    """Make room for a dense table, or for a posterior."""
    discard(store, table)
    hold_new(store.values, table, entries)
    store.ledger[0]["held"] += 8 * entries
    values = floats(store.values, table)
    for place in range(entries if zeroed else 0):
        values[place] = 0.0


@subroutine
def put(store: Store, table: int, values: Floats, keys: Ints) -> None:
    discard(store, table)
    hold(store.values, table, values)
    hold(store.keys, table, keys)
    store.ledger[0]["held"] += 8 * (values.size + keys.size)
    store.facts[table]["sparse"] = keys.shape[1] > 0


@subroutine
def no_keys() -> Ints:
    return np.empty((0, 0), np.int64)


@subroutine
@uncounted
def settle(store: Store, table: int) -> bool:
    """Measure a new table, and rescale it if it is far from one. False if it is all zero."""
    values, facts = floats(store.values, table), store.facts[table]
    nonzeros, low, high = range_above(values, -np.inf if facts["in_logs"] else 0.0)
    if nonzeros == 0:
        return False
    scale = 0.0
    if facts["in_logs"]:
        scale = high
        facts["in_logs"] = high - low > SAFE_SPREAD / 2
        for place in range(len(values)):
            values[place] = values[place] - scale if facts["in_logs"] else np.exp(values[place] - scale)
    else:
        largest, low, high = high, np.log(low), np.log(high)
        if (abs(high) > 10 or len(values) == 1) and high - low < SAFE_SPREAD:
            scale = high
            for place in range(len(values)):
                values[place] /= largest
    facts["scale"] += scale
    facts["spread"], facts["nonzeros"] = max(high - scale, scale - low), nonzeros
    return True


@subroutine
@uncounted
def convert(store: Store, tree: Tree, table: int, sparse: bool, in_logs: bool) -> bool:
    """Rewrite a table in the form that its bucket works in. False if there is no room."""
    values, facts = floats(store.values, table), store.facts[table]
    if in_logs and not facts["in_logs"]:
        facts["in_logs"] = True
        for place in range(len(values)):
            values[place] = np.log(values[place])
    return facts["sparse"] == sparse or _change_form(store, tree, table, sparse)


@subroutine
def _change_form(store: Store, tree: Tree, table: int, sparse: bool) -> bool:
    values, keys, facts = floats(store.values, table), keys_of(store, table), store.facts[table]
    zero = -np.inf if facts["in_logs"] else 0.0
    scope = table_scope(tree, table)
    layout = key_layout(tree.sizes, scope)
    rows = facts["nonzeros"]
    if not reserve(store.ledger, 8.0 * (rows + (rows if sparse else tree.entries[table]))):
        return False
    converted = np.empty(rows if sparse else int(tree.entries[table]), np.float64)
    if sparse:
        keys = np.zeros((rows, 1), np.int64)  # any table that fits in memory has keys of one word
        row = key = 0
        for place in range(len(values)):
            if values[place] > zero:
                keys[row, 0], converted[row] = key, values[place]
                row += 1
            for axis in range(len(scope) - 1, -1, -1):
                if (key >> layout[axis, SHIFT] & layout[axis, MASK]) + 1 < tree.sizes[scope[axis]]:
                    key += 1 << layout[axis, SHIFT]
                    break
                key &= ~(layout[axis, MASK] << layout[axis, SHIFT])
    else:
        for place in range(len(converted)):
            converted[place] = zero
        places = dense_places(keys, layout)
        for row in range(len(places)):
            converted[places[row]] = values[row]
        keys = no_keys()
    put(store, table, converted, keys)
    return True


@kernel
def read_table(store: Store, table: int) -> tuple[Floats, Ints]:
    return fetch(store.values, table), kept_alive(store.keys, table, keys_of(store, table))


@kernel
def read_layout(sizes: Ints, scope: Ints) -> Ints:
    return key_layout(sizes, scope)


@kernel
def write_table(store: Store, table: int, logs: Floats) -> bool:
    """Put in a dense table of logarithms, or an empty one to free its place. False if it is all zero."""
    put(store, table, logs, no_keys())
    store.facts[table]["in_logs"], store.facts[table]["scale"] = True, 0.0
    return settle(store, table)


@kernel
def write_posterior(store: Store, table: int, posterior: Floats) -> None:
    """Put in a message's place the posterior of its scope, as the way down would."""
    put(store, table, posterior, no_keys())
    store.facts[table]["in_logs"], store.facts[table]["scale"] = False, 0.0
