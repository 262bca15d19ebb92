"""The table of algorithms, and the two calls that use it."""

from collections.abc import Iterable
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np

from bucketscope.engine.arrays import Bools
from bucketscope.engine.errors import ImpossibleEvidence, InputError, TooLarge, suggestion
from bucketscope.engine.exact.budget import memory_budget
from bucketscope.engine.exact.elimination import eliminate
from bucketscope.engine.model.findings import Constraints, Evidence, Finding
from bucketscope.engine.model.network import Network
from bucketscope.engine.model.problem import Problem
from bucketscope.engine.planning.order import Order
from bucketscope.engine.planning.plan import Plan
from bucketscope.engine.planning.recipe import EITHER, SPARSE, Recipe
from bucketscope.engine.progress import Progress
from bucketscope.engine.propagation.conflict import minimal_conflict
from bucketscope.engine.run import Run
from bucketscope.engine.wording import listing, shortened

Query = str | Iterable[str] | None

ALGORITHMS = {
    recipe.name: recipe
    for recipe in (
        Recipe("auto", "Auto", form=EITHER, reorder=True, drop_barren=True),
        Recipe("elim-bel", "Elim-Bel", propagate=False, shrink=False),
        Recipe("elim-cpe", "Elim-CPE", shrink=False),
        Recipe("elim-pd", "Elim-PD"),
        Recipe("elim-sparse", "Elim-Sparse", form=SPARSE),
    )
}
_SWITCHES = ("propagate", "reorder", "drop_barren")


def plan(
    network: Network,
    evidence: Evidence = None,
    constraints: Constraints = None,
    query: Query = None,
    algorithm: str = "auto",
    order: Order = "auto",
    seed: int = 0,
    *,
    restarts: int | None = None,
    memory: float | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Plan:
    """Work out what `infer` would do with the same arguments, without allocating a table.

    >>> import bucketscope as bs
    >>> bs.plan(bs.load("asia")).width
    2
    """
    progress = progress or Progress()
    progress.enter("planning")
    recipe = _recipe(algorithm, settings)
    problem = Problem(network, evidence, constraints)
    restarts = None if restarts is None else _whole("restarts", restarts)
    planned = Plan(problem, recipe, _queried(problem, query), order, _whole("seed", seed), restarts)
    if planned.propagation.emptied >= 0:
        raise _explained(planned, memory_budget(memory), progress)
    return planned


def infer(
    network: Network,
    evidence: Evidence = None,
    constraints: Constraints = None,
    query: Query = None,
    algorithm: str = "auto",
    order: Order = "auto",
    seed: int = 0,
    *,
    restarts: int | None = None,
    memory: float | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Run:
    """Find the probability of the findings, and the posterior of each queried variable.

    Args:
        evidence: per variable a state, a set of states or `{state: likelihood}`; or a `.evid` file's path.
        constraints: rules as text, and `Constraint` objects.
        query: a name, a list of names, `[]` for `log10_z` alone, or None for every variable.
        algorithm: a key of `ALGORITHMS`.
        order: a heuristic's name, a list of names (first eliminated first), or an order file's path.
        restarts: further tries of the heuristic. By default their cost is kept in proportion to the run's.
        memory: the budget for tables, in bytes.
        progress: lets another thread watch and cancel the run.
        settings: `propagate`, `reorder` and `drop_barren` override the algorithm's own choice.

    >>> import bucketscope as bs
    >>> run = bs.infer(bs.load("asia"), {"xray": "yes"}, ["lung != bronc"])
    >>> round(run.marginals["lung"]["yes"], 3)
    0.445
    """
    memory, progress = memory_budget(memory), progress or Progress()
    arguments = (network, evidence, constraints, query, algorithm, order, seed)
    planned = plan(*arguments, restarts=restarts, memory=memory, progress=progress, **settings)
    try:
        return eliminate(planned, memory, progress)
    except ImpossibleEvidence:
        pass  # leaving the handler frees the run's tables before the search for a conflict makes more
    raise _explained(planned, memory, progress)


def _recipe(algorithm: str, settings: dict[str, Any]) -> Recipe:
    name = str(algorithm).lower()
    if name not in ALGORITHMS:
        raise InputError(f"There is no algorithm {algorithm!r}.{suggestion(algorithm, list(ALGORITHMS))}")
    for setting, value in settings.items():
        if setting not in _SWITCHES:
            raise InputError(f"{name} has no setting {setting!r}.{suggestion(setting, _SWITCHES)}")
        if value not in (True, False):
            raise InputError(f"{setting} is True or False, not {value!r}.")
    return ALGORITHMS[name]._replace(**{setting: bool(value) for setting, value in settings.items()})  # type: ignore[arg-type]


def _whole(name: str, value: Any) -> int:
    if not isinstance(value, Integral) or int(value) < 0:
        raise InputError(f"{name} is a whole number, 0 or more, not {value!r}.")
    return int(value)


def _queried(problem: Problem, query: Query) -> Bools:
    flags = np.full(len(problem.names), query is None)
    if query is not None:
        names = [query] if isinstance(query, str) or not isinstance(query, Iterable) else query
        flags[[problem.network.index(name) for name in names]] = True
    return flags


def _explained(failed: Plan, memory: float, progress: Progress) -> ImpossibleEvidence:
    progress.enter("finding the conflict")
    is_impossible = partial(_is_impossible, failed.network, memory, progress)
    conflict = minimal_conflict(failed.problem, failed.propagation, is_impossible)
    parts = listing([shortened(f.text if f.is_observation else f"[{f.text}]") for f in conflict], 8)
    if not conflict:
        message = "The network gives every assignment a weight of zero, whatever the findings."
    elif len(conflict) == 1:
        message = f"The findings are impossible: {parts} has probability zero."
    else:
        message = f"The findings are impossible: {parts} cannot hold together."
    return ImpossibleEvidence(message, conflict=[finding.given for finding in conflict], plan=failed)


def _is_impossible(network: Network, memory: float, progress: Progress, findings: list[Finding]) -> bool:
    evidence = {f.given: list(f.weights) for f in findings if f.weights is not None}
    problem = Problem(network, evidence, [f.given for f in findings if not f.is_observation])
    planned = Plan(problem, ALGORITHMS["auto"], _queried(problem, []), "auto", 0, None)
    if planned.propagation.emptied >= 0:
        return True
    if (planned.propagation.live_counts == planned.tree.entries[: problem.table_count])[planned.active].all():
        return False  # no zero is left in any table
    try:
        eliminate(planned, memory, progress)
    except ImpossibleEvidence:
        return True
    except TooLarge:
        pass  # not proved impossible, so the finding under test stays in the conflict
    return False
