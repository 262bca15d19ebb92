"""The one loop over buckets. Going up it sends messages and finds Z; going down it finds the marginals."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bucketscope.engine.arrays import Bools, Floats, Ints
from bucketscope.engine.compiled import inlined, kernel, nanoseconds, subroutine, uncounted
from bucketscope.engine.exact.dense import WHOLE, dense_bucket
from bucketscope.engine.exact.sparse import GAVE_UP, sparse_bucket
from bucketscope.engine.exact.store import SAFE_SPREAD, Store, convert, discard, put_new, reserve, settle
from bucketscope.engine.planning.recipe import EITHER, SPARSE
from bucketscope.engine.planning.tree import Tree, bucket_cells, bucket_inputs, bucket_scope
from bucketscope.engine.progress import DONE, STOP
from bucketscope.engine.shelf import LENGTH, floats, swap

FINISHED, ALL_ZERO, OVER_BUDGET, STOPPED, PAUSED = range(5)

RECORD = np.dtype([("stored", "i8"), ("seconds", "f8"), ("sparse", "?"), ("in_logs", "?")], align=True)

_CELLS_PER_TUPLE = 20.0  # a tuple costs about as much time as this many dense cells
_SMALLEST_SPARSE = 2048.0


class Task(NamedTuple):
    """A bucket whose message is `wanted` keeps its inputs for the way down, where each wanted table gives
    way to the posterior of its scope. `marginals` gets each variable's posterior along its axis.
    """

    form: int
    maximise: bool
    most_cells: float  # a larger dense bucket is left to the caller
    wanted: Bools
    state_start: Ints
    marginals: Floats
    records: NDArray[Any]
    counters: Floats


@kernel
@uncounted
def sweep(store: Store, tree: Tree, task: Task, buckets: Ints, down: bool, resumed: bool) -> tuple[int, int]:
    """Process `buckets` in turn. Returns how that ended, and at which place among them.

    If it has `PAUSED`, that bucket is ready for `dense_bucket`. Run it, and resume from there.
    """
    counters, now = task.counters, nanoseconds()
    for place in range(len(buckets)):
        bucket, began, done = buckets[place], now, counters[DONE]
        ending = FINISHED
        if place or not resumed:
            ending = _work(store, tree, task, bucket, down)
            if ending == FINISHED:
                counters[DONE] = done + min(bucket_cells(tree, bucket), 1e300)
        if counters[STOP]:
            ending = STOPPED
        if ending == FINISHED and not _clear_up(store, tree, task, bucket, down):
            ending = ALL_ZERO
        now = nanoseconds()
        task.records[bucket]["seconds"] += 1e-9 * (now - began)
        if ending != FINISHED:
            return ending, place
    return FINISHED, len(buckets)


@inlined
def _work(store: Store, tree: Tree, task: Task, bucket: int, down: bool) -> int:
    record, inputs, facts = task.records[bucket], bucket_inputs(tree, bucket), store.facts
    message, variable = tree.first_message + bucket, bucket_scope(tree, bucket)[0]
    cells, most_rows = bucket_cells(tree, bucket), np.inf
    marginal = task.marginals[task.state_start[variable] : task.state_start[variable + down]]
    if down:
        for table in inputs:
            if task.wanted[table]:
                if not reserve(store.ledger, 8.0 * store.values[table, LENGTH]):
                    return OVER_BUDGET
                put_new(store, table + len(tree.home), store.values[table, LENGTH], True)
    else:
        spread = 0.0
        for table in inputs:
            facts[message]["scale"] += facts[table]["scale"]
            spread += np.inf if facts[table]["in_logs"] else facts[table]["spread"]
        record["in_logs"] = facts[message]["in_logs"] = spread > SAFE_SPREAD
        record["sparse"] = task.form == SPARSE
        if task.form == EITHER:
            record["sparse"], most_rows = _choose_form(store, tree, inputs, message, cells)

    in_logs, maximise, counters = record["in_logs"], task.maximise, task.counters
    while True:
        for table in inputs:
            if not convert(store, tree, table, record["sparse"], in_logs):
                return OVER_BUDGET
        if not record["sparse"]:
            break
        record["stored"] = sparse_bucket(
            store, tree, bucket, in_logs, maximise, most_rows, marginal, counters
        )
        if record["stored"] != GAVE_UP:
            return FINISHED
        if most_rows == np.inf:
            return OVER_BUDGET
        record["sparse"] = False

    if down and not convert(store, tree, message, record["sparse"], facts[message]["in_logs"]):
        return OVER_BUDGET
    if not down:
        if not reserve(store.ledger, 8.0 * tree.entries[message]):
            return OVER_BUDGET
        put_new(store, message, int(tree.entries[message]), False)
    record["stored"] = int(cells)
    if cells > task.most_cells:
        return PAUSED
    sent = floats(store.values, message)
    dense_bucket(store.values, tree, bucket, WHOLE, in_logs, maximise, 1.0, sent, marginal, counters)
    return FINISHED


@subroutine
@uncounted
def _clear_up(store: Store, tree: Tree, task: Task, bucket: int, down: bool) -> bool:
    """Free the tables that are no longer needed. False if the bucket's message is all zero."""
    message = tree.first_message + bucket
    for table in bucket_inputs(tree, bucket):
        if down and task.wanted[table]:
            swap(store.values, table, table + len(tree.home))
            discard(store, table + len(tree.home))
            store.facts[table]["in_logs"], store.facts[table]["scale"] = False, 0.0
        elif down or not task.wanted[message]:
            discard(store, table)
    if down:
        discard(store, message)
    return down or settle(store, message)


@subroutine
@uncounted
def _choose_form(store: Store, tree: Tree, inputs: Ints, message: int, cells: float) -> tuple[bool, float]:
    """Should `auto` use tuples here, and at how many should it go back to dense arrays?"""
    dense_bytes = 8.0 * tree.entries[message]
    tuples, density, least = 0.0, 1.0, 1.0
    for table in inputs:
        facts = store.facts[table]
        share = facts["nonzeros"] / tree.entries[table]
        dense_bytes += 8.0 * tree.entries[table] if facts["sparse"] else 0.0
        tuples += facts["nonzeros"] / len(inputs)
        density *= share
        least = min(least, share)
    if store.ledger[0]["held"] + dense_bytes > store.ledger[0]["budget"]:
        return density < 1, np.inf
    # The inputs' zeros overlap, so expect something between independence and the sparsest input alone.
    expected = tuples + cells * np.sqrt(density * least)
    return cells > _SMALLEST_SPARSE and expected * _CELLS_PER_TUPLE < cells, 2 * cells / _CELLS_PER_TUPLE
