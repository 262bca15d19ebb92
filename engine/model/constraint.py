"""Constraints as users give them, and their 0/1 tables over one network."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bucketscope.engine.arrays import Bools, read_only
from bucketscope.engine.errors import InputError
from bucketscope.engine.model.factor import Factor
from bucketscope.engine.model.network import Network


class CompiledConstraint(NamedTuple):
    """0/1 tables whose product, with the auxiliaries summed out, is 1 exactly where the constraint holds.

    `scope` lists the network's variables that the constraint mentions. `auxiliaries` holds the state names
    of each hidden variable, in the order of their indices. Each is a function of the variables in `scope`.
    """

    scope: tuple[int, ...]
    factors: tuple[Factor, ...]
    auxiliaries: tuple[tuple[str, ...], ...] = ()


class Constraint(ABC):
    """A condition on some variables. It holds only names, so one constraint serves any network with them.

    >>> print(Constraint.table(["Theft", "AntiTheft"], [[False, True], [True, True]]))
    table(Theft, AntiTheft)
    >>> print(Constraint.rule("lung != bronc"))
    lung != bronc
    """

    @staticmethod
    def table(variables: str | Iterable[str], allowed: ArrayLike) -> TableConstraint:
        """Allow the cells that are true in `allowed`, which has an axis per variable, in that order."""
        names = _variable_names(variables)
        return TableConstraint(names, _boolean_copy(allowed, names))

    @staticmethod
    def rule(text: str) -> RuleConstraint:
        """Allow what satisfies a rule of the rule language. It is checked when a query uses it."""
        if not isinstance(text, str):
            raise InputError(f"A rule is a string, not {type(text).__name__}.")
        return RuleConstraint(text)

    @abstractmethod
    def _compile(self, network: Network, first_auxiliary: int) -> CompiledConstraint: ...


@dataclass(frozen=True, eq=False)
class TableConstraint(Constraint):
    """Made by `Constraint.table`."""

    variables: tuple[str, ...]
    allowed: Bools

    def __str__(self) -> str:
        return f"table({', '.join(self.variables)})"

    def __repr__(self) -> str:
        return f"<Constraint {self}: {np.count_nonzero(self.allowed)} of {self.allowed.size} cells allowed>"

    def _compile(self, network: Network, first_auxiliary: int) -> CompiledConstraint:
        scope = tuple(map(network.index, self.variables))
        shape = tuple([len(network.state_names[v]) for v in scope])
        if shape != self.allowed.shape:
            raise InputError(
                f"{self} needs an array of shape {shape}, a place for each state, "
                f"but has shape {self.allowed.shape}."
            )
        return CompiledConstraint(scope, (Factor(scope, self.allowed),))


@dataclass(frozen=True)
class RuleConstraint(Constraint):
    """Made by `Constraint.rule`."""

    text: str

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Constraint.rule({self.text!r})"

    def _compile(self, network: Network, first_auxiliary: int) -> CompiledConstraint:
        # Imported here so that only those who type a rule wait for Lark.
        from bucketscope.engine.model.rules.compiler import compile_rule

        return CompiledConstraint(*compile_rule(self.text, network, first_auxiliary))


def compile_constraint(
    constraint: str | Constraint, network: Network, first_auxiliary: int
) -> CompiledConstraint:
    """The constraint's tables. Its k-th hidden variable gets the index `first_auxiliary + k`."""
    if isinstance(constraint, str):
        constraint = RuleConstraint(constraint)
    elif not isinstance(constraint, Constraint):
        raise InputError(
            f"A constraint is a rule's text or a Constraint.table(...), not {type(constraint).__name__}."
        )
    return constraint._compile(network, first_auxiliary)


def _variable_names(variables: str | Iterable[str]) -> tuple[str, ...]:
    if isinstance(variables, str):
        return (variables,)
    # A set has no order to match the axes with.
    unordered = isinstance(variables, set | frozenset)
    if unordered or not isinstance(variables, Iterable):
        raise InputError(
            f"A table's variables are a list of names, in its axes' order, not {type(variables).__name__}."
        )
    names = tuple(map(str, variables))
    if len(set(names)) < len(names):
        raise InputError(f"The table names {Counter(names).most_common(1)[0][0]} twice.")
    return names


def _boolean_copy(allowed: ArrayLike, names: tuple[str, ...]) -> Bools:
    label = f"table({', '.join(names)})"
    try:
        given = np.asarray(allowed)
    except ValueError:
        raise InputError(f"The rows of {label} differ in length.") from None
    if given.dtype != np.bool_ and (
        given.dtype.kind not in "iufO" or not ((given == 0) | (given == 1)).all()
    ):
        raise InputError(f"{label} may hold only True and False, or 1 and 0.")
    if given.ndim != len(names):
        raise InputError(f"{label} needs an array with an axis per variable, but has shape {given.shape}.")
    return read_only(np.array(given, dtype=np.bool_, order="C"))
