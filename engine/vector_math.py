"""exp, ln and a table's range, written so that loops can use vector instructions."""

import math
from typing import Any

import numpy as np

from bucketscope.engine.arrays import Floats
from bucketscope.engine.compiled import subroutine

_LN_2 = math.log(2)
_EXP_SERIES = tuple(1 / math.factorial(power) for power in range(13, -1, -1))
_ATANH_SERIES = tuple(1 / power for power in range(21, 0, -2))
_MANTISSA_BITS, _BIAS = 52, 1023
_BITS_OF_ROOT_HALF = int(np.float64(math.sqrt(0.5)).view(np.int64))
_UNDERFLOW = -708.0
_ALL_BUT_SIGN = 2**63 - 1


@subroutine
def exp(x: float) -> float:
    """For x up to 709. It is zero where the result would be below the normal doubles."""
    within = max(x, _UNDERFLOW)
    twos = np.rint(within * (1 / _LN_2))
    rest, series = within - twos * _LN_2, 0.0
    for coefficient in _EXP_SERIES:
        series = series * rest + coefficient
    power = np.int64((np.int32(twos) + _BIAS) << _MANTISSA_BITS).view(np.float64)
    return series * power if x > _UNDERFLOW else 0.0


@subroutine
def ln(x: float) -> float:
    """For zero and the normal positive doubles."""
    bits = np.float64(x).view(np.int64)
    twos = (bits - _BITS_OF_ROOT_HALF) >> _MANTISSA_BITS
    mantissa = np.int64(bits - (twos << _MANTISSA_BITS)).view(np.float64)
    ratio, series = (mantissa - 1) / (mantissa + 1), 0.0
    for coefficient in _ATANH_SERIES:
        series = series * (ratio * ratio) + coefficient
    return 2 * ratio * series + np.int32(twos) * _LN_2 if x > 0 else -np.inf


@subroutine
def range_above(values: Floats, floor: float) -> tuple[int, float, float]:
    """How many values are above the floor, and the least and the greatest of those."""
    first = _in_order(np.float64(floor).view(np.int64)) + 1
    count, least, greatest = 0, np.uint64(2**64 - 1), first
    for place in range(len(values)):
        rank = _in_order(np.float64(values[place]).view(np.int64))
        count += rank >= first
        # Unsigned, the floor wraps round to the top. A test for it would keep the loop from vectorising.
        least, greatest = min(least, np.uint64(rank) - np.uint64(first)), max(greatest, rank)
    lowest = np.int64(least + np.uint64(first))
    return count, np.int64(_in_order(lowest)).view(np.float64), np.int64(_in_order(greatest)).view(np.float64)


@subroutine
def _in_order(bits: Any) -> Any:
    """Turn a double's bits into an integer that sorts as the double does, or back again."""
    return bits ^ (bits >> 63 & _ALL_BUT_SIGN)
