"""What a rule box needs: the names to complete, the finding that a text means, and the place of a fault."""

import json
import re
from typing import Any

import numpy as np

from bucketscope.engine.errors import Error, InputError
from bucketscope.engine.model.findings import Finding
from bucketscope.engine.model.network import Network
from bucketscope.engine.model.problem import Problem
from bucketscope.engine.model.rules.parser import parse
from bucketscope.engine.model.rules.quoting import quote_state, quote_variable
from bucketscope.engine.model.rules.syntax import Comparison, Name

_PLACE_IN_RULE = re.compile(r" At (line \d+, )?column \d+:\n.*", re.DOTALL)  # the box marks the place itself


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
