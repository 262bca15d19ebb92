"""A rule with its names resolved: whole-number sums over variables' states, joined by logic.

Every comparison is such a sum. `A in {x, y}` numbers A's states and asks for the number of x or y;
`A = B` numbers the states' names and asks for a difference of 0.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bucketscope.engine.arrays import Bools

# int64, or Python's integers in an object array where int64 could overflow.
Totals = NDArray[Any]


class AtMost(NamedTuple):
    bound: int

    def holds(self, totals: Totals) -> Bools:
        return np.asarray(totals <= self.bound)


class OneOf(NamedTuple):
    targets: tuple[int, ...]

    def holds(self, totals: Totals) -> Bools:
        if len(self.targets) == 1:
            return np.asarray(totals == self.targets[0])
        return np.isin(totals, np.array(self.targets, dtype=totals.dtype))


Goal = AtMost | OneOf


@dataclass(slots=True)
class Sum:
    """The weights of the variables' states add up to a total that meets `goal`.

    `weights` has an array per variable of `scope`. The user's numbers were multiplied by `scale`.
    """

    scope: tuple[int, ...]
    weights: list[Totals]
    goal: Goal
    scale: int = 1


@dataclass(slots=True)
class Not:
    scope: tuple[int, ...]
    part: Formula


@dataclass(slots=True)
class Join:
    scope: tuple[int, ...]
    connective: Literal["and", "or", "iff"]
    parts: Sequence[Formula]


# Every scope is in increasing order, so that tables line up without transposing.
Formula = Sum | Not | Join

_COMBINE = {"and": np.logical_and, "or": np.logical_or, "iff": np.equal}


def negate(formula: Formula) -> Formula:
    return formula.part if isinstance(formula, Not) else Not(formula.scope, formula)


def join(connective: Literal["and", "or", "iff"], parts: Sequence[Formula]) -> Formula:
    if len(parts) == 1:
        return parts[0]
    return Join(union(part.scope for part in parts), connective, parts)


def union(scopes: Iterable[tuple[int, ...]]) -> tuple[int, ...]:
    return tuple(sorted({variable for scope in scopes for variable in scope}))


def truth_table(formula: Formula, axes: tuple[int, ...]) -> Bools:
    """Where the formula holds: an axis per variable of `axes`, of length 1 if it is not in the scope."""
    if isinstance(formula, Not):
        return np.logical_not(truth_table(formula.part, axes))
    if isinstance(formula, Join):
        table = truth_table(formula.parts[0], axes)
        for part in formula.parts[1:]:
            table = _COMBINE[formula.connective](table, truth_table(part, axes))
        return table
    first, *others = (
        weights.reshape([-1 if axis == variable else 1 for axis in axes])
        for variable, weights in zip(formula.scope, formula.weights, strict=True)
    )
    return formula.goal.holds(sum(others, first))
