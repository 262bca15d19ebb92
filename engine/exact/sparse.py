"""A bucket of tuple lists: products by hash join, sums by hashing (Larkin and Dechter 2003, Section 6)."""

import numpy as np

from bucketscope.engine.arrays import Floats, Ints
from bucketscope.engine.compiled import subroutine, uncounted
from bucketscope.engine.exact.store import (
    MASK,
    SHIFT,
    WORD,
    Store,
    dense_places,
    key_layout,
    keys_of,
    put,
    reserve,
)
from bucketscope.engine.model.tables import bits_for
from bucketscope.engine.planning.tree import Tree, bucket_inputs, bucket_scope, table_scope
from bucketscope.engine.progress import STOP
from bucketscope.engine.shelf import floats
from bucketscope.engine.vector_math import exp, ln

GAVE_UP = -1

_CACHED_BITS = 14  # of a hash table that stays in the cache at four times the size
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_LOOK_AHEAD = 32  # candidates for the next join; unbounded, a bucket of many inputs would take quadratic time
_MOST_ROWS = 2**31 - 1  # a joined tuple's two sources share a word
_SCRATCH_WORDS = 7  # per hashed tuple: up to four slots, its match, its chain and the chain's length


@subroutine
def sparse_bucket(
    store: Store,
    tree: Tree,
    bucket: int,
    in_logs: bool,
    maximise: bool,
    most_rows: float,
    marginal: Floats,
    counters: Floats,
) -> int:
    """Do what `dense_bucket` does, on tuples. Returns the product's length, or `GAVE_UP`.

    It gives up when a join would pass `most_rows` tuples or the memory budget.
    """
    scope, inputs = bucket_scope(tree, bucket), bucket_inputs(tree, bucket).copy()
    layout = key_layout(tree.sizes, scope)
    words = layout[0, WORD] + 1
    keys = np.zeros((1, words), np.int64)
    values = np.zeros(1, np.float64)
    values[0] = 0.0 if in_logs else 1.0
    joined = np.zeros(words, np.int64)  # the bits of the variables joined so far
    sources = [joined for _ in range(0)]  # per join and tuple: left row << 32 | right row
    traced = 0.0
    for stage in range(len(inputs)):
        best = _least_growth(store, tree, inputs, stage, scope, layout, joined)
        inputs[stage], inputs[best] = inputs[best], inputs[stage]
        own_values = floats(store.values, inputs[stage])
        held = traced + 8.0 * (len(values) * (words + 2) + len(own_values) * (words + _SCRATCH_WORDS))
        if counters[STOP] or not reserve(store.ledger, held):
            return GAVE_UP
        own_keys, shared = _in_layout(store, tree, inputs[stage], scope, layout, joined)
        heads, matches = _match(own_keys, keys, shared)
        chain, rows = _chain(heads, matches)
        if not reserve(store.ledger, held + 8.0 * rows * (words + 2)) or rows > min(most_rows, _MOST_ROWS):
            return GAVE_UP
        new_keys = np.empty((rows, words), np.int64)
        new_values = np.empty(rows, np.float64)
        source = np.empty(rows if len(marginal) else 0, np.int64)
        made = np.uint64(0)
        for left in range(len(values)):
            right, key = matches[left], keys[left, 0]
            while right >= 0:
                match = np.uint64(right)
                new_keys[made, 0] = key | own_keys[match, 0]
                for word in range(1, words):
                    new_keys[made, word] = keys[left, word] | own_keys[match, word]
                new_values[made] = (
                    values[left] + own_values[match] if in_logs else values[left] * own_values[match]
                )
                if len(source):
                    source[made] = left << 32 | right
                made += np.uint64(1)
                right = chain[match]
        keys, values = new_keys, new_values
        sources.append(source)
        traced += 8.0 * len(source)

    rows = len(values)
    if not reserve(store.ledger, traced + 8.0 * rows * (2 * words + 1 + _SCRATCH_WORDS)):
        return GAVE_UP
    own_word, own_shift, own_mask = layout[0, WORD], layout[0, SHIFT], layout[0, MASK]
    joined[own_word] &= ~(own_mask << own_shift)
    groups, message_keys, totals, largest = sum_tuples(keys, values, joined, in_logs, maximise)
    message = tree.first_message + bucket
    if len(marginal) == 0:
        for group in range(len(largest)):
            totals[group] = ln(totals[group]) + largest[group]
        put(store, message, totals, message_keys)
        return rows

    posterior = floats(store.values, message)
    places = dense_places(message_keys, layout[1 : 1 if store.facts[message]["sparse"] else len(layout)])
    for group in range(len(totals)):
        totals[group] = posterior[group if store.facts[message]["sparse"] else places[group]] / totals[group]
    for row in range(rows):
        values[row] *= totals[groups[row]]
        marginal[keys[row, own_word] >> own_shift & own_mask] += values[row]
    for stage in range(len(inputs) - 1, -1, -1):  # undo the joins, handing each tuple's share to its sources
        source = sources[stage]
        theirs = floats(store.values, inputs[stage] + len(tree.home))
        before = np.zeros(len(sources[stage - 1]) if stage else 1, np.float64)
        for row in range(len(source)):
            before[source[row] >> 32] += values[row]
            if len(theirs):
                theirs[source[row] & _MOST_ROWS] += values[row]
        values = before
    return rows


@subroutine
@uncounted
def _least_growth(
    store: Store, tree: Tree, inputs: Ints, stage: int, scope: Ints, layout: Ints, joined: Ints
) -> int:
    """The waiting input with the fewest tuples per setting of the variables joined so far."""
    best, least = stage, np.inf
    for candidate in range(stage, min(len(inputs), stage + _LOOK_AHEAD)):
        growth = float(store.facts[inputs[candidate]]["nonzeros"])
        axis = 0
        for variable in table_scope(tree, inputs[candidate]):
            while scope[axis] != variable:
                axis += 1
            if joined[layout[axis, WORD]] >> layout[axis, SHIFT] & 1:
                growth /= tree.sizes[variable]
        if growth < least:
            best, least = candidate, growth
    return best


@subroutine
def _in_layout(
    store: Store, tree: Tree, table: int, scope: Ints, layout: Ints, joined: Ints
) -> tuple[Ints, Ints]:
    """A table's keys laid out as the bucket's, and its bits that are in `joined`, which gains the rest."""
    own_scope, own_keys = table_scope(tree, table), keys_of(store, table)
    own = key_layout(tree.sizes, own_scope)
    keys = np.zeros((len(own_keys), len(joined)), np.int64)
    shared = np.zeros(len(joined), np.int64)
    axis = 0
    for own_axis in range(len(own_scope)):
        while scope[axis] != own_scope[own_axis]:
            axis += 1
        own_word, own_shift = own[own_axis, WORD], own[own_axis, SHIFT]
        word, shift, mask = layout[axis, WORD], layout[axis, SHIFT], layout[axis, MASK]
        shared[word] |= joined[word] & mask << shift
        joined[word] |= mask << shift
        for row in range(len(keys)):
            keys[row, word] |= (own_keys[row, own_word] >> own_shift & mask) << shift
    return keys, shared


@subroutine
def _match(keys: Ints, probes: Ints, mask: Ints) -> tuple[Ints, Ints]:
    """For each row of `keys`, then of `probes`: the first row of `keys` equal to it under `mask`, or -1."""
    bits = bits_for(len(keys)) + 1
    bits += 2 * (bits < _CACHED_BITS)  # a sparser table has fewer collisions, which are mispredicted
    slots = np.zeros(1 << bits, np.int64)  # row + 1
    found = np.empty(len(keys) + len(probes), np.int64)
    if len(mask) == 1:
        _look_up(keys, probes, mask, slots, bits, found, 1)
    else:
        _look_up(keys, probes, mask, slots, bits, found, len(mask))
    return found[: len(keys)], found[len(keys) :]


@subroutine
@uncounted
def _look_up(keys: Ints, probes: Ints, mask: Ints, slots: Ints, bits: int, found: Ints, words: int) -> None:
    """Given the usual one word as a constant, it is compiled without the loops over words."""
    is_direct = words == 1 and 0 <= mask[0] < len(slots)  # every key has a slot to itself
    for probing in range(2):
        rows = probes if probing else keys
        for row in range(len(rows)):
            mixed = np.uint64(0)
            for word in range(words):
                mixed = (mixed ^ mixed >> np.uint64(32) ^ np.uint64(rows[row, word] & mask[word])) * _GOLDEN
            slot = np.uint64(rows[row, 0] & mask[0]) if is_direct else mixed >> np.uint64(64 - bits)
            while not is_direct:
                held, difference = slots[slot], 0
                for word in range(words):
                    difference |= (rows[row, word] ^ keys[np.uint64(max(held - 1, 0)), word]) & mask[word]
                if (difference == 0) | (held == 0):
                    break
                slot = (slot + np.uint64(1)) & np.uint64(len(slots) - 1)
            first = slots[slot]
            if not probing:
                first = slots[slot] = first if first else row + 1
            found[np.uint64(probing * len(keys) + row)] = first - 1


@subroutine
def _chain(heads: Ints, matches: Ints) -> tuple[Ints, int]:
    """Link each row to the next with the same head, and count the pairs that the join will make."""
    chain = np.empty(len(heads), np.int64)
    lengths = np.zeros(len(heads), np.int64)
    for row in range(len(heads)):
        head = heads[row]
        chain[row] = -1
        if head != row:
            chain[row], chain[head] = chain[head], row
        lengths[head] += 1
    pairs = 0
    for head in matches:
        if head >= 0:
            pairs += lengths[head]
    return chain, pairs


@subroutine
def sum_tuples(
    keys: Ints, values: Floats, kept: Ints, in_logs: bool, maximise: bool
) -> tuple[Ints, Ints, Floats, Floats]:
    """Add up the tuples that agree on the `kept` bits. Returns their groups, with keys and totals.

    Logarithms are first exponentiated in place, relative to each group's largest, which is returned last.
    """
    groups, _ = _match(keys, keys[:0], kept)
    count = 0
    for row in range(len(groups)):
        first, groups[row] = groups[row], count
        groups[row] = groups[np.uint64(first)]
        count += first == row
    largest = np.empty(count if in_logs else 0, np.float64)
    if in_logs:
        for group in range(count):
            largest[group] = -np.inf
        for row in range(len(groups)):
            largest[groups[row]] = max(largest[groups[row]], values[row])
        for row in range(len(groups)):
            values[row] -= largest[groups[row]]
        for row in range(len(groups)):
            values[row] = exp(values[row])
    best = np.zeros(count if maximise else 0, np.int64)  # row + 1
    for row in range(len(groups) if maximise else 0):
        rival = best[groups[row]] - 1
        if rival >= 0 and values[rival] >= values[row]:
            values[row] = 0.0
            continue
        best[groups[row]] = row + 1
        if rival >= 0:
            values[rival] = 0.0
    group_keys = np.empty((count, len(kept)), np.int64)
    totals = np.zeros(count, np.float64)
    for row in range(len(groups)):
        totals[np.uint64(groups[row])] += values[row]
    for word in range(len(kept)):
        for row in range(len(groups)):
            group_keys[np.uint64(groups[row]), word] = keys[row, word] & kept[word]
    return groups, group_keys, totals, largest
