"""Cutting a dense bucket into blocks that fit the first-level cache, and finding its tables' entries.

A block has a row per state of the bucket's variable, and a column per setting of the last few axes. The
other axes say which block it is: the fast ones change from each block to the next, and the slow ones seldom.
"""

from typing import NamedTuple

import numpy as np

from bucketscope.engine.arrays import Ints
from bucketscope.engine.compiled import kernel, subroutine, uncounted
from bucketscope.engine.planning.tree import Tree, bucket_inputs, bucket_scope, table_scope
from bucketscope.engine.shelf import Shelf, hold_at_least, view

# A table's row of `Blocks.tables`. Along a block's row it stays put, or moves on by one entry a column,
# for RUN columns at a time; STEP says which. It is STEADY if no fast axis is its own.
START, STRIDE, RUN, STEP, STEADY = range(5)
SHORTEST_RUN = 16  # that is worth a vector loop

_BLOCK_CELLS = 2048
_SHORTEST_ROW = 8  # a block grows past the cache to have this many columns,
_LARGE_BLOCK = 2**17  # but past this many cells only to have one axis, which an input has too
_MOST_OFFSETS = 2**20
_ENOUGH_REPEATS = 32  # blocks that share the product of the steady inputs


class Blocks(NamedTuple):
    """Each array has a row per input and then one for the message, but for `axes`."""

    tables: Ints
    strides: Ints  # along each axis of the bucket
    offsets: Ints  # at each column; if the message's are out of order, a last row is their inverse
    axes: Ints  # rows: the axes from slowest to fastest, their sizes, and their present settings
    fast: int  # the place in `axes` of the first fast axis
    split: int  # and of the first that is within a block


@kernel
@uncounted
def block_shape(tree: Tree, bucket: int) -> tuple[int, int, int]:
    """A block's rows and columns, and the first axis that is within it."""
    scope, sizes = bucket_scope(tree, bucket), tree.sizes
    states, split, width = sizes[scope[0]], len(scope), 1
    inputs = len(bucket_inputs(tree, bucket))
    while split > 1:
        wider = width * sizes[scope[split - 1]]
        most_cells = _BLOCK_CELLS if width >= _SHORTEST_ROW else _LARGE_BLOCK
        if (width > 1 and states * wider > most_cells) or inputs * wider > _MOST_OFFSETS:
            break
        split, width = split - 1, wider
    return states, width, split


@subroutine
def _room(shelf: Shelf, place: int, tables: int, rank: int, width: int) -> tuple[Ints, Ints, Ints, Ints]:
    hold_at_least(shelf, place, tables * (5 + rank + width) + width + 3 * rank)
    return (
        view(shelf, place, (tables, 5), np.int64, 0),
        view(shelf, place, (tables, rank), np.int64, tables * 5),
        view(shelf, place, (tables + 1, width), np.int64, tables * (5 + rank)),
        view(shelf, place, (3, rank), np.int64, tables * (5 + rank + width) + width),
    )


@subroutine
@uncounted
def lay_out(tree: Tree, bucket: int, first_free: int, shelf: Shelf, place: int) -> Blocks:
    """Work in a place on the shelf. The axes before `first_free` stay the slowest, and in their order."""
    scope, inputs = bucket_scope(tree, bucket), bucket_inputs(tree, bucket)
    states, width, split = block_shape(tree, bucket)
    tables, strides, offsets, axes = _room(shelf, place, len(inputs) + 1, len(scope), width)
    for axis in range(len(scope)):
        axes[0, axis], axes[1, axis], axes[2, axis] = axis, tree.sizes[scope[axis]], 0
    for k in range(len(tables)):
        own = table_scope(tree, inputs[k] if k < len(inputs) else tree.first_message + bucket)
        own_axis, stride = len(own) - 1, 1
        for axis in range(len(scope) - 1, -1, -1):
            is_own = own_axis >= 0 and scope[axis] == own[np.uint64(own_axis)]
            strides[k, axis] = stride if is_own else 0
            stride *= axes[1, axis] if is_own else 1
            own_axis -= is_own
        tables[k, START], tables[k, STRIDE], tables[k, STEADY] = 0, strides[k, 0], False
    blocks, fast = Blocks(tables, strides, offsets, axes, split, split), split
    _address(blocks)
    if split > 1 and states * width <= _LARGE_BLOCK:  # steady inputs take two more blocks
        fast = _choose_fast_axes(blocks, first_free)
        _straighten(blocks)
    return Blocks(tables, strides, offsets, axes, fast, split)


@subroutine
@uncounted
def _address(blocks: Blocks) -> None:
    tables, strides, offsets, axes = blocks[:4]
    for k in range(len(tables)):
        filled = run = 1
        offsets[k, 0] = 0
        step = min(1, strides[k, axes[0, axes.shape[1] - 1]]) if blocks.split < axes.shape[1] else 0
        for place in range(axes.shape[1] - 1, blocks.split - 1, -1):
            size, stride = axes[1, place], strides[k, axes[0, place]]
            for state in range(1, size):
                for column in range(filled):
                    offsets[k, np.uint64(state * filled + column)] = offsets[k, column] + state * stride
            run *= size if run == filled and stride == step * run else 1
            filled *= size
        tables[k, RUN], tables[k, STEP] = run, step


@subroutine
@uncounted
def _cost(blocks: Blocks, k: int) -> int:
    """Of multiplying a block by input k."""
    run, step = blocks.tables[k, RUN], blocks.tables[k, STEP]
    return 0 if step == 0 and run == blocks.offsets.shape[1] else 1 if run >= SHORTEST_RUN else 4


@subroutine
@uncounted
def _choose_fast_axes(blocks: Blocks, first_free: int) -> int:
    """Take the axes that leave the costliest inputs steady."""
    tables, strides, _, axes = blocks[:4]
    for k in range(len(tables) - 1):
        tables[k, STEADY] = _cost(blocks, k) > 0
    fast, repeats = blocks.split, 1
    while fast > first_free:
        best, least = 0, np.inf
        for place in range(first_free, fast):
            cost = 0.0
            for k in range(len(tables) - 1):
                if tables[k, STEADY] and strides[k, axes[0, place]]:
                    cost += _cost(blocks, k)
            if cost <= least:
                best, least = place, cost
        if least * repeats > _ENOUGH_REPEATS:
            break
        fast -= 1
        _move(axes, best, fast)
        repeats *= axes[1, fast]
        for k in range(len(tables) - 1):
            tables[k, STEADY] &= strides[k, axes[0, fast]] == 0
    return fast


@subroutine
@uncounted
def _straighten(blocks: Blocks) -> None:
    """If just one input changes with each block, order the columns to read it in long runs."""
    tables, strides, offsets, axes = blocks[:4]
    lead = changing = 0
    for k in range(len(tables) - 1):
        if not tables[k, STEADY] and _cost(blocks, k):
            lead, changing = k, changing + 1
    if changing != 1 or tables[lead, RUN] >= SHORTEST_RUN:
        return
    width, own = offsets.shape[1], offsets[lead, offsets.shape[1] - 1] + 1
    if max(own, width // own) < SHORTEST_RUN:
        return
    place = blocks.split
    for _ in range(blocks.split, axes.shape[1]):
        if (strides[lead, axes[0, place]] > 0) == (own >= width // own):
            _move(axes, place, axes.shape[1] - 1)
        else:
            place += 1
    _address(blocks)
    for column in range(width):
        offsets[len(tables), offsets[len(tables) - 1, column]] = column


@subroutine
@uncounted
def _move(axes: Ints, place: int, later: int) -> None:
    for row in range(2):
        moved = axes[row, place]
        for between in range(place, later):
            axes[row, between] = axes[row, between + 1]
        axes[row, later] = moved


@subroutine
@uncounted
def advance(blocks: Blocks, first: int, end: int, steps: int) -> bool:
    """Count on by some settings of the axes at these places. False if that passes the last setting."""
    tables, strides, _, axes = blocks[:4]
    for place in range(end - 1, first - 1, -1):
        setting, steps = axes[2, place] + steps, 0
        if setting >= axes[1, place]:
            steps, setting = divmod(setting, axes[1, place])
        for k in range(len(tables)):
            tables[k, START] += (setting - axes[2, place]) * strides[k, axes[0, place]]
        axes[2, place] = setting
        if steps == 0:
            return True
    return False
