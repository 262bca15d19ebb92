"""Findings, and what follows from them, as the findings pane lists them."""

from typing import Any

from bucketscope.apps.outcome import Outcome
from bucketscope.apps.query import is_grid
from bucketscope.engine.errors import ImpossibleEvidence, TooLarge
from bucketscope.engine.exact.budget import MEMORY_VARIABLE, memory_budget
from bucketscope.engine.model.findings import Finding, describe_domain
from bucketscope.engine.planning.plan import Plan
from bucketscope.engine.run import Run
from bucketscope.engine.sentences import z_name
from bucketscope.engine.wording import memory_size
from bucketscope.viz.estimates import is_sampled, log10_text

_STATES_LISTED = 4


def finding_key(finding: Finding) -> str:
    return str(id(finding))


def finding_entry(finding: Finding) -> dict[str, Any]:
    sign = "rule" if finding.weights is None else "observed" if len(finding.weights) == 1 else "limited"
    entry = {"key": finding_key(finding), "text": finding.text, "sign": sign, "scope": list(finding.scope)}
    return entry | ({"allowed": finding.given.allowed.tolist()} if is_grid(finding) else {})


def consequences_of(outcome: Outcome, findings: tuple[Finding, ...]) -> dict[str, Any]:
    error, plan = outcome.error, outcome.plan
    if isinstance(error, ImpossibleEvidence):
        parts = [finding_entry(finding) for finding in findings if finding.given in error.conflict]
        return {"conflict": parts}
    recipe = plan.recipe
    return {
        "tooLarge": "" if error is None else _too_large(error, plan),
        "estimate": _estimate(outcome.run),
        "implied": _implied(plan),
        "otherwise": "Arc consistency (GAC) prunes no state."
        if recipe.propagate
        else f"{recipe.title} runs no GAC.",
    }


def _estimate(run: Run | None) -> dict[str, Any]:
    if not is_sampled(run):
        return {"words": "Nothing was dropped, so this answer is exact."} if run else {}
    return {
        "words": f"≈ and a dashed outline mark an estimate. Bounds on log10 {z_name(run.plan)}:",
        "figures": [
            ["upper", log10_text(run.upper_bound), "WMB's bound, which is certain"],
            ["lower, 95%", log10_text(run.lower_bound), "It holds with probability 95%"],
        ],
    }


def _too_large(error: TooLarge, plan: Plan) -> str:
    """The error's own message names Python arguments; this one names what the page offers."""
    choices = "another order" if plan.algorithm in ("auto", "sampled") else "another algorithm or order"
    return (
        f"{plan.recipe.title} needs {memory_size(error.bytes)} or more at induced width {error.width}, "
        f"and the budget is {memory_size(memory_budget(None))}. "
        f"Try observing more variables, or {choices}. {MEMORY_VARIABLE} sets the budget."
    )


def _implied(plan: Plan) -> list[dict[str, Any]]:
    """An entry per variable that GAC narrowed."""
    network = plan.network
    entries = []
    for variable in dict.fromkeys(plan.propagation.removals[:, 0].tolist()):
        if variable < len(network.names):
            name = network.names[variable]
            left = plan.domains[name]
            entries.append(
                {
                    "text": _narrowed(name, left, network.state_names[variable]),
                    "sign": "forced" if len(left) == 1 else "pruned",
                    "scope": [variable],
                }
            )
    return entries


def _narrowed(name: str, left: list[str], states: tuple[str, ...]) -> str:
    if len(left) > 1 and len(left) == len(states) - 1:
        return f"{name} != {next(state for state in states if state not in left)}"
    if len(left) > _STATES_LISTED:
        return f"{name}: {len(left)} of {len(states)} states"
    return describe_domain(name, left)
