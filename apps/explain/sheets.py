"""One page of a table, as the browser shows it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bucketscope.engine.arrays import Floats, Ints
from bucketscope.engine.inspection.listing import Held, Listing, Row
from bucketscope.engine.model.factor import Factor
from bucketscope.engine.planning.plan import Plan
from bucketscope.engine.wording import count, power_of_ten
from bucketscope.viz.story import NEVER

LINES = 8  # so that a bucket's tables fit the window together
HEAVIEST = -1  # in place of a page's first line

_FULL_TABLE_LINES = 16
_LINES_READ_IN_ORDER = 64
_MOST_COLUMNS = 6
_DIGITS, _ALL_DIGITS = 4, 12


class FullTable(Listing):
    """A factor with every state of its variables, pruned or not."""

    def __init__(self, plan: Plan, label: str, factor: Factor) -> None:
        super().__init__(plan, label, factor.scope, sparse=False)
        self._values, self._sizes = factor.values, plan.problem.sizes[self.variables]
        self.nonzero_rows = np.flatnonzero(factor.values)
        self.cells, self.nonzeros = len(factor.values), len(self.nonzero_rows)

    def __len__(self) -> int:
        return self.cells

    def axis_states(self, variable: int) -> list[str]:
        return list(self.plan.problem.state_names[variable])

    def slots(self, rows: Ints) -> Ints:
        strides = self.cells // np.cumprod(self._sizes)
        return rows // strides[:, None] % self._sizes[:, None]

    def log10(self, rows: Ints) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log10(self._values[rows])


class Supports(Listing):
    """The non-zero rows of a table that hold one state. GAC removes the state when all have gone."""

    def __init__(self, table: FullTable, variable: str, state: str) -> None:
        super().__init__(table.plan, f"Rows that allow {variable} = {state}", table.variables, sparse=True)
        self._table, self.cells = table, table.cells
        column = table.scope.index(variable)
        slot = table.axis_states(table.variables[column]).index(state)
        self._rows = table.nonzero_rows[table.slots(table.nonzero_rows)[column] == slot]

    def __len__(self) -> int:
        return len(self._rows)

    def axis_states(self, variable: int) -> list[str]:
        return self._table.axis_states(variable)

    def slots(self, rows: Ints) -> Ints:
        return self._table.slots(self._rows[rows])

    def log10(self, rows: Ints) -> Floats:
        return self._table.log10(self._rows[rows])


def sheet(table: Listing, key: str, start: int | None = None, marked: Sequence[int] = ()) -> dict[str, Any]:
    """The lines from `start` on, or the heaviest rows. A large table opens on those.

    A full table's last variable runs across the page if it has few states, as a CPT is printed.
    """
    across = table.axis_states(table.variables[-1]) if isinstance(table, FullTable) and table.scope else []
    if len(across) > _MOST_COLUMNS:
        across = []
    lines = len(table) // max(len(across), 1)
    per_page = _FULL_TABLE_LINES if isinstance(table, FullTable) else LINES
    if start is None:
        start = HEAVIEST if lines > _LINES_READ_IN_ORDER else 0
    if start == HEAVIEST:
        across, rows = [], table.heaviest(per_page)
    else:
        start = max(min(start, lines - 1), 0)
        rows = table.page(start * max(len(across), 1), per_page * max(len(across), 1))
    width, down = max(len(across), 1), len(table.scope) - bool(across)
    gone_at = _gone_at(table)
    return {
        "key": key,
        "label": table.label,
        "summary": _summary(table),
        "scope": table.scope,
        "across": across,
        "start": start,
        "length": lines,
        "perPage": per_page,
        "marked": list(marked),
        "lines": [
            {
                "states": rows[first].states[:down],
                "cells": [_cell(row, gone_at) for row in rows[first : first + width]],
            }
            for first in range(0, len(rows), width)
        ],
    }


def number(row: Row) -> str:
    return power_of_ten(row.log10, _DIGITS)


def _cell(row: Row, gone_at: list[dict[str, int]]) -> dict[str, Any]:
    steps = [own.get(state, NEVER) for own, state in zip(gone_at, row.states, strict=True)]
    return {
        "row": row.number,
        "text": number(row),
        "exact": power_of_ten(row.log10, _ALL_DIGITS),
        "goneAt": min(steps, default=NEVER),
    }


def _gone_at(table: Listing) -> list[dict[str, int]]:
    """Per variable of the scope, the step that removes each state that goes."""
    plan, network = table.plan, table.plan.network

    def removals(variable: int) -> dict[str, int]:
        states = enumerate(network.state_names[variable], network.state_start[variable])
        return {state: int(plan.steps.removed_at[flat]) for flat, state in states if not plan.alive[flat]}

    return [removals(v) if v < len(network.names) else {} for v in table.variables]


def _summary(table: Listing) -> str:
    cells = count(table.cells, "cell")
    if isinstance(table, Supports):
        return count(len(table), "row") if len(table) else "none: every entry is zero"
    if table.sparse:
        return f"{count(len(table), 'tuple')} of {cells}"
    if isinstance(table, Held | FullTable) and table.nonzeros < table.cells:
        return f"{cells}, {count(table.cells - table.nonzeros, 'zero')}"
    return cells
