"""The random networks of Larkin and Dechter (2003), Section 8."""

from numbers import Real

import numpy as np

from bucketscope.engine import checks
from bucketscope.engine.errors import InputError
from bucketscope.engine.model.factor import Factor
from bucketscope.engine.model.network import Network

PAPER_DETERMINISM = {"random1": 0.25, "random2": 0.5, "random3": 0.75}

_MOST_STATES = 4
_MOST_VARIABLES = 100_000
_MOST_ENTRIES = 10**8


def random_network(
    determinism: float = 0.5, *, variables: int = 30, roots: int = 5, parents: int = 4, seed: int = 0
) -> Network:
    """A Bayesian network with 2 to 4 states a variable, and `parents` random parents for all but the roots.

    `determinism` is the chance that an assignment to a variable's parents decides its state. The paper's
    Random1, Random2 and Random3 have 0.25, 0.5 and 0.75.

    >>> network = random_network(0.25)
    >>> len(network.variables), len(network.parents("X30"))
    (30, 4)
    """
    parents = checks.whole("parents", parents)
    roots = checks.whole("roots", roots, least=max(parents, 1))
    variables = checks.whole("variables", variables, least=roots)
    if variables > _MOST_VARIABLES or variables * _MOST_STATES ** (parents + 1) > _MOST_ENTRIES:
        raise InputError(
            f"A random network has at most {_MOST_VARIABLES:,} variables and {_MOST_ENTRIES:,} table "
            "entries. Ask for fewer variables or parents."
        )
    generator = _generator(seed, stream=0)
    sizes = generator.randint(2, _MOST_STATES + 1, variables)
    factors = []
    for child in range(variables):
        chosen: set[int] = set()
        while child >= roots and len(chosen) < parents:
            chosen.add(generator.randint(child))
        rows = 1 - generator.random_sample((sizes[list(chosen)].prod(), sizes[child]))
        factors.append(Factor((*sorted(chosen), child), rows / rows.sum(axis=1, keepdims=True)))
    states = {f"X{v + 1}": [f"s{state + 1}" for state in range(size)] for v, size in enumerate(sizes)}
    name = next((name for name, share in PAPER_DETERMINISM.items() if share == determinism), "random")
    return with_determinism(Network(states, factors, kind="bayesian", name=name), determinism, seed)


def with_determinism(network: Network, determinism: float, seed: int) -> Network:
    """A copy in which each row of a non-root table has, with this chance, become one draw from that row.

    For one seed, a higher chance keeps the rows that a lower one decided.
    """
    if not isinstance(determinism, Real) or not 0 <= float(determinism) <= 1:
        raise InputError(f"Determinism is a probability, not {determinism!r}.")
    if not network.normalised.all():
        raise InputError("Determinism can be varied only in a Bayesian network whose rows sum to one.")
    generator = _generator(seed, stream=1)
    factors = []
    for factor in network.factors:
        rows = factor.values.reshape(-1, network.cardinalities[factor.scope[-1]]).copy()
        if len(factor.scope) > 1:
            chance, place = generator.random_sample((2, len(rows)))
            running = rows.cumsum(axis=1)
            drawn = (running <= place[:, None] * running[:, -1:]).sum(axis=1)
            decided = chance < determinism
            rows[decided] = drawn[decided, None] == np.arange(rows.shape[1])
        factors.append(Factor(factor.scope, rows))
    states = dict(zip(network.names, network.state_names, strict=True))
    return Network(states, factors, kind="bayesian", name=network.name, positions=network.positions)


def _generator(seed: int, stream: int) -> "np.random.RandomState":
    """NumPy promises to keep only this generator's streams, so a seed names one network for good."""
    return np.random.RandomState(np.random.MT19937([checks.whole("seed", seed), stream + 1]))
