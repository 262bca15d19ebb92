"""Turn a formula into 0/1 tables: one if it is short, else a chain of small ones.

There is one kind of chain. It adds up terms, with a hidden variable for the running total after each, and
tests the last total. A sum's terms are its variables. The terms of `and`, `or` and `<->` are the truth values
of their parts, and a part that is itself too long is the end of a chain of its own.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bucketscope.engine.arrays import Ints
from bucketscope.engine.errors import TooLarge
from bucketscope.engine.model.factor import Factor
from bucketscope.engine.model.rules.formula import (
    AtMost,
    Formula,
    Goal,
    Join,
    Not,
    OneOf,
    Sum,
    Totals,
    join,
    negate,
    truth_table,
    union,
)
from bucketscope.engine.model.rules.limits import TableLimits
from bucketscope.engine.model.rules.partial_sums import (
    FAILS,
    HOLDS,
    Remainder,
    outlook,
    remainders,
    state_names,
)


class _Table(NamedTuple):
    """An axis per variable of `scope`, which is in increasing order."""

    scope: tuple[int, ...]
    values: Totals


# A link repeats a term's cells for the few states of the hidden variables on either side.
_LINK_GROWTH = 8
# A chain starts from its first variable itself, unless a hidden one would save much.
_FEW_STATES = 8
_BYTES_PER_CELL = 8
# `and` counts +1 for each false part; the others count -1 for each true part. With each goal on that count
# goes the way to merge parts over the same variables into one term.
_COUNTING: dict[str, tuple[Goal, np.ufunc]] = {
    "and": (AtMost(0), np.maximum),
    "or": (AtMost(-1), np.minimum),
    "iff": (OneOf((0, -2)), np.add),
}


class Tabulator:
    """Collects one rule's tables. Hidden variables are numbered on from the network's own."""

    def __init__(self, cardinalities: Ints, limits: TableLimits) -> None:
        self.auxiliaries: list[tuple[str, ...]] = []
        self._cardinalities: list[int] = cardinalities.tolist()
        self._first_hidden = len(cardinalities)
        self._limits = limits
        self._cells_used = 0
        self._required: list[_Table] = []
        # Each hidden variable's state as a function of earlier variables. Expanded only once all of it fits.
        self._definitions: list[_Table] = []

    def require(self, formula: Formula) -> None:
        for piece in self._pieces(formula):
            table = self._truth(piece)
            self._spend(table.values.size)
            self._required.append(table)

    def factors(self, first_auxiliary: int) -> tuple[Factor, ...]:
        tables = [
            _Table((*scope, hidden), states[..., None] == np.arange(self._cardinalities[hidden]))
            for hidden, (scope, states) in enumerate(self._definitions, start=self._first_hidden)
        ]
        shift = first_auxiliary - self._first_hidden
        return tuple(
            Factor(tuple([v if v < self._first_hidden else v + shift for v in scope]), values)
            for scope, values in tables + self._required
        )

    def _pieces(self, formula: Formula) -> list[Formula]:
        """What can be required separately. Parts over the same variables stay together, to prune more."""
        if self._stays_whole(formula):
            return [formula]
        by_scope: dict[tuple[int, ...], list[Formula]] = {}
        for part in self._conjuncts(formula):
            by_scope.setdefault(part.scope, []).append(part)
        pieces: list[Formula] = []
        for parts in by_scope.values():
            together = join("and", parts)
            pieces += [together] if self._stays_whole(together) else parts
        return pieces

    def _conjuncts(self, formula: Formula) -> Iterator[Formula]:
        inner = formula.part if isinstance(formula, Not) else formula
        negated = inner is not formula
        divisible = "or" if negated else "and"
        if isinstance(inner, Join) and inner.connective == divisible and not self._stays_whole(formula):
            for part in inner.parts:
                yield from self._conjuncts(negate(part) if negated else part)
        else:
            yield formula

    def _stays_whole(self, formula: Formula) -> bool:
        if len(formula.scope) > self._limits.whole_variables:
            return False
        is_sum = isinstance(formula.part if isinstance(formula, Not) else formula, Sum)
        indivisible = len(formula.scope) <= (3 if is_sum else 2)
        cells = self._cells(formula.scope)
        return cells <= self._limits.whole_cells or (indivisible and cells <= self._limits.indivisible_cells)

    def _truth(self, formula: Formula) -> _Table:
        """Where the formula holds, over its own variables or over the last link of its chain."""
        if self._stays_whole(formula):
            self._check_room(self._cells(formula.scope))
            return _Table(formula.scope, truth_table(formula, formula.scope))
        if isinstance(formula, Not):
            scope, holds = self._truth(formula.part)
            return _Table(scope, np.logical_not(holds))
        if isinstance(formula, Sum):
            terms = [_Table((v,), own) for v, own in zip(formula.scope, formula.weights, strict=True)]
            return self._chain(terms, formula.goal, formula.scale)
        return self._logical_chain(formula)

    def _logical_chain(self, formula: Join) -> _Table:
        goal, merge = _COUNTING[formula.connective]
        terms: dict[tuple[int, ...], Totals] = {}
        for part in sorted(formula.parts, key=lambda part: part.scope):
            scope, holds = self._compact(self._truth(part))
            count = np.subtract(int(formula.connective == "and"), holds, dtype=np.int64)
            terms[scope] = merge(terms[scope], count) if scope in terms else count
        return self._chain([_Table(*term) for term in terms.items()], goal, scale=1)

    def _compact(self, truth: _Table) -> _Table:
        """A large truth table becomes a hidden variable, so that the link that uses it stays small."""
        if truth.values.size <= max(2, self._limits.whole_cells // _LINK_GROWTH):
            return truth
        hidden = self._define(truth.scope, truth.values.astype(np.int64), (FAILS, HOLDS))
        return _Table((hidden,), np.array([False, True]))

    def _chain(self, terms: list[_Table], goal: Goal, scale: int) -> _Table:
        total = terms[0]
        for term, remainder in zip(terms[1:], remainders([t.values for t in terms[1:]]), strict=True):
            total = self._add(self._summarise(total, goal, remainder, scale), term)
        return _Table(total.scope, goal.holds(np.asarray(total.values)))

    def _summarise(self, total: _Table, goal: Goal, remainder: Remainder, scale: int) -> _Table:
        """The running total as a function of one variable, with a state for each outlook it can have."""
        if len(total.scope) <= 1 and total.values.size <= _FEW_STATES:
            return total
        reached, which = np.unique(total.values, return_inverse=True)
        outlooks = [outlook(value, goal, remainder) for value in reached.tolist()]
        groups: dict[int | str, list[int]] = {}
        for key, value in zip(outlooks, reached.tolist(), strict=True):
            groups.setdefault(key, []).append(value)
        if len(total.scope) == 1 and len(groups) == total.values.size:
            return total
        state_of = {key: state for state, key in enumerate(groups)}
        states = np.array([state_of[key] for key in outlooks])[which].reshape(total.values.shape)
        hidden = self._define(total.scope, states, state_names(groups, scale))
        # Any total of a group can stand for it, since all of them end alike.
        return _Table((hidden,), np.array([group[0] for group in groups.values()], dtype=total.values.dtype))

    def _add(self, left: _Table, right: _Table) -> _Table:
        scope = union([left.scope, right.scope])
        self._check_room(self._cells(scope))
        first, second = (
            table.values.reshape([self._cardinalities[v] if v in table.scope else 1 for v in scope])
            for table in (left, right)
        )
        return _Table(scope, first + second)

    def _define(self, scope: tuple[int, ...], states: Ints, names: tuple[str, ...]) -> int:
        self._spend(states.size * len(names))
        self._definitions.append(_Table(scope, states))
        self.auxiliaries.append(names)
        self._cardinalities.append(len(names))
        return len(self._cardinalities) - 1

    def _cells(self, scope: tuple[int, ...]) -> int:
        return math.prod([self._cardinalities[variable] for variable in scope])

    def _spend(self, cells: int) -> None:
        self._check_room(cells)
        self._cells_used += cells

    def _check_room(self, cells: int) -> None:
        needed = self._cells_used + cells
        if needed > self._limits.total_cells:
            raise TooLarge(
                f"Its tables need at least {needed:,} cells, even as a chain, and one rule may have "
                f"{self._limits.total_cells:,}. Try fewer terms, fewer states or rounder coefficients.",
                bytes=needed * _BYTES_PER_CELL,
            )
