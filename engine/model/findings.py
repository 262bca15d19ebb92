"""What the user knows: observations and constraints, checked against a network."""

import math
import os
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from bucketscope.engine.errors import InputError
from bucketscope.engine.model.constraint import Constraint
from bucketscope.engine.model.network import Network

Observation = str | int | Collection[str] | Mapping[str, float]
Evidence = Mapping[str, Observation] | str | os.PathLike[str] | None
Constraints = Sequence[str | Constraint] | str | Constraint | None


class Finding(NamedTuple):
    """An observation, `given` as its variable's name, or a constraint, `given` as the user passed it.

    An observation's `weights` map the states that it allows to their likelihoods.
    """

    given: Any
    scope: tuple[int, ...]
    weights: Mapping[str, float] | None = None

    @property
    def is_observation(self) -> bool:
        return self.weights is not None

    @property
    def text(self) -> str:
        if self.weights is None:
            return str(self.given)
        if any(weight != 1 for weight in self.weights.values()):
            pairs = ", ".join(f"{state}: {weight:g}" for state, weight in self.weights.items())
            return f"{self.given} ~ {{{pairs}}}"
        return describe_domain(self.given, list(self.weights))


def as_arguments(
    network: Network, findings: Sequence[Finding]
) -> tuple[dict[str, dict[str, float]], list[str | Constraint]]:
    """The `evidence` and `constraints` that give these findings."""
    evidence = {
        f.given: {state: f.weights.get(state, 0) for state in network.states(f.given)}
        for f in findings
        if f.weights is not None
    }
    return evidence, [f.given for f in findings if f.weights is None]


def describe_domain(variable: str, states: Sequence[str]) -> str:
    return f"{variable} = {states[0]}" if len(states) == 1 else f"{variable} in {{{', '.join(states)}}}"


def observed_weights(network: Network, variable: int, observation: Any) -> dict[int, float]:
    """The likelihood of each state that an observation allows, in the states' order."""
    if hasattr(observation, "items"):
        return _likelihoods(network, variable, observation)
    is_several = isinstance(observation, Collection) and not isinstance(observation, str)
    states = observation if is_several else [observation]
    return dict.fromkeys(sorted(network.state_index(variable, state) for state in states), 1.0)


def _likelihoods(network: Network, variable: int, given: Mapping[str, Any]) -> dict[int, float]:
    name = network.names[variable]
    weights = {}
    for state, likelihood in given.items():
        try:
            weight = float(likelihood)
        except (TypeError, ValueError, OverflowError):
            weight = math.nan
        if not 0 <= weight < math.inf:
            raise InputError(
                f"The likelihood of {name} = {state} must be a number, 0 or more, not {likelihood!r}."
            )
        weights[network.state_index(variable, state)] = weight
    missing = [state for index, state in enumerate(network.state_names[variable]) if index not in weights]
    if missing:
        # A state left out could mean 0, 1 or "the rest", and each gives another answer.
        raise InputError(
            f"The likelihoods of {name} leave out {', '.join(missing)}. Give 0 to rule a state out."
        )
    return {state: weight for state, weight in sorted(weights.items()) if weight}
