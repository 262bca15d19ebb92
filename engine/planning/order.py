"""Choosing the order in which variables are eliminated, first to last."""

import math
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from types import EllipsisType
from typing import Any

import numpy as np

from bucketscope.engine.arrays import Bools, Ints
from bucketscope.engine.errors import InputError, suggestion
from bucketscope.engine.model.problem import Problem
from bucketscope.engine.planning.greedy import (
    MIN_DEGREE,
    MIN_FILL,
    OUT_OF_ROOM,
    WEIGHTED_MIN_FILL,
    greedy_order,
)

Order = str | os.PathLike[str] | Sequence[str | EllipsisType]

# Restarts take a name's (heuristic, jitter) pairs in turn. Without jitter they only break ties anew.
HEURISTICS = {
    "auto": [(WEIGHTED_MIN_FILL, 0.0), (MIN_FILL, 0.0), (WEIGHTED_MIN_FILL, 1.0), (MIN_FILL, 1.0)],
    "min-fill": [(MIN_FILL, 0.0)],
    "weighted-min-fill": [(WEIGHTED_MIN_FILL, 0.0)],
    "min-degree": [(MIN_DEGREE, 0.0)],
}

# Effort is counted in steps of the greedy pass, not in seconds, so that a seed always gives one order.
_WORK_PER_CELL = 0.1
_WORK_PER_ATTEMPT = 4_000
_MOST_WORK = 60_000_000


def elimination_order(
    problem: Problem, active: Bools, sizes: Ints, order: Order, seed: int, restarts: int | None, needed: Ints
) -> Ints:
    """A heuristic orders the variables whose `sizes` exceed one, as the `active` tables link them.

    A given order must hold those whose size in `needed` exceeds one, or end in `...`.
    """
    if isinstance(order, str) and order in HEURISTICS:
        return _search(problem, active, sizes, HEURISTICS[order], seed, restarts)
    if isinstance(order, os.PathLike) or (
        isinstance(order, str) and (Path(order).suffix or os.path.isfile(order))  # noqa: PTH113 (Path's can raise)
    ):
        from bucketscope.engine.formats.order import read_order

        return _given(problem, needed, read_order(order, problem.network))
    if isinstance(order, str) or not isinstance(order, Iterable) or isinstance(order, set):
        raise InputError(
            f"There is no ordering heuristic or file {order!r}.{suggestion(order, list(HEURISTICS))}"
        )
    names = list(order)
    if names[-1:] == [...]:
        return _search(
            problem, active, sizes, HEURISTICS["auto"], seed, restarts, _indices(problem, names[:-1])
        )
    return _given(problem, needed, names)


def _search(
    problem: Problem,
    active: Bools,
    sizes: Ints,
    variants: list[tuple[int, float]],
    seed: int,
    restarts: int | None,
    first: Sequence[int] = (),
) -> Ints:
    graph = (problem.tables.column_start, problem.tables.variables, active, sizes)
    room = 2 * len(problem.tables.variables) + 64
    noise = np.zeros(len(sizes))
    generator = None
    best, best_cells = None, math.inf
    attempt = spent = 0
    while True:
        if first:
            noise[first] = np.arange(-len(first), 0)
        heuristic, jitter = variants[attempt % len(variants)]
        order, cells, work = greedy_order(*graph, heuristic, noise, jitter, best_cells, room)
        if cells == OUT_OF_ROOM:
            room *= 4
            continue
        if best is None or cells < best_cells:
            best, best_cells = order, cells
        attempt += 1
        spent += work + _WORK_PER_ATTEMPT
        affordable = spent + work <= min(_WORK_PER_CELL * best_cells, _MOST_WORK)
        if not (affordable if restarts is None else attempt <= restarts):
            return best
        generator = generator or np.random.default_rng(seed)
        noise = generator.random(len(sizes))


def _indices(problem: Problem, names: Iterable[Any]) -> list[int]:
    visible = len(problem.network.names)
    hidden = {name: visible + place for place, name in enumerate(problem.names[visible:])}
    order = [hidden.get(str(name)) or problem.network.index(name) for name in names]
    if len(set(order)) < len(order):
        raise InputError(f"The order lists {problem.names[Counter(order).most_common(1)[0][0]]} twice.")
    return order


def _given(problem: Problem, sizes: Ints, names: Iterable[Any]) -> Ints:
    visible, order = len(problem.network.names), _indices(problem, names)
    place = np.full(len(sizes), -1.0)
    place[order] = np.arange(len(order))
    missing = [problem.names[v] for v in np.flatnonzero((sizes > 1) & (place < 0)) if v < visible]
    if missing:
        more = f" and {len(missing) - 5} more" if missing[5:] else ""
        raise InputError(
            f"The order leaves out {', '.join(missing[:5])}{more}. End it with ... to leave the rest open."
        )
    # A long rule's hidden variable goes right after the last variable that is eliminated from its tables.
    unplaced = place < 0
    for table in range(len(problem.network.factors), problem.table_count):
        scope = problem.tables.scope(table)
        after = max((place[v] for v in scope if v < visible and sizes[v] > 1), default=-1.0) + 0.5
        for variable in scope:
            if variable >= visible and unplaced[variable]:
                place[variable] = max(place[variable], after)
    return np.argsort(place, kind="stable")
