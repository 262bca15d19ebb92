"""Exact answers to further questions under the same findings."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from bucketscope.engine import checks
from bucketscope.engine.errors import ImpossibleEvidence, InputError
from bucketscope.engine.exact.budget import refuse_if_certain
from bucketscope.engine.exact.elimination import Elimination, eliminate
from bucketscope.engine.inspection.listing import Held
from bucketscope.engine.model.constraint import Constraint
from bucketscope.engine.model.problem import Problem
from bucketscope.engine.planning.plan import Plan
from bucketscope.engine.planning.recipe import ALGORITHMS
from bucketscope.engine.progress import Progress
from bucketscope.engine.run import Run
from bucketscope.engine.wording import count

if TYPE_CHECKING:
    import pandas as pd

MOST_JOINT_CELLS = 10**6


class Explanation(NamedTuple):
    """The heaviest assignment that agrees with the findings. If several tie, it is one of them.

    `log10_weight` is of the product of all tables there: in a Bayesian network, P(states, findings).
    """

    states: dict[str, str]
    log10_weight: float
    log10_posterior: float


def most_probable(run: Run, progress: Progress) -> Explanation:
    """The run's own algorithm, with max for sum. The pass down then puts all the weight on one assignment."""
    plan = run.plan
    recipe = ALGORITHMS["auto"] if plan.recipe.wide_rule else plan.recipe
    order = plan.order if plan.kept.all() else "auto"
    everything = np.ones(len(plan.problem.names), np.bool_)
    maximising = Plan(
        plan.problem, recipe._replace(maximise=True), everything, order, plan.seed, None, plan.memory
    )
    best = eliminate(maximising, progress)
    states = {name: max(marginal, key=marginal.__getitem__) for name, marginal in best.marginals.items()}
    return Explanation(states, best.log10_z, min(0.0, best.log10_z - _exact_log10_z(run, progress)))


def joint(run: Run, variables: str | Iterable[str], progress: Progress) -> pd.Series:
    """The posterior of a table of ones over the variables, which the pass down the tree fills in."""
    import pandas as pd

    network = run.network
    scope = [network.index(name) for name in checks.names(variables)]
    names, shape = [network.names[v] for v in scope], network.cardinalities[scope].tolist()
    if not scope or len(set(scope)) < len(scope):
        raise InputError("A joint posterior is of one or more different variables.")
    if math.prod(shape) > MOST_JOINT_CELLS or len(scope) > 32:
        raise InputError(
            f"That joint has {count(math.prod(shape), 'cell')} over {len(scope)} variables, "
            f"and the limits are {MOST_JOINT_CELLS:,} and 32."
        )
    plan = _replanned(run.plan, [Constraint(names, np.ones(shape, np.bool_))], scope)
    refuse_if_certain(plan)
    elimination, table = Elimination(plan, progress), plan.tree.first_message - 1
    elimination.wanted[table] = True
    elimination.process(np.arange(len(plan.parents)))
    elimination.probabilities()
    held = Held(elimination, table, "joint")
    rows = np.arange(len(held))
    slots = dict(zip(held.variables, held.slots(rows), strict=True))
    posterior = np.zeros(shape)
    places = tuple(plan.axis(v)[slots.get(v, 0 * rows)] for v in scope)
    posterior[places] = 10 ** held.log10(rows)
    index = pd.MultiIndex.from_product([network.state_names[v] for v in scope], names=names)
    return pd.Series(posterior.ravel() / posterior.sum(), index, name="probability")


def log10_probability(run: Run, rule: str | Constraint, progress: Progress) -> float:
    plan = _replanned(run.plan, [rule], [])
    if plan.propagation.emptied >= 0:
        return -math.inf
    try:
        with_rule = eliminate(plan, progress).log10_z
    except ImpossibleEvidence:
        return -math.inf
    return min(0.0, with_rule - _exact_log10_z(run, progress))


def _exact_log10_z(run: Run, progress: Progress) -> float:
    return run.log10_z if run.kind == "exact" else eliminate(_replanned(run.plan, [], []), progress).log10_z


def _replanned(plan: Plan, more: Sequence[str | Constraint], query: Sequence[int]) -> Plan:
    problem = Problem.of_findings(plan.network, plan.findings, more)
    queried = np.isin(np.arange(len(problem.names)), query)
    return Plan(problem, ALGORITHMS["auto"], queried, "auto", plan.seed, None, plan.memory)
