"""What the formats with names have in common when a network is written."""

import math
from collections.abc import Callable

import numpy as np

from bucketscope.engine.arrays import Floats
from bucketscope.engine.errors import InputError
from bucketscope.engine.formats.family import QUIET_MISS, Family
from bucketscope.engine.model.network import Network

Test = Callable[[str], object]

_LISTED = 10


def conditional_tables(network: Network, title: str) -> list[tuple[Family, Floats]]:
    """Each variable's family and rows. `title` names the format in a refusal."""
    if network.kind != "bayesian":
        raise InputError(f"{title} holds only Bayesian networks, and this is a Markov network. UAI holds it.")
    tables = []
    for factor in network.factors:
        *parents, child = (network.names[v] for v in factor.scope)
        *parent_states, states = (network.state_names[v] for v in factor.scope)
        table = factor.values.reshape(-1, len(states))
        family = Family(child, tuple(parents), tuple(parent_states), len(table), len(states), at=0)
        sums = table.sum(axis=1)
        worst = int(np.abs(sums - 1).argmax())
        if abs(sums[worst] - 1) > QUIET_MISS:
            raise InputError(
                f"{title} holds only rows that sum to 1, but {family.row_label(worst)} sums to"
                f" {sums[worst]:.6g}. UAI holds any table."
            )
        tables.append((family, table))
    return tables


def misfits(network: Network, fits_variable: Test, fits_state: Test) -> str:
    """The names that fail their test, listed for a message. Empty if all pass."""
    faulty = [f"the variable {name!r}" for name in network.names if not fits_variable(name)]
    for variable, states in zip(network.names, network.state_names, strict=True):
        faulty += [f"the state {state!r} of {variable!r}" for state in states if not fits_state(state)]
    return ", ".join(faulty[:_LISTED]) + (f" and {len(faulty) - _LISTED} more" if faulty[_LISTED:] else "")


def position(network: Network, name: str, *, upwards: bool = False) -> list[str]:
    """A variable's x and y, without exponents. Empty if it has none."""
    x, y = network.positions.get(name, (math.nan, math.nan))
    if not (math.isfinite(x) and math.isfinite(y)):
        return []
    return [np.format_float_positional(float(value), trim="-") for value in (x, 0 - y if upwards else y)]


def row_texts(table: Floats, separator: str = " ") -> list[str]:
    """Numbers are written with the fewest digits that read back as the same doubles."""
    return [separator.join(map(repr, row)) for row in table.tolist()]
