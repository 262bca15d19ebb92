"""Random queries, as in Section 8 of Larkin and Dechter (2003)."""

import graphlib
from typing import NamedTuple

import numpy as np

from bucketscope.engine.errors import InputError
from bucketscope.engine.model.constraint import Constraint
from bucketscope.engine.model.network import Network


class QueryShape(NamedTuple):
    """How many observations and binary constraints, and the chance that a constraint allows a pair."""

    observations: int = 0
    constraints: int = 0
    looseness: float = 0.5


class RandomQuery(NamedTuple):
    evidence: dict[str, str]
    constraints: list[Constraint]


# The queries of the paper's Figure 9.
PAPER_QUERIES = {
    "insurance": QueryShape(0, 20, 0.5),
    "water": QueryShape(1, 10, 0.75),
    "mildew": QueryShape(5),
    "hailfinder": QueryShape(2, 20, 0.5),
    "munin1": QueryShape(30),
    "diabetes": QueryShape(80),
}


def random_query(network: Network, shape: QueryShape, seed: int, *, literal: bool = False) -> RandomQuery:
    """Observations and constraints that all agree with one assignment drawn from the network.

    With `literal`, they are drawn without regard to the network, as the paper's text has it. Most such
    queries are impossible.
    """
    names, sizes = network.names, network.cardinalities
    if not 0 <= shape.observations <= len(names):
        raise InputError(f"Cannot observe {shape.observations} of {len(names)} variables.")
    if shape.constraints < 0 or (shape.constraints and len(names) < 2):
        raise InputError(f"Cannot put {shape.constraints} binary constraints on {len(names)} variables.")
    if not 0 <= shape.looseness <= 1:
        raise InputError(f"Looseness is a probability, not {shape.looseness}.")
    generator = np.random.default_rng(seed)
    states = generator.integers(sizes).tolist() if literal else draw_assignment(network, generator)
    observed = generator.choice(len(names), shape.observations, replace=False)
    constraints: list[Constraint] = []
    for _ in range(shape.constraints):
        one, other = generator.choice(len(names), 2, replace=False)
        allowed = generator.random((sizes[one], sizes[other])) < shape.looseness
        allowed[states[one], states[other]] |= not literal
        constraints.append(Constraint.table([names[one], names[other]], allowed))
    return RandomQuery({names[v]: network.state_names[v][states[v]] for v in observed}, constraints)


def draw_assignment(network: Network, generator: np.random.Generator) -> list[int]:
    """A state for every variable, drawn parents first. In a Markov network without zeros any will do."""
    sizes = network.cardinalities.tolist()
    if not network.normalised.all():
        if not all(factor.values.all() for factor in network.factors):
            raise InputError("Random queries need a Bayesian network, or a network without zeros.")
        return generator.integers(sizes).tolist()
    states = [0] * len(sizes)
    for child in graphlib.TopologicalSorter(
        {f.scope[-1]: f.scope[:-1] for f in network.factors}
    ).static_order():
        factor, row = network.factors[child], 0
        for parent in factor.scope[:-1]:
            row = row * sizes[parent] + states[parent]
        states[child] = int(generator.choice(sizes[child], p=factor.values.reshape(-1, sizes[child])[row]))
    return states
