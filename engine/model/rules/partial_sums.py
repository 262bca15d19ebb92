"""Which running totals of a long sum need to be told apart."""

import decimal
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bucketscope.engine.model.rules.formula import AtMost, Goal, Totals

HOLDS, FAILS, UNDECIDED = "holds", "fails", "undecided"


class Remainder(NamedTuple):
    """The terms still to come add between `least` and `most`, in multiples of `step` above `least`."""

    least: int
    most: int
    step: int


def remainders(terms: Sequence[Totals]) -> list[Remainder]:
    """For each term, what it and the later ones can add."""
    found = [Remainder(0, 0, 0)]
    for term in reversed(terms):
        values, later = np.unique(term).tolist(), found[-1]
        step = math.gcd(later.step, *(value - values[0] for value in values))
        found.append(Remainder(later.least + values[0], later.most + values[-1], step))
    return found[:0:-1]


def outlook(total: int, goal: Goal, remainder: Remainder) -> int | str:
    """HOLDS or FAILS once the outcome is decided. Totals with equal outlooks end alike, whatever follows."""
    span, step = remainder.most - remainder.least, remainder.step or 1
    if isinstance(goal, AtMost):
        room = goal.bound - total - remainder.least
        return FAILS if room < 0 else HOLDS if room >= span else room // step
    gaps = (target - total - remainder.least for target in goal.targets)
    if not any(0 <= gap <= span and gap % step == 0 for gap in gaps):
        return FAILS
    return total if span else HOLDS


def state_names(groups: dict[int | str, list[int]], scale: int) -> tuple[str, ...]:
    """A name for each outlook, given its totals in increasing order."""
    open_outlooks = sum(not isinstance(key, str) for key in groups)
    return tuple(
        key if isinstance(key, str) else UNDECIDED if open_outlooks == 1 else _span_text(totals, scale)
        for key, totals in groups.items()
    )


def _span_text(totals: list[int], scale: int) -> str:
    # Decimals were typed, so with enough digits the division is exact and the names are distinct.
    exact = decimal.Context(prec=max(map(abs, totals)).bit_length() + scale.bit_length())
    ends = dict.fromkeys((totals[0], totals[-1]))
    return "..".join(f"{exact.divide(total, scale):f}" for total in ends)
