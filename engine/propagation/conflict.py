"""Narrowing impossible findings down to a minimal conflict."""

from collections.abc import Callable

from bucketscope.engine.model.findings import Finding
from bucketscope.engine.model.problem import Problem
from bucketscope.engine.propagation.gac import Propagation
from bucketscope.engine.propagation.reasons import causes


def minimal_conflict(
    problem: Problem, propagation: Propagation, is_impossible: Callable[[list[Finding]], bool]
) -> list[Finding]:
    """Findings that are impossible together, and possible with any one of them removed."""
    suspects = _suspects(problem, propagation)
    # Dropping halves, then quarters and so on finds k culprits among n findings in about k log n tests.
    chunk = len(suspects)
    while chunk and suspects:
        start = 0
        while start < len(suspects):
            rest = suspects[:start] + suspects[start + chunk :]
            if is_impossible(rest):
                suspects = rest
            else:
                start += chunk
        chunk //= 2
    return suspects


def _suspects(problem: Problem, propagation: Propagation) -> list[Finding]:
    emptied = propagation.emptied
    if emptied < 0:
        return problem.findings
    observations, removals = causes(problem, propagation, emptied, range(problem.sizes[emptied]))
    involved = {
        *observations,
        *(problem.finding_of(table) for table in propagation.removals[removals, 2].tolist()),
    }
    return [finding for index, finding in enumerate(problem.findings) if index in involved]
