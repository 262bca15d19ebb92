"""A whole exact run in one call into compiled code: load the tables, go up the tree, and come down."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bucketscope.engine.arrays import Bools, Floats, Ints
from bucketscope.engine.compiled import kernel, nanoseconds
from bucketscope.engine.exact.load import Left, load_tables
from bucketscope.engine.exact.store import Store
from bucketscope.engine.exact.sweep import ALL_ZERO, FINISHED, PAUSED, RECORD, Task, sweep
from bucketscope.engine.model.tables import Tables
from bucketscope.engine.planning.tree import NOWHERE, Tree, bucket_cells
from bucketscope.engine.progress import DONE, TOTAL

_BUCKETS_WORTH_THREADS = 16  # a shorter run would not repay loading the kernels that threads call


@kernel
def solve(
    tables: Tables,
    tree: Tree,
    left: Left,
    form: int,
    budget: float,
    maximise: bool,
    most_cells: float,
    revisited: Bools,
    queried: Bools,
    counters: Floats,
) -> tuple[int, int, float, Floats, NDArray[Any], float, float, float]:
    """Returns how it ended and at which bucket, log10 Z, the posteriors, the records, the bytes at the peak
    and those last wanted, and the seconds spent loading.

    If a bucket has over `most_cells` and the run is long, it only counts the work, and has `PAUSED`.
    """
    began, count = nanoseconds(), len(revisited)
    records, along_axes = np.zeros(count, RECORD), np.zeros(len(left.alive), np.float64)
    up, down = np.empty(count, np.int64), np.empty(count, np.int64)
    wanted = np.zeros(len(tree.home), np.bool_)
    returns, work, largest = 0, 0.0, 0.0
    for bucket in range(count - 1, -1, -1):
        up[bucket] = down[returns] = bucket
        wanted[tree.first_message + bucket] = revisited[bucket]
        returns += revisited[bucket]
        cells = bucket_cells(tree, bucket)
        work, largest = work + min(cells, 1e300) * (1 + revisited[bucket]), max(largest, cells)
    counters[DONE], counters[TOTAL] = 0.0, work
    if largest > most_cells and work > _BUCKETS_WORTH_THREADS * most_cells:
        return PAUSED, NOWHERE, 0.0, along_axes, records, 0.0, 0.0, 0.0
    values, keys, facts, ledger, slots, possible = load_tables(tables, tree, left, form, budget)
    loading = 1e-9 * (nanoseconds() - began)
    store = Store(values, keys, facts, ledger)
    task = Task(form, maximise, np.inf, wanted, left.state_start, along_axes, records, counters)
    ending, bucket, log10_z = FINISHED if possible else ALL_ZERO, NOWHERE, 0.0
    for way in range(2):
        if ending == FINISHED:
            log10_z = total_scale(facts, tree.home)
            buckets = down[:returns] if way else up
            ending, place = sweep(store, tree, task, buckets, way == 1, way < 0)
            bucket = buckets[place] if ending != FINISHED else NOWHERE
    posteriors = by_state(along_axes, slots, tree.sizes, left.alive, left.state_start, queried)
    return ending, bucket, log10_z, posteriors, records, ledger[0]["peak"], ledger[0]["wanted"], loading


@kernel
def total_scale(facts: NDArray[Any], home: Ints) -> float:
    """log10 Z, after the way up and before the way down. A table in no bucket is then all scale."""
    total = 0.0
    for table in range(len(home)):
        if home[table] == NOWHERE:
            total += facts[table]["scale"]
    return total / math.log(10)


@kernel
def by_state(
    along_axes: Floats, slots: Ints, sizes: Ints, alive: Bools, state_start: Ints, queried: Bools
) -> Floats:
    """The posterior of each state, from those along the variables' axes. It is NaN if not queried."""
    posteriors = np.empty(len(alive), np.float64)
    for variable in range(len(sizes)):
        first, total = state_start[variable], 0.0
        if not queried[variable]:
            posteriors[first : state_start[variable + 1]] = np.nan
            continue
        for state in range(first, state_start[variable + 1]):
            found = along_axes[first + slots[state]] if sizes[variable] > 1 else 1.0
            posteriors[state] = found if alive[state] else 0.0
            total += posteriors[state]
        # Dividing by the sum keeps rounding from taking a certain state past one.
        for state in range(first, state_start[variable + 1]):
            posteriors[state] /= total
    return posteriors
