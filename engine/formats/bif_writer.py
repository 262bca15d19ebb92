"""Writes BIF in bnlearn's dialect, which most tools read."""

import itertools
import math
import re
from collections.abc import Iterator

import numpy as np

from bucketscope.engine.errors import InputError
from bucketscope.engine.formats.draft import QUIET_MISS, Family
from bucketscope.engine.model.factor import Factor
from bucketscope.engine.model.network import Network

# Quotes are a last resort, because some readers refuse them. Two slashes would open a comment.
_BARE = re.compile(r"(?!.*//)[\w.<>=/+-]+")
_IDENTIFIER = re.compile(r"[A-Za-z]\w*", re.ASCII)
_UNWRITABLE = re.compile(r'["\x00-\x1f\ud800-\udfff]')


def write_bif(network: Network) -> str:
    """Numbers are written with the fewest digits that read back as the same doubles."""
    if network.kind != "bayesian":
        raise InputError("BIF holds only Bayesian networks, and this is a Markov network.")
    _check_names(network)
    return "".join(f"{line}\n" for line in _lines(network))


def _check_names(network: Network) -> None:
    faulty = [f"the variable {name!r}" for name in network.names if _UNWRITABLE.search(name)]
    for variable, states in zip(network.names, network.state_names, strict=True):
        faulty += [f"the state {state!r} of {variable!r}" for state in states if _UNWRITABLE.search(state)]
    if _UNWRITABLE.search(network.name):
        faulty.append(f"the network {network.name!r}")
    if faulty:
        more = f" and {len(faulty) - 10} more" if len(faulty) > 10 else ""
        raise InputError(
            "BIF cannot hold a double quote or a control character in a name."
            f" Rename {', '.join(faulty[:10])}{more}."
        )


def _lines(network: Network) -> Iterator[str]:
    title = network.name or "unknown"
    yield f"network {title} {{" if _IDENTIFIER.fullmatch(title) else f'network "{title}" {{'
    yield "}"
    for name, states in zip(network.names, network.state_names, strict=True):
        yield f"variable {_spelled(name)} {{"
        yield f"  type discrete [ {len(states)} ] {{ {', '.join(map(_spelled, states))} }};"
        position = network.positions.get(name)
        if position is not None and all(map(math.isfinite, position)):
            x, y = (np.format_float_positional(float(coordinate), trim="-") for coordinate in position)
            yield f"  property position = ({x}, {y});"  # in JavaBayes' quotes, pyAgrum would refuse it
        yield "}"
    for factor in network.factors:
        yield from _probability(network, factor)


def _probability(network: Network, factor: Factor) -> Iterator[str]:
    *parents, child = (network.names[v] for v in factor.scope)
    *parent_states, states = (network.state_names[v] for v in factor.scope)
    table = factor.values.reshape(-1, len(states))
    sums = table.sum(axis=1)
    worst = int(np.abs(sums - 1).argmax())
    if abs(sums[worst] - 1) > QUIET_MISS:
        family = Family(child, tuple(parents), tuple(parent_states), len(table), len(states), at=0)
        raise InputError(
            f"BIF holds only rows that sum to 1, but {family.row_label(worst)} sums to {sums[worst]:.6g}."
        )
    given = f" | {', '.join(map(_spelled, parents))}" if parents else ""
    yield f"probability ( {_spelled(child)}{given} ) {{"
    settings = itertools.product(*([_spelled(state) for state in own] for own in parent_states))
    for setting, row in zip(settings, table.tolist(), strict=True):
        label = f"({', '.join(setting)})" if parents else "table"
        yield f"  {label} {', '.join(map(repr, row))};"
    yield "}"


def _spelled(name: str) -> str:
    return name if _BARE.fullmatch(name) else f'"{name}"'
