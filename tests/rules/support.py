"""Small networks, and what a constraint's tables allow, found by trying every assignment."""

import itertools

import numpy as np

from bucketscope import Network
from bucketscope.engine.model.constraint import compile_constraint


def network_of(states):
    return Network(states, [], kind="markov")


def compiled(constraint, network):
    return compile_constraint(constraint, network, len(network.names))


def assignments(network, names):
    return [dict(zip(names, row, strict=True)) for row in itertools.product(*map(network.states, names))]


def weight_table(network, scope, factors, auxiliaries, first_auxiliary):
    """The factors' product over `scope`, flat, with the hidden variables summed out."""
    sizes = dict(enumerate(network.cardinalities.tolist()))
    sizes |= {first_auxiliary + k: len(states) for k, states in enumerate(auxiliaries)}
    axes = list(scope)
    product = np.ones([sizes[v] for v in axes])
    for place, factor in enumerate(factors):
        later = {v for other in factors[place + 1 :] for v in other.scope}
        both = list(dict.fromkeys([*axes, *factor.scope]))
        kept = [v for v in both if v in scope or v in later]
        values = factor.values.reshape([sizes[v] for v in factor.scope])
        first, second, result = ([both.index(v) for v in own] for own in (axes, factor.scope, kept))
        product, axes = np.einsum(product, first, values, second, result), kept
    return product.ravel()


def allowed(constraint, network):
    """The allowed combinations of the constraint's variables, each as its states joined by spaces."""
    tables = compiled(constraint, network)
    weights = weight_table(network, *tables, len(network.names))
    rows = assignments(network, [network.names[v] for v in tables.scope])
    assert set(weights) <= {0, 1}
    return {" ".join(row.values()) for row, weight in zip(rows, weights, strict=True) if weight}
