"""Putting our networks and queries to pyAgrum, for timing and as an oracle."""

import numpy as np
import pyagrum as gum

import bucketscope as bs
from bucketscope.engine.experiments.queries import RandomQuery

ENGINES = ("LazyPropagation", "ShaferShenoyInference", "VariableElimination")


def agrum_query(network: bs.Network, query: RandomQuery) -> tuple[gum.BayesNet, dict[int, int]]:
    """The network, with an observed child for each constraint, and the evidence by node.

    It is built from our arrays, because pyAgrum's BIF reader keeps only single precision.
    """
    net = gum.BayesNet()
    for index, size in enumerate(network.cardinalities.tolist()):
        net.add(gum.RangeVariable(f"v{index}", "", 0, size - 1))
    tables = [(factor.scope, factor.values) for factor in network.factors]
    evidence = {network.index(v): network.states(v).index(state) for v, state in query.evidence.items()}
    for constraint in query.constraints:
        child = net.add(gum.RangeVariable(f"c{net.size()}", "", 0, 1))
        values = np.stack([~constraint.allowed, constraint.allowed], axis=-1).ravel().astype(float)
        tables.append(((*map(network.index, constraint.variables), child), values))
        evidence[child] = 1
    for (*parents, child), values in tables:
        for parent in reversed(parents):  # the first arc added gives the fastest axis after the child's
            net.addArc(parent, child)
        net.cpt(child).fillWith(values.tolist())
    return net, evidence


def agrum_marginals(
    net: gum.BayesNet, evidence: dict[int, int], variables: int, engine: str = ENGINES[0]
) -> tuple[object, list[gum.Tensor]]:
    """The engine after inference, and the posteriors of the first `variables` nodes."""
    inference = getattr(gum, engine)(net)
    inference.setEvidence(evidence)
    inference.makeInference()
    return inference, [inference.posterior(node) for node in range(variables)]
