"""Why a state went: following removals back to observations and to zeros in tables."""

from collections.abc import Iterable

import numpy as np

from bucketscope.engine.arrays import Ints
from bucketscope.engine.model.problem import Problem
from bucketscope.engine.propagation.gac import Propagation

OBSERVED_AWAY = -1


def removal_times(problem: Problem, propagation: Propagation) -> Ints:
    """Per state: the number of its removal, `OBSERVED_AWAY`, or the count of removals if it is alive."""
    removals = propagation.removals
    times = np.where(problem.allowed, len(removals), OBSERVED_AWAY)
    times[problem.state_start[removals[:, 0]] + removals[:, 1]] = np.arange(len(removals))
    return times


def causes(
    problem: Problem, propagation: Propagation, variable: int, states: Iterable[int]
) -> tuple[list[int], list[int]]:
    """The observations (as indices of findings) and the removals that suffice to remove these states."""
    times = removal_times(problem, propagation)
    pending = [problem.state_start[variable] + state for state in states]
    used = np.zeros(len(times), dtype=np.bool_)
    used[pending] = True
    while pending:
        time = times[pending.pop()]
        if time == OBSERVED_AWAY:
            continue
        owner, state, table, _ = propagation.removals[time]
        scope = problem.tables.scope(table)
        rows = problem.tables.states(table)
        supports = rows[rows[:, scope.index(owner)] == state] + problem.state_start[scope]
        # Each row that supported the state had already lost another of its states. Prefer one that
        # is in the chain anyway, and otherwise the earliest, whose own chain tends to be shortest.
        supports = supports[~(used[supports] & (times[supports] < time)).any(axis=1)]
        blamed = np.unique(supports[np.arange(len(supports)), times[supports].argmin(axis=1)])
        used[blamed] = True
        pending.extend(blamed)
    observed = set(np.searchsorted(problem.state_start, np.flatnonzero(used & ~problem.allowed), "right") - 1)
    observations = [i for i, f in enumerate(problem.findings) if f.is_observation and f.scope[0] in observed]
    return observations, sorted(times[used & problem.allowed].tolist())
