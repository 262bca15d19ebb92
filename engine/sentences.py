"""The sentence for each kind of step."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from bucketscope.engine.arrays import Ints
from bucketscope.engine.model.findings import Finding, describe_domain
from bucketscope.engine.planning.plan import Plan
from bucketscope.engine.planning.recipe import SPARSE
from bucketscope.engine.planning.tree import NOWHERE
from bucketscope.engine.wording import count, listing, power_of_ten, shortened

if TYPE_CHECKING:
    from bucketscope.engine.run import Run

_STATES_LISTED = 3


def z_name(plan: Plan) -> str:
    return "P(e)" if plan.network.kind == "bayesian" else "Z"


def start(plan: Plan) -> str:
    network = plan.network
    return (
        f"{plan.recipe.title} starts with {count(len(network.names), 'variable')}, "
        f"{count(len(network.factors), 'table')} and {count(len(plan.findings), 'finding')}."
    )


def finding(plan: Plan, found: Finding) -> str:
    text = shortened(found.text, 90)
    if found.weights is None:
        return f"The constraint [{text}] joins the tables: 1 where it holds, 0 where it does not."
    gone = int(plan.problem.sizes[found.scope[0]]) - len(found.weights)
    if not gone:
        return f"{text} is observed; every state stays."
    return f"{text} is observed, so {count(gone, 'other state')} {'goes' if gone == 1 else 'go'}."


def removal(plan: Plan, times: Ints, index: int) -> str:
    problem = plan.problem
    variable, state, table, check = plan.propagation.removals[index].tolist()
    began = int(plan.propagation.removals[:, 3].searchsorted(check))
    scope = problem.tables.scope(table)
    supports = problem.tables.states(table, (scope.index(variable), state)) + problem.state_start[scope]
    blamed = (times[supports] < began).any(axis=0).tolist()
    narrowed = [_domain(plan, times, v, began) for v, to_blame in zip(scope, blamed, strict=True) if to_blame]
    given = f"with {listing(narrowed, 3)}, " if narrowed else ""
    gone = describe_domain(problem.names[variable], [problem.state_names[variable][state]])
    hidden = variable >= len(plan.network.names)
    aside = ", a running result of a long rule," if hidden else ""
    return f"{gone}{aside} goes: {given}no row of {problem.table_label(table)} allows it."


def _domain(plan: Plan, times: Ints, variable: int, time: int) -> str:
    """A variable's states just before a removal."""
    name, states = plan.problem.names[variable], plan.problem.state_names[variable]
    first = plan.problem.state_start[variable]
    if variable >= len(plan.network.names):
        name = f"the running result {name}"
    alive = (times[first : first + len(states)] >= time).tolist()
    left = [state for state, stays in zip(states, alive, strict=True) if stays]
    if len(left) > 1 and len(left) == len(states) - 1:
        return f"{name} != {states[alive.index(False)]}"
    return (
        describe_domain(name, left) if len(left) <= _STATES_LISTED else f"{name} down to {len(left)} states"
    )


def propagated(plan: Plan) -> str:
    propagation = plan.propagation
    if propagation.emptied >= 0:
        return f"{plan.problem.names[propagation.emptied]} has no state left."
    if not plan.recipe.propagate:
        return f"{plan.recipe.title} runs no GAC here: it only applies the observations."
    if not propagation.checks:
        return "No table has a zero, so GAC has nothing to check."
    if not len(propagation.removals):
        return f"GAC removes nothing in {count(propagation.checks, 'check')}: every state has support."
    idle = propagation.checks - len(np.unique(propagation.removals[:, 3]))
    went = f"{count(len(propagation.removals), 'state')} went in {count(propagation.checks, 'check')}"
    return f"GAC is done: {went}" + (f", {idle:,} of which removed nothing." if idle else ".")


def ordered(plan: Plan) -> str:
    fixed = int((plan.kept & (plan.propagation.sizes == 1)).sum())
    shrunk = int((plan.problem.sizes - plan.tree.sizes)[plan.tree.sizes > 1].sum())
    changes = [
        (fixed, f"fixes {count(fixed, 'variable')}"),
        (shrunk, f"deletes {count(shrunk, 'state')}"),
        (not plan.kept.all(), f"drops {count(int((~plan.kept).sum()), 'barren variable')}"),
        (plan.recipe.form == SPARSE, "lists the non-zero tuples"),
    ]
    made = listing([change for applies, change in changes if applies]) or "keeps every table whole"
    return f"{plan.recipe.title} {made}: {count(len(plan.parents), 'bucket')}, induced width {plan.width}."


def partition(plan: Plan, bucket: int, tables: list[int]) -> str:
    labels = list(dict.fromkeys(map(plan.problem.table_label, tables)))
    own = plan.scopes[bucket][0]
    return f"Bucket {own} takes {listing(labels, 3)}, where {own} is the first to be eliminated."


def elimination(plan: Plan, run: Run | None, bucket: int) -> str:
    own, *others = plan.scopes[bucket]
    inputs = plan.tree.inputs_of(bucket)
    messages = sum(table >= plan.tree.first_message for table in inputs)
    parts = [count(n, noun) for n, noun in ((len(inputs) - messages, "table"), (messages, "message")) if n]
    size = count(plan.cells[bucket], "cell")
    if (treatment := plan.treatment(bucket)) and bucket != plan.stopped_at:
        return f"Bucket {own} has {count(len(others) + 1, 'variable')} ({size}), {treatment}."
    if run is not None and run.records["sparse"][bucket]:
        size = f"{count(int(run.stored[bucket]), 'tuple')} of {size}"
    product = f"Bucket {own} {'multiplies' if len(inputs) > 1 else 'holds'} {listing(parts)} ({size})"
    if bucket == plan.stopped_at:
        return f"{product}, and every entry is zero."
    if plan.parents[bucket] == NOWHERE:
        return f"{product} and sums out {own}, which leaves a number: a factor of {z_name(plan)}."
    return f"{product}, sums out {own}, and sends a message over {listing(others)} to bucket {others[0]}."


def returning(plan: Plan, bucket: int) -> str:
    own, *others = plan.scopes[bucket]
    if plan.treatment(bucket):
        return f"Bucket {own} weighs each tuple that it kept by what became of it, for the marginal of {own}."
    if not others:
        return f"Bucket {own} is a root: its product, scaled to sum to one, is the marginal of {own}."
    return (
        f"Bucket {own} gets the posterior of {listing(others)} back from bucket {others[0]}, "
        f"and shares it out over its product for the marginal of {own}."
    )


def answer(plan: Plan, run: Run | None) -> str:
    if run is None:
        cause = "Exact elimination finds only zeros. " if plan.stopped_at == NOWHERE else ""
        return f"{cause}{z_name(plan)} = 0: the findings are impossible."
    worked = count(int(run.stored.sum()), "entry", "entries")
    return (
        f"{z_name(plan)} {run.relation} {power_of_ten(run.log10_z)}{run.uncertainty}, from {worked} in all."
    )
