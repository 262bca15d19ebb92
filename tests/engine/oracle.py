"""Random small models, and their answers from the enumerated joint."""

import itertools
from typing import NamedTuple

import numpy as np

import bucketscope as bs

EXACT = ["auto", "elim-bel", "elim-cpe", "elim-pd", "elim-sparse"]


class Case(NamedTuple):
    network: bs.Network
    evidence: dict
    constraints: list


def random_case(seed, most_variables=7, span=0, zeros=None):
    """A model with zeros, every kind of evidence, and constraints. Entries range over 10**±span."""
    random = np.random.default_rng(seed)
    count = random.integers(1, most_variables + 1)
    sizes = random.choice([1, 2, 2, 3, 3, 4, 5], count)
    states = {f"V{v}": [f"s{s}" for s in range(size)] for v, size in enumerate(sizes)}
    zeros = random.choice([0, 0.2, 0.5]) if zeros is None else zeros

    def some(among, most):
        return random.permutation(among)[: random.integers(most + 1)].tolist()

    def table(scope):
        shape = sizes[scope]
        return (
            random.random(shape) * 10 ** random.uniform(-span, span, shape) * (random.random(shape) >= zeros)
        )

    factors = []
    if kind := random.integers(3):
        parents_first = random.permutation(count).tolist()
        for place, child in enumerate(parents_first):
            scope = [*some(parents_first[:place], 3), child]
            rows = table(scope).reshape(-1, sizes[child])
            if kind == 1:
                rows[rows.sum(axis=1) == 0, random.integers(sizes[child])] = 1
                rows /= rows.sum(axis=1, keepdims=True)
            factors.append(bs.Factor(scope, rows))
    else:
        factors = [bs.Factor(scope, table(scope)) for scope in [some(count, 3) for _ in range(count + 2)]]
    network = bs.Network(states, factors, kind="bayesian" if kind else "markov")

    evidence = {}
    for name in some(network.variables, 2):
        own = states[name]
        likelihoods = dict(zip(own, random.random(len(own)) * (random.random(len(own)) > 0.2), strict=True))
        evidence[name] = [own[-1], {own[0], *some(own, 2)}, likelihoods][random.integers(3)]
    constraints = []
    for _ in range(random.integers(3)):
        scope = some(count, 3) or [0]
        constraints.append(bs.Constraint.table([f"V{v}" for v in scope], random.random(sizes[scope]) < 0.75))
    return Case(network, evidence, constraints)


def all_tables(network, evidence, constraints):
    """(scope, array) for the network's tables, the constraints and the observations, in that order."""
    tables = [(f.scope, f.values.reshape(network.cardinalities[list(f.scope)])) for f in network.factors]
    tables += [(tuple(map(network.index, c.variables)), c.allowed * 1.0) for c in constraints]
    for name, seen in evidence.items():
        weights = (
            seen if isinstance(seen, dict) else dict.fromkeys([seen] if isinstance(seen, str) else seen, 1)
        )
        tables.append(((network.index(name),), np.array([weights.get(s, 0.0) for s in network.states(name)])))
    return tables


def log_joint(network, evidence, constraints):
    grid = np.indices(network.cardinalities, sparse=True)
    joint = np.zeros(network.cardinalities)
    with np.errstate(divide="ignore"):
        for scope, values in all_tables(network, evidence, constraints):
            joint += np.log(values[tuple(grid[v] for v in scope)])
    return joint


def enumerated(network, evidence, constraints):
    """log10 Z and the flat marginals, or minus infinity and None."""
    joint = log_joint(network, evidence, constraints)
    if joint.max() == -np.inf:
        return -np.inf, None
    weights = np.exp(joint - joint.max())
    axes = set(range(joint.ndim))
    marginals = [weights.sum(axis=tuple(axes - {v})) / weights.sum() for v in range(joint.ndim)]
    return (joint.max() + np.log(weights.sum())) / np.log(10), np.concatenate(marginals)


def plain_gac(network, evidence, constraints):
    """The textbook's passes. Returns the removals in order, up to the first empty domain."""
    tables = all_tables(network, evidence, constraints)
    domains = [set(range(size)) for size in network.cardinalities]
    for (variable,), weights in tables[len(tables) - len(evidence) :]:
        domains[variable] = set(np.flatnonzero(weights))
    removals, before = [], None
    while len(removals) != before and all(domains):
        before = len(removals)
        for scope, values in tables:
            for axis, variable in enumerate(scope):
                supported = {
                    row[axis] for row in itertools.product(*[domains[v] for v in scope]) if values[row]
                }
                removals += [(f"V{variable}", f"s{s}") for s in sorted(domains[variable] - supported)]
                domains[variable] &= supported
                if not domains[variable]:
                    return removals
    return removals


def flat_marginals(run):
    return np.array([p for name in run.network.variables for p in run.marginals[name].values()])
