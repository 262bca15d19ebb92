"""Proving findings impossible, and saying which of them are to blame."""

from functools import partial

import numpy as np

from bucketscope.engine.errors import ImpossibleEvidence, TooLarge
from bucketscope.engine.exact.elimination import eliminate
from bucketscope.engine.model.findings import Finding
from bucketscope.engine.model.network import Network
from bucketscope.engine.model.problem import Problem
from bucketscope.engine.planning.plan import Plan
from bucketscope.engine.planning.recipe import ALGORITHMS
from bucketscope.engine.progress import Progress
from bucketscope.engine.propagation.conflict import minimal_conflict
from bucketscope.engine.wording import listing, shortened


def explained(failed: Plan, progress: Progress) -> ImpossibleEvidence:
    progress.enter("finding the conflict")
    is_impossible = partial(proved_impossible, failed.network, failed.memory, progress)
    conflict = minimal_conflict(failed.problem, failed.propagation, is_impossible)
    parts = listing(
        [shortened(f.text) if f.is_observation else f"[{shortened(f.text)}]" for f in conflict], 8
    )
    if not conflict:
        message = "The network gives every assignment a weight of zero, whatever the findings."
    elif len(conflict) == 1:
        message = f"The findings are impossible: {parts} has probability zero."
    else:
        message = f"The findings are impossible: {parts} cannot hold together."
    return ImpossibleEvidence(message, conflict=[finding.given for finding in conflict], plan=failed)


def proved_impossible(
    network: Network, memory: float, progress: Progress, findings: list[Finding], restarts: int | None = None
) -> bool:
    """False if the findings are possible, and also if finding out would take more than `memory`."""
    problem = Problem.of_findings(network, findings)
    plan = Plan(
        problem, ALGORITHMS["auto"], np.zeros(len(problem.names), np.bool_), "auto", 0, restarts, memory
    )
    if plan.propagation.emptied >= 0:
        return True
    if not plan.has_zeros:
        return False
    try:
        eliminate(plan, progress.aside())
    except ImpossibleEvidence:
        return True
    except TooLarge:
        pass
    return False
