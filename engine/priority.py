"""A priority queue over the items 0..n-1 for compiled code: a tournament in which the lowest key wins."""

import numpy as np

from bucketscope.engine.arrays import Floats, Ints
from bucketscope.engine.compiled import subroutine


@subroutine
def tournament(keys: Floats) -> Ints:
    """The winners of every match; `winners[1]` won overall. An item leaves by taking an infinite key."""
    count = len(keys)
    winners = np.empty(2 * count, np.int64)
    for item in range(count):
        winners[count + item] = item
    for match in range(count - 1, 0, -1):
        winners[match] = _winner(keys, winners[2 * match], winners[2 * match + 1])
    return winners


@subroutine
def set_key(winners: Ints, keys: Floats, item: int, key: float) -> None:
    keys[item] = key
    match = (len(keys) + item) >> 1
    while match:
        winners[match] = _winner(keys, winners[2 * match], winners[2 * match + 1])
        match >>= 1


@subroutine
def _winner(keys: Floats, one: int, other: int) -> int:
    return one if (keys[one] < keys[other]) | ((keys[one] == keys[other]) & (one < other)) else other
