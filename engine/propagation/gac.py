"""Generalised arc consistency over the zeros of every table (Larkin and Dechter 2003, Figure 3)."""

from typing import NamedTuple

import numpy as np

from bucketscope.engine.arrays import Bools, Ints
from bucketscope.engine.compiled import integer, kernel, subroutine, uncounted
from bucketscope.engine.model.problem import Problem
from bucketscope.engine.model.tables import FULL, SUPPORTING, Tables, rows_of
from bucketscope.engine.priority import Queue, key_of, new_queue, set_key


class Propagation(NamedTuple):
    """The states left, and how the others went."""

    alive: Bools  # a flag per state
    sizes: Ints  # states left per variable
    removals: Ints  # a row per removal, in order: variable, state, table, check
    checks: int  # tables examined, whether or not that removed anything
    passes: int
    emptied: int  # the variable left with no state, or -1
    live_rows: (
        Ints  # from row_start[t] on, table t's rows with only live states, if it has a zero and lost a row
    )
    live_counts: Ints  # how many such rows each table has


def propagate(problem: Problem, enforce: bool) -> Propagation:
    """Apply the observations and then, if `enforce`, prune until no table can remove another state."""
    alive = problem.allowed.copy()
    return Propagation(alive, *_propagate(problem.tables, problem.state_start, alive, enforce))


class _Domains(NamedTuple):
    state_start: Ints
    alive: Bools
    sizes: Ints
    filtered_at: Ints  # per column, the domain's size when the table's rows were last filtered
    live_rows: Ints
    live_counts: Ints


@kernel
def _propagate(
    tables: Tables, state_start: Ints, alive: Bools, enforce: bool
) -> tuple[Ints, Ints, int, int, int, Ints, Ints]:
    column_start, variables, _, _, row_start, kinds = tables[:6]
    sizes = np.zeros(len(state_start) - 1, np.int64)
    emptied = integer(-1)
    for variable in range(len(sizes)):
        for state in range(state_start[variable], state_start[variable + 1]):
            sizes[variable] += alive[np.uint64(state)]
        if sizes[variable] == 0:
            emptied = variable
    live_rows, live_counts = np.empty(row_start[-1], np.int64), np.empty(len(kinds), np.int64)
    filtered_at = np.empty(len(variables), np.int64)
    for column in range(len(variables)):
        filtered_at[column] = state_start[variables[column] + 1] - state_start[variables[column]]

    # Only a table with a zero can prune. It is due in the pass given by its key; ties go to the
    # first table, so the queue makes the removals of plain passes without their idle checks.
    due = np.empty(len(kinds), np.float64)
    first_watch = np.zeros(len(sizes), np.int64)
    watches = np.empty((len(variables) + 1, 2), np.int64)  # table, next watch on the same variable
    for table in range(len(kinds)):
        live_counts[table], due[table] = row_start[table + 1] - row_start[table], np.inf
        if enforce and kinds[table] != FULL:
            due[table] = 1.0
            for column in range(column_start[table], column_start[table + 1]):
                watches[column + 1, 0], watches[column + 1, 1] = table, first_watch[variables[column]]
                first_watch[variables[column]] = column + 1

    domains = _Domains(state_start, alive, sizes, filtered_at, live_rows, live_counts)
    removals, supported_at = np.empty((len(alive), 4), np.int64), np.zeros(len(alive), np.int64)
    removed, checks, passes, emptied = _prune(
        tables, domains, new_queue(due), first_watch, watches, supported_at, removals, emptied
    )
    _count_rows(tables, domains, enforce and emptied < 0)
    return sizes, removals[:removed], checks, passes, emptied, live_rows, live_counts


@subroutine
@uncounted
def _prune(
    tables: Tables,
    domains: _Domains,
    queue: Queue,
    first_watch: Ints,
    watches: Ints,
    supported_at: Ints,
    removals: Ints,
    emptied: int,
) -> tuple[int, int, int, int]:
    state_start, alive, sizes, filtered_at, live_rows, live_counts = domains
    removed = checks = passes = 0
    while emptied < 0 and queue.keys[1] < np.inf:
        table, passes = queue.winners[1], int(queue.keys[1])
        set_key(queue, table, np.inf)
        checks += 1
        keys, start = rows_of(tables, table)[0], tables.row_start[table]
        _drop_dead_rows(tables, table, keys, domains)
        is_whole = live_counts[table] == len(keys)
        if is_whole and tables.kinds[table] == SUPPORTING:
            continue
        for column in range(tables.column_start[table], tables.column_start[table + 1]):
            variable = tables.variables[column]
            first, shift, mask = state_start[variable], tables.shifts[column], tables.masks[column]
            unsupported = sizes[variable]
            for place in range(live_counts[table]):
                row = place if is_whole else live_rows[np.uint64(start + place)]
                held = np.uint64(first + (keys[np.uint64(row)] >> shift & mask))
                unsupported -= supported_at[held] != checks
                supported_at[held] = checks
                if unsupported == 0:
                    break
            if unsupported == 0:
                continue
            for gone in range(first, state_start[variable + 1]):
                if alive[gone] and supported_at[gone] != checks:
                    alive[gone] = False
                    removals[removed, 0], removals[removed, 1] = variable, gone - first
                    removals[removed, 2], removals[removed, 3] = table, checks
                    removed += 1
            sizes[variable] -= unsupported
            filtered_at[column] = sizes[variable]
            if sizes[variable] == 0:
                emptied = variable
                break
            watch = first_watch[variable]
            while watch:
                other, watch = watches[watch, 0], watches[watch, 1]
                if other != table and key_of(queue, other) == np.inf:
                    set_key(queue, other, float(passes + (other < table)))
    return removed, checks, passes, emptied


@subroutine
@uncounted
def _count_rows(tables: Tables, domains: _Domains, is_filtered: bool) -> None:
    for table in range(len(tables.kinds)):
        if tables.kinds[table] == FULL:
            domains.live_counts[table] = 1
            for column in range(tables.column_start[table], tables.column_start[table + 1]):
                domains.live_counts[table] *= domains.sizes[tables.variables[column]]
        elif not is_filtered:
            _drop_dead_rows(tables, table, rows_of(tables, table)[0], domains)


@subroutine
@uncounted
def _drop_dead_rows(tables: Tables, table: int, keys: Ints, domains: _Domains) -> None:
    state_start, alive, sizes, filtered_at, live_rows, live_counts = domains
    start = tables.row_start[table]
    for column in range(tables.column_start[table], tables.column_start[table + 1]):
        variable = tables.variables[column]
        if filtered_at[column] == sizes[variable]:
            continue
        filtered_at[column] = sizes[variable]
        first, shift, mask = state_start[variable], tables.shifts[column], tables.masks[column]
        end, is_whole = start, live_counts[table] == len(keys)
        for place in range(live_counts[table]):
            row = place if is_whole else live_rows[np.uint64(start + place)]
            live_rows[np.uint64(end)] = row
            end += alive[np.uint64(first + (keys[np.uint64(row)] >> shift & mask))]
        live_counts[table] = end - start
