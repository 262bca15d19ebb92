"""Finding the barren variables: those that sum out to one because nothing below them matters."""

import numpy as np

from bucketscope.engine.arrays import Bools, Ints
from bucketscope.engine.compiled import kernel
from bucketscope.engine.model.problem import Problem


def relevant(problem: Problem, queried: Bools) -> tuple[Bools, Bools]:
    """Flags for the variables and for the tables that are left when the barren ones are dropped."""
    network = problem.network
    variables = np.ones(len(problem.names), dtype=np.bool_)
    tables = np.ones(problem.table_count, dtype=np.bool_)
    if network.kind == "bayesian":
        count = len(network.names)
        # A table whose rows do not sum to one weighs its parents, just as evidence would.
        needed = queried[:count] | ~network.normalised
        needed[[v for finding in problem.findings for v in finding.scope]] = True
        _add_ancestors(problem.tables.column_start, problem.tables.variables, needed)
        variables[:count] = tables[:count] = needed
    return variables, tables


@kernel
def _add_ancestors(column_start: Ints, variables: Ints, needed: Bools) -> None:
    stack = np.empty(len(needed), np.int64)
    height = 0
    for variable in range(len(needed)):
        if needed[variable]:
            stack[height] = variable
            height += 1
    while height:
        height -= 1
        child = stack[height]
        for column in range(column_start[child], column_start[child + 1]):
            if not needed[variables[column]]:
                needed[variables[column]] = True
                stack[height] = variables[column]
                height += 1
