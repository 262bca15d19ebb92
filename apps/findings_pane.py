"""The list of findings, the rule box, and what follows from them."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import param

from bucketscope.apps.asking import WorkingPart
from bucketscope.apps.jobs.placing import queued
from bucketscope.apps.outcome import Outcome
from bucketscope.apps.part import part_script, part_styles
from bucketscope.apps.query import is_grid
from bucketscope.apps.session import Session
from bucketscope.engine.errors import Cancelled, Error, ImpossibleEvidence, InputError, TooLarge
from bucketscope.engine.exact.budget import MEMORY_VARIABLE, memory_budget
from bucketscope.engine.model.constraint import Constraint
from bucketscope.engine.model.findings import Finding, describe_domain
from bucketscope.engine.model.network import Network
from bucketscope.engine.model.problem import Problem
from bucketscope.engine.model.rules.parser import parse
from bucketscope.engine.model.rules.quoting import quote_state, quote_variable
from bucketscope.engine.model.rules.syntax import Comparison, Name
from bucketscope.engine.planning.plan import Plan
from bucketscope.engine.run import Run
from bucketscope.engine.sentences import z_name
from bucketscope.engine.wording import memory_size
from bucketscope.viz.estimates import is_sampled, log10_text

WIDTH = 232

_STATES_LISTED = 4
_QUICK_STATES = 20_000  # more are spelt off the event loop
_LONG_RULE = 2_000  # characters
_PLACE_IN_RULE = re.compile(r" At (line \d+, )?column \d+:\n.*", re.DOTALL)  # the box marks the place itself


class FindingsPane(WorkingPart):
    """Follows the session's findings by itself. A screen calls `present` with what became of them."""

    invitation = param.String(default="Click a state, or type a rule such as ")
    offers_why = param.Boolean(default=False)  # only where a panel is there to answer
    offers_approximate = param.Boolean(default=True)  # only where that screen is there to open
    vocabulary = param.String()
    listed = param.List()
    moves = param.Dict(default={})
    consequences = param.Dict(default={})
    estimating = param.Boolean()

    _esm = part_script("findings")

    def __init__(self, session: Session) -> None:
        super().__init__(
            channel=session.channel,
            stylesheets=part_styles("rule_box") + part_styles("findings"),
            width=WIDTH,
            sizing_mode="stretch_height",
            margin=0,
        )
        self._session = session
        self._network: Network | None = None
        session.param.watch(self._list, "query")
        self._list()

    def present(self, outcome: Outcome | None) -> None:
        self.consequences = {} if outcome is None else _consequences(outcome, self._session.query.findings)

    def on_retract(self, key: str) -> None:
        query = self._session.query
        # By key and not by place, so that a double click cannot take the next finding too.
        chosen = [finding for finding in query.findings if _key(finding) == key]
        if chosen:
            self._session.edit(query.retracting(*chosen))

    def on_clear(self) -> None:
        query = self._session.query
        self._session.edit(query.retracting(*query.findings))

    def on_undo(self) -> None:
        self._session.undo()

    def on_redo(self) -> None:
        self._session.redo()

    def on_grid(self, variables: list[str], allowed: list[list[bool]]) -> None:
        with suppress(InputError):  # a click on a grid whose network has just been replaced
            self._session.edit(self._session.query.with_grid(Constraint(variables, allowed)))

    def on_estimate(self, wanted: bool) -> None:
        if wanted != self._session.query.estimating:
            self._session.edit(replace(self._session.query, estimating=wanted))

    def on_approximate(self) -> None:
        self._session.screen = "approximate"

    def on_rule(self, text: str) -> None:
        param.parameterized.async_executor(partial(self._add_rule, text))

    async def _add_rule(self, text: str) -> None:
        network = self._session.query.network
        try:
            async with self._turn:
                typed = partial(typed_finding, network, text)
                finding = await self._work("compiling the rule", typed, is_large=len(text) > _LONG_RULE)
        except Cancelled:
            return  # the text stays in the box
        except Error as error:
            return self._send_msg({"text": text} | fault(error))
        query = self._session.query
        if query.network is not network:
            return
        if finding.weights is not None:
            self._session.edit(query.observing(finding.given, *finding.weights))
        elif text not in query.constraints:
            self._session.edit(query.adding(finding))
        self._send_msg({"text": text})

    async def _spell(self, network: Network) -> None:
        spelt = await queued(vocabulary, network)
        if network is self._network:
            self.vocabulary = spelt

    def _list(self, *_: Any) -> None:
        query = self._session.query
        if query.network is not self._network:
            self._network = query.network
            is_small = sum(map(len, query.network.state_names)) <= _QUICK_STATES
            self.param.update(vocabulary=vocabulary(query.network) if is_small else "[]", consequences={})
            if not is_small:
                param.parameterized.async_executor(partial(self._spell, query.network))
        self.param.update(
            consequences=self.consequences if query.estimating == self.estimating else {},
            listed=[_entry(finding) for finding in query.findings],
            moves=self._session.moves,
            estimating=query.estimating,
        )


def fault(error: Error) -> dict[str, Any]:
    """An error as a rule box shows it."""
    position = error.position if isinstance(error, InputError) else None
    return {"error": _PLACE_IN_RULE.sub("", str(error)), "position": position}


def typed_finding(network: Network, text: str) -> Finding:
    """A plain `A = x` is the observation that a click makes. Anything else is a constraint."""
    problem = Problem(network, None, [text])
    (rule,), typed = problem.findings, parse(text, network)
    is_plain = (
        isinstance(typed, Comparison)
        and typed.operators == ["="]
        and all(isinstance(operand, Name) for operand in typed.operands)
    )
    if is_plain and len(rule.scope) == 1 and problem.finding_of(problem.table_count - 1) is not None:
        (variable,), allowed = rule.scope, np.flatnonzero(problem.factor(problem.table_count - 1).values)
        if len(allowed) == 1:
            state = network.state_names[variable][allowed[0]]
            return Finding(network.names[variable], rule.scope, {state: 1.0})
    return rule


def vocabulary(network: Network) -> str:
    """Each name with its spelling in a rule."""
    return json.dumps(
        [
            {
                "name": name,
                "spelling": quote_variable(name),
                "states": [{"name": state, "spelling": quote_state(state)} for state in states],
            }
            for name, states in zip(network.names, network.state_names, strict=True)
        ]
    )


def _key(finding: Finding) -> str:
    return str(id(finding))


def _entry(finding: Finding) -> dict[str, Any]:
    sign = "rule" if finding.weights is None else "observed" if len(finding.weights) == 1 else "limited"
    entry = {"key": _key(finding), "text": finding.text, "sign": sign, "scope": list(finding.scope)}
    return entry | ({"allowed": finding.given.allowed.tolist()} if is_grid(finding) else {})


def _consequences(outcome: Outcome, findings: tuple[Finding, ...]) -> dict[str, Any]:
    error, plan = outcome.error, outcome.plan
    if isinstance(error, ImpossibleEvidence):
        parts = [_entry(finding) for finding in findings if finding.given in error.conflict]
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
