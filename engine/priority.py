"""A priority queue over the items 0..n-1 for compiled code: a tournament in which the lowest key wins."""

from typing import NamedTuple

import numpy as np

from bucketscope.engine.arrays import Floats, Ints
from bucketscope.engine.compiled import subroutine, uncounted


class Queue(NamedTuple):
    """The winner of each match, and its key. Match 1 is the final, and item i enters at n + i."""

    winners: Ints
    keys: Floats


@subroutine
def new_queue(keys: Floats) -> Queue:
    """Ties go to the first item. An item leaves by taking an infinite key."""
    count = len(keys)
    winners, lowest = np.empty(2 * count, np.int64), np.empty(2 * count, np.float64)
    for item in range(count):
        winners[count + item], lowest[count + item] = item, keys[item]
    for match in range(count - 1, 0, -1):
        one, other = 2 * match, 2 * match + 1
        won = one + _beats(lowest[other], winners[other], lowest[one], winners[one])
        winners[match], lowest[match] = winners[won], lowest[won]
    return Queue(winners, lowest)


@subroutine
@uncounted
def key_of(queue: Queue, item: int) -> float:
    return queue.keys[len(queue.keys) // 2 + item]


@subroutine
@uncounted
def set_key(queue: Queue, item: int, key: float) -> None:
    winners, keys = queue
    one = np.uint64(1)
    match = np.uint64(len(keys) // 2 + item)
    keys[match] = key
    while match > one:
        rival, rivals_key = winners[match ^ one], keys[match ^ one]
        item = rival if _beats(rivals_key, rival, key, item) else item
        key = min(key, rivals_key)
        match >>= one
        winners[match], keys[match] = item, key


@subroutine
def _beats(key: float, item: int, other_key: float, other: int) -> bool:
    return (key < other_key) | ((key == other_key) & (item < other))
