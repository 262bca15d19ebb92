"""A bucket of dense tables. The product is formed a block at a time, and never held whole."""

from typing import NamedTuple

import numpy as np

from bucketscope.engine.arrays import Floats, Ints
from bucketscope.engine.compiled import integer, kernel, subroutine, uncounted
from bucketscope.engine.exact.blocks import (
    RUN,
    SHORTEST_RUN,
    START,
    STEADY,
    STEP,
    STRIDE,
    Blocks,
    advance,
    block_shape,
    lay_out,
)
from bucketscope.engine.planning.tree import Tree, bucket_inputs
from bucketscope.engine.progress import DONE, STOP
from bucketscope.engine.shelf import LENGTH, Shelf, floats, hold_at_least, view
from bucketscope.engine.vector_math import exp, ln

SCRATCH_PLACES = 2  # at the end of the shelf


class Share(NamedTuple):
    """Part of a bucket: the settings from `first` to before `end` of its message's first few `axes`."""

    axes: int
    first: int
    end: int


WHOLE = Share(0, 0, 1)


@kernel
@uncounted
def dense_bucket(
    tables: Shelf,
    tree: Tree,
    bucket: int,
    share: Share,
    in_logs: bool,
    maximise: bool,
    weight: float,
    message: Floats,
    marginal: Floats,
    counters: Floats,
) -> float:
    """Going up (`marginal` is empty), fill `message` with the sum of the inputs' product.

    Going down, `message` holds the posterior of its scope. Share that out over the product, and add the
    shares up into `marginal` and into the posterior of each input that has room for one.

    To `maximise`, each sum keeps only its largest term, so the way down follows one best assignment.

    In logs, a `weight` w below one makes the sum a power sum, (sum of f**(1/w))**w. The way down then
    returns the entropy of the bucket's variable given the rest, which is the derivative by w.
    """
    inputs, posteriors, down = bucket_inputs(tree, bucket), len(tree.home), len(marginal) > 0
    states, width, _ = block_shape(tree, bucket)
    blocks = lay_out(tree, bucket, 1 + share.axes, tables, len(tables) - 1)
    has_steady = gathers = False
    for k in range(len(inputs)):
        has_steady |= blocks.tables[k, STEADY] != 0
        gathers |= blocks.tables[k, STEADY] and tables[inputs[k] + posteriors, LENGTH] > 0
    gathers &= down
    scratch = len(tables) - 2
    hold_at_least(tables, scratch, (states * (1 + has_steady + gathers) + 4) * width)
    rows = view(tables, scratch, (4, width), np.float64, 0)
    total, largest, moment, posterior = rows[0], rows[1], rows[2], rows[3]
    product = view(tables, scratch, (states, width), np.float64, 4 * width)
    steady = view(tables, scratch, (states * has_steady, width), np.float64, (4 + states) * width)
    gathered = view(tables, scratch, (states * gathers, width), np.float64, (4 + 2 * states) * width)

    entropy, one, step = 0.0, 0.0 if in_logs else 1.0, integer(1)
    advance(blocks, step, 1 + share.axes, share.first)
    for _ in range(share.first, share.end):
        is_slow_left = True
        while is_slow_left:
            if has_steady:  # these inputs are multiplied once for many blocks
                _fill(steady, one)
                _fill(gathered, 0.0)
                for k in range(len(inputs)):
                    if blocks.tables[k, STEADY]:
                        _multiply(steady, floats(tables, inputs[k]), blocks, k, in_logs)
            is_fast_left = True
            while is_fast_left:
                _form_product(product, steady, tables, inputs, blocks, in_logs)
                if in_logs:
                    _leave_logs(product, 1 / weight, largest, moment)
                if maximise:
                    _keep_largest(product)
                _add_rows(product, total)
                if down:
                    _exchange(message, posterior, blocks, down)
                    for column in range(width if weight < 1 else 0):
                        at_least_one = max(total[column], 1.0)
                        entropy += posterior[column] * (ln(at_least_one) - moment[column] / at_least_one)
                    _share_out(product, total, posterior, marginal, gathered)
                    _collect(product, tables, inputs, posteriors, blocks, integer(0))
                else:
                    for column in range(width if in_logs else 0):
                        total[column] = weight * ln(total[column]) + largest[column]
                    _exchange(message, total, blocks, down)
                counters[DONE] += states * width
                if counters[STOP]:
                    return entropy
                is_fast_left = advance(blocks, blocks.fast, blocks.split, step)
            if gathers:
                _collect(gathered, tables, inputs, posteriors, blocks, integer(1))
            is_slow_left = advance(blocks, 1 + share.axes, blocks.fast, step)
        advance(blocks, step, 1 + share.axes, step)
    return entropy


@subroutine
@uncounted
def _fill(block: Floats, value: float) -> None:
    for state in range(len(block)):
        for column in range(block.shape[1]):
            block[state, column] = value


@subroutine
def _times(one: float, other: float, in_logs: bool) -> float:
    return one + other if in_logs else one * other


@subroutine
@uncounted
def _form_product(
    product: Floats, steady: Floats, tables: Shelf, inputs: Ints, blocks: Blocks, in_logs: bool
) -> None:
    (states, width), own = product.shape, blocks.tables
    for state in range(states):
        level = 0.0 if in_logs else 1.0  # the product of the inputs that are the same all along the row
        for k in range(len(inputs)):
            if own[k, RUN] == width and own[k, STEP] == 0:
                value = floats(tables, inputs[k])[np.uint64(own[k, START] + state * own[k, STRIDE])]
                level = _times(level, value, in_logs)
        for column in range(0 if len(steady) else width):
            product[state, column] = level
        for column in range(width if len(steady) else 0):
            product[state, column] = _times(level, steady[state, column], in_logs)
    for k in range(len(inputs)):
        if (own[k, RUN] < width or own[k, STEP]) and not own[k, STEADY]:
            _multiply(product, floats(tables, inputs[k]), blocks, k, in_logs)


@subroutine
@uncounted
def _multiply(product: Floats, table: Floats, blocks: Blocks, k: int, in_logs: bool) -> None:
    own, offsets, (states, width) = blocks.tables[k], blocks.offsets[k], product.shape
    start, stride, run, step = own[START], own[STRIDE], own[RUN], own[STEP]
    for state in range(states):
        row, cells = table[np.uint64(start + state * stride) :], product[state]
        # Unsigned indices spare the test for negative ones, which would stop these loops vectorising.
        if run < SHORTEST_RUN:
            for column in range(width):
                cells[column] = _times(cells[column], row[np.uint64(offsets[column])], in_logs)
            continue
        for first in range(0, width, run):
            offset = offsets[np.uint64(first)]
            level = row[np.uint64(offset)]
            for column in range(run):
                value = row[np.uint64(offset + column)] if step else level
                cells[np.uint64(first + column)] = _times(cells[np.uint64(first + column)], value, in_logs)


@subroutine
@uncounted
def _add_rows(product: Floats, total: Floats) -> None:
    for column in range(len(total)):
        total[column] = product[0, column] + product[1, column]
    for state in range(2, len(product)):
        for column in range(len(total)):
            total[column] += product[state, column]


@subroutine
@uncounted
def _exchange(message: Floats, row: Floats, blocks: Blocks, reading: bool) -> None:
    """Copy a block's part of the message to a row, or from it."""
    k = len(blocks.tables) - 1
    part, offsets = message[np.uint64(blocks.tables[k, START]) :], blocks.offsets[k if reading else k + 1]
    source, target = (part, row) if reading else (row, part)
    if blocks.tables[k, RUN] == len(row):
        for column in range(len(row)):
            target[column] = source[column]
    else:
        for column in range(len(row)):
            target[column] = source[np.uint64(offsets[column])]


@subroutine
@uncounted
def _share_out(product: Floats, total: Floats, posterior: Floats, marginal: Floats, gathered: Floats) -> None:
    for column in range(len(total)):
        total[column] = posterior[column] / total[column] if total[column] > 0 else 0.0
    for state in range(len(product)):
        mass = 0.0
        for column in range(len(total)):
            product[state, column] *= total[column]
            mass += product[state, column]
        marginal[state] += mass
        for column in range(len(total) if len(gathered) else 0):
            gathered[state, column] += product[state, column]


@subroutine
@uncounted
def _collect(
    belief: Floats, tables: Shelf, inputs: Ints, posteriors: int, blocks: Blocks, steady: int
) -> None:
    """Add a block to the posteriors of the steady inputs, or of the others."""
    states, width = belief.shape
    for k in range(len(inputs)):
        own, offsets, posterior = blocks.tables[k], blocks.offsets[k], floats(tables, inputs[k] + posteriors)
        start, stride, run, step = own[START], own[STRIDE], own[RUN], own[STEP]
        for state in range(states if len(posterior) and own[STEADY] == steady else 0):
            row, cells = posterior[np.uint64(start + state * stride) :], belief[state]
            if step == 0 and run > 1:
                for first in range(0, width, run):
                    mass = 0.0
                    for column in range(run):
                        mass += cells[np.uint64(first + column)]
                    row[np.uint64(offsets[np.uint64(first)])] += mass
            elif run < SHORTEST_RUN:
                for column in range(width):
                    row[np.uint64(offsets[column])] += cells[column]
            else:
                for first in range(0, width, run):
                    offset = offsets[np.uint64(first)]
                    for column in range(run):
                        row[np.uint64(offset + column)] += cells[np.uint64(first + column)]


@subroutine
@uncounted
def _keep_largest(product: Floats) -> None:
    states, width = product.shape
    for column in range(width):
        best = 0
        for state in range(1, states):
            loser = state
            if product[state, column] > product[best, column]:
                best, loser = state, best
            product[loser, column] = 0.0


@subroutine
@uncounted
def _leave_logs(product: Floats, power: float, largest: Floats, moment: Floats) -> None:
    """Exponentiate each column relative to its largest entry, to a power. `moment` gets its sum of x ln x."""
    states, width = product.shape
    for column in range(width):
        largest[column] = -1e300  # finite, so that a column of zeros stays zero
        moment[column] = 0.0
    for state in range(states):
        for column in range(width):
            largest[column] = max(largest[column], product[state, column])
    for state in range(states):
        for column in range(width):
            exponent = max((product[state, column] - largest[column]) * power, -1e300)
            product[state, column] = exp(exponent)
            moment[column] += exponent * product[state, column]
