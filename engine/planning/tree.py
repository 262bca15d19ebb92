"""The bucket tree: which tables meet in which bucket, worked out from their scopes alone."""

from typing import Any, NamedTuple

import numpy as np

from bucketscope.engine.arrays import Bools, Floats, Ints
from bucketscope.engine.compiled import inlined, kernel, subroutine, uncounted

NOWHERE = -1


class Tree(NamedTuple):
    """Tables are numbered with the problem's first, and then bucket b's message as `first_message + b`.

    A scope lists the variables of size above one, first eliminated first. Table t's is
    `variables[scope_start[t]:scope_end[t]]`, and a bucket's own variable stands just before its message's.
    """

    first_message: int
    sizes: Ints  # per variable: how many states its axis has
    variables: Ints
    scope_start: Ints
    scope_end: Ints
    entries: Floats  # per table: the product of its scope's sizes
    home: Ints  # per table: its bucket, or NOWHERE
    input_start: Ints  # bucket b multiplies inputs[input_start[b]:input_start[b + 1]]
    inputs: Ints

    def scope(self, table: int) -> list[int]:
        return self.variables[self.scope_start[table] : self.scope_end[table]].tolist()

    def inputs_of(self, bucket: int) -> list[int]:
        return sorted(self.inputs[self.input_start[bucket] : self.input_start[bucket + 1]].tolist())


@inlined
def table_scope(tree: Tree, table: int) -> Ints:
    return tree.variables[tree.scope_start[table] : tree.scope_end[table]]


@inlined
def bucket_scope(tree: Tree, bucket: int) -> Ints:
    message = tree.first_message + bucket
    return tree.variables[tree.scope_start[message] - 1 : tree.scope_end[message]]


@inlined
def bucket_inputs(tree: Tree, bucket: int) -> Ints:
    return tree.inputs[tree.input_start[bucket] : tree.input_start[bucket + 1]]


@subroutine
@uncounted
def bucket_cells(tree: Tree, bucket: int) -> float:
    return tree.entries[tree.first_message + bucket] * tree.sizes[bucket_scope(tree, bucket)[0]]


def bucket_tree(
    column_start: Ints, columns: Ints, active: Bools, sizes: Ints, order: Ints
) -> tuple[Tree, Ints]:
    """Put each active table in the bucket of its first variable, and each message likewise.

    Also returns the buckets' variables: those of the order that have an axis.
    """
    room = 4 * (len(columns) + len(order))
    while True:
        arrays: list[Any]
        fitted, kept, *arrays = _build(column_start, columns, active, sizes, order, room)
        if fitted:
            return Tree(len(active), sizes, *arrays), kept
        room *= 8


@kernel
def total_entries(entries: Floats) -> float:
    """NumPy's sum takes several times as long to start."""
    total = 0.0
    for table in range(len(entries)):
        total += entries[table]
    return total


@kernel
def with_ancestors(parents: Ints, buckets: Bools) -> Bools:
    flags = np.zeros(len(buckets), np.bool_)
    for bucket in range(len(buckets)):
        flags[bucket] |= buckets[bucket]
        if flags[bucket] and parents[bucket] != NOWHERE:
            flags[parents[bucket]] = True
    return flags


@kernel
def _build(
    column_start: Ints, columns: Ints, active: Bools, sizes: Ints, given: Ints, room: int
) -> tuple[bool, Ints, Ints, Ints, Ints, Floats, Ints, Ints, Ints]:
    order, length = np.empty(len(given), np.int64), 0
    for variable in given:
        order[length] = variable
        length += sizes[variable] > 1
    order = order[:length]
    first_message = len(active)
    count = first_message + len(order)
    place = np.empty(len(sizes), np.int64)
    latest = np.empty(len(order), np.int64)  # per bucket, the last table put in it
    for bucket in range(len(order)):
        place[order[bucket]] = bucket
        latest[bucket] = NOWHERE
    earlier = np.empty(count, np.int64)  # per table, the one put in its bucket before it
    seen_in = np.zeros(len(sizes), np.int64)
    variables = np.empty(room + len(sizes), np.int64)
    scope_start = np.empty(count, np.int64)
    scope_end = np.empty(count, np.int64)
    entries = np.empty(count, np.float64)
    home = np.empty(count, np.int64)
    input_start = np.zeros(len(order) + 1, np.int64)
    inputs = np.empty(count, np.int64)
    end = placed = 0
    for table in range(count):
        if end > room:
            break
        start = end
        if table < first_message:
            for column in range(column_start[table], column_start[table + 1]):
                if active[table] and sizes[columns[column]] > 1:
                    variables[end] = columns[column]
                    end += 1
        else:
            source = latest[table - first_message]
            while source != NOWHERE:
                inputs[placed] = source
                placed += 1
                for column in range(scope_start[source], scope_end[source]):
                    if seen_in[variables[column]] != table:
                        seen_in[variables[column]] = table
                        variables[end] = variables[column]
                        end += 1
                source = earlier[source]
            input_start[table - first_message + 1] = placed
        for column in range(start + 1, end):  # an insertion sort, since the parts are already sorted
            variable = variables[column]
            while column > start and place[variables[column - 1]] > place[variable]:
                variables[column] = variables[column - 1]
                column -= 1
            variables[column] = variable
        start += table >= first_message
        scope_start[table], scope_end[table] = start, end
        entries[table] = 1.0
        for column in range(start, end):
            entries[table] *= sizes[variables[column]]
        home[table] = NOWHERE
        if start < end:
            home[table] = bucket = place[variables[start]]
            earlier[table], latest[bucket] = latest[bucket], table
    return (
        end <= room,
        order,
        variables[:end],
        scope_start,
        scope_end,
        entries,
        home,
        input_start,
        inputs[:placed],
    )
