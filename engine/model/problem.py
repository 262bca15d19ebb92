"""A network together with the user's findings, in the form that compiled code reads."""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bucketscope.engine.arrays import starts
from bucketscope.engine.errors import InputError
from bucketscope.engine.model.constraint import Constraint, compile_constraint
from bucketscope.engine.model.factor import Factor
from bucketscope.engine.model.findings import Constraints, Evidence, Finding, as_arguments, observed_weights
from bucketscope.engine.model.network import Network
from bucketscope.engine.model.tables import extended, network_tables
from bucketscope.engine.wording import shortened


class Problem:
    """The network's variables and tables come first, then those that the findings add.

    `allowed` has a flag per state, at `state_start[variable] + state`: does the evidence allow it?
    """

    def __init__(self, network: Network, evidence: Evidence = None, constraints: Constraints = None) -> None:
        if not isinstance(network, Network):
            raise InputError(
                f"Expected a network, not {type(network).__name__}. Open one with bucketscope.load."
            )
        self.network = network
        self.names, self.state_names = network.names, network.state_names
        self.sizes, self.state_start = network.cardinalities.copy(), network.state_start.copy()
        # Making a `Finding` or a `Factor` of each would take longer than a small query.
        self._observed: list[tuple[int, int | dict[int, float]]] = []  # a state, or the states' weights
        self._constraints: list[tuple[str | Constraint, tuple[int, ...]]] = []
        self._scopes: list[tuple[int, ...]] = []
        self._values: list[ArrayLike] = []
        self._added_by: list[int] = []
        self._hidden: list[tuple[str, ...]] = []  # the states of the variables that long rules add
        allowed = self._observe(_as_mapping(evidence, network))
        for constraint in _as_list(constraints):
            self._constrain(constraint)
        if self._hidden:
            self.names += tuple(_hidden_name(network, place + 1) for place in range(len(self._hidden)))
            self.state_names += tuple(self._hidden)
            self.sizes = np.array([len(states) for states in self.state_names], dtype=np.int64)
            self.state_start = starts(self.sizes)
            allowed = allowed.ljust(self.state_start[-1], b"\1")
        self.allowed = np.frombuffer(allowed, np.bool_)
        self.tables = extended(network_tables(network), self._scopes, self._values, self.sizes)
        self.table_count = len(self.tables.kinds)

    @cached_property
    def findings(self) -> list[Finding]:
        """The observations, and then the constraints."""
        found = []
        for variable, seen in self._observed:
            weights = seen if isinstance(seen, dict) else {seen: 1.0}
            named = {self.state_names[variable][state]: weight for state, weight in weights.items()}
            found.append(Finding(self.names[variable], (variable,), named))
        return found + [Finding(*constraint) for constraint in self._constraints]

    @classmethod
    def of_findings(
        cls, network: Network, findings: Sequence[Finding], more: Sequence[str | Constraint] = ()
    ) -> "Problem":
        evidence, constraints = as_arguments(network, findings)
        return cls(network, evidence, [*constraints, *more])

    def finding_of(self, table: int) -> int | None:
        """The finding that a table came from, or None for one of the network's."""
        place = table - (self.table_count - len(self._scopes))
        return self._added_by[place] if place >= 0 else None

    def factor(self, table: int) -> Factor:
        """A table in full, zeros and all."""
        if self.finding_of(table) is not None:
            return Factor(self._scopes[table - self.table_count], self._values[table - self.table_count])
        if table < len(self.network.factors):
            return self.network.factors[table]
        (lone,) = self.tables.scope(table)
        return Factor((lone,), np.ones(self.sizes[lone]))

    def table_label(self, table: int) -> str:
        """How sentences name a table."""
        finding = self.finding_of(table)
        if finding is not None:
            found = self.findings[finding]
            return f"the evidence on {found.given}" if found.is_observation else f"[{shortened(found.text)}]"
        if table < len(self.network.factors):
            return self.network.factor_label(self.network.factors[table])
        return f"f({self.names[self.tables.scope(table)[0]]})"

    def _observe(self, evidence: Mapping[str, Any]) -> bytearray:
        """A flag per state of the network. They are quicker to set singly than an array's."""
        network, first_states = self.network, self.network.first_states
        allowed = bytearray(b"\1") * first_states[-1]
        for name, observation in evidence.items():
            variable = network.index(name)
            first, end = first_states[variable], first_states[variable + 1]
            allowed[first:end] = bytes(end - first)
            if isinstance(observation, str):
                state = network.state_index(variable, observation)
                allowed[first + state] = True
                self._observed.append((variable, state))
                continue
            weights = observed_weights(network, variable, observation)
            for state in weights:
                allowed[first + state] = True
            if [*weights.values()] != [1.0]:
                self._add((variable,), [weights.get(state, 0.0) for state in range(end - first)])
            self._observed.append((variable, weights))
        return allowed

    def _constrain(self, constraint: str | Constraint) -> None:
        if isinstance(constraint, Constraint):
            scope = constraint.scope_in(self.network)
            self._add(scope, constraint.allowed)
        else:
            first_hidden = len(self.names) + len(self._hidden)
            scope, factors, hidden = compile_constraint(constraint, self.network, first_hidden)
            self._hidden += hidden
            for factor in factors:
                self._add(factor.scope, factor.values)
        self._constraints.append((constraint, scope))

    def _add(self, scope: tuple[int, ...], values: ArrayLike) -> None:
        self._scopes.append(scope)
        self._values.append(values)
        self._added_by.append(len(self._observed) + len(self._constraints))


def _hidden_name(network: Network, number: int) -> str:
    name = f"aux {number}"
    while name in network:
        name += "'"
    return name


def _as_mapping(evidence: Evidence, network: Network) -> Mapping[str, Any]:
    if evidence is None:
        return {}
    if not isinstance(evidence, dict) and isinstance(evidence, str | os.PathLike):
        from bucketscope.engine.formats.evidence import read_evidence

        return read_evidence(evidence, network)
    if not hasattr(evidence, "items"):
        raise InputError(
            f"Evidence is a dict from variables to states, or a path, not {type(evidence).__name__}."
        )
    named = {str(variable): observation for variable, observation in evidence.items()}
    if len(named) < len(evidence):
        raise InputError("The evidence gives one variable twice, once as a number and once as a name.")
    return named


def _as_list(constraints: Constraints) -> Iterable[str | Constraint]:
    if constraints is None:
        return []
    return (
        constraints
        if isinstance(constraints, (list, Iterable)) and not isinstance(constraints, str)
        else [constraints]
    )
