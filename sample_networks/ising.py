"""Ising models with random weights: grids and restricted Boltzmann machines.

A variable's two states are the spins -1 and +1. An assignment weighs exp(sum h_i s_i + sum J_ij s_i s_j).
"""

import itertools

import numpy as np

from bucketscope.engine.arrays import Floats
from bucketscope.engine.model.factor import Factor
from bucketscope.engine.model.network import Network
from bucketscope.sample_networks.settings import check_number, check_size, check_whole, seeded

_SPINS = np.array([-1.0, 1.0])
_STRONGEST = 100  # keeps the exponential of any weight within a double


def grid(
    rows: int,
    columns: int | None = None,
    *,
    coupling: float = 1.0,
    field: float = 1.0,
    wrap: bool = False,
    seed: int = 0,
) -> Network:
    """An Ising grid, square unless `columns` is given. With `wrap`, opposite edges join to make a torus.

    Each J is uniform on [-coupling, coupling] and each h on [-field, field].

    >>> grid(2, 3).variables
    ['r1c1', 'r1c2', 'r1c3', 'r2c1', 'r2c2', 'r2c3']
    """
    columns = rows if columns is None else columns
    check_whole("rows", rows, 1)
    check_whole("columns", columns, 1)
    check_number("coupling", coupling, _STRONGEST)
    check_number("field", field, _STRONGEST)
    pairs_across, pairs_down = _neighbours(columns, wrap), _neighbours(rows, wrap)
    check_size(rows * columns + rows * len(pairs_across) + columns * len(pairs_down))
    random = seeded(seed)

    positions = {f"r{r + 1}c{c + 1}": (c, r) for r in range(rows) for c in range(columns)}
    edges = [(r * columns + left, r * columns + right) for r in range(rows) for left, right in pairs_across]
    edges += [(top * columns + c, bottom * columns + c) for top, bottom in pairs_down for c in range(columns)]
    fields = random.uniform(-field, field, len(positions))
    couplings = random.uniform(-coupling, coupling, len(edges))
    return Network(
        dict.fromkeys(positions, ("down", "up")),
        _factors(fields, edges, couplings),
        kind="markov",
        name=f"grid{rows}x{columns}" + ("-wrap" if wrap else ""),
        positions=positions,
    )


def rbm(
    visible: int, hidden: int | None = None, *, coupling: float = 1.0, field: float = 1.0, seed: int = 0
) -> Network:
    """A restricted Boltzmann machine: every visible unit is joined to every hidden one, as many by default.

    Each J is normal with standard deviation `coupling`, and each h with standard deviation `field`.

    >>> rbm(3, 2).variables
    ['v1', 'v2', 'v3', 'h1', 'h2']
    """
    hidden = visible if hidden is None else hidden
    check_whole("visible", visible, 1)
    check_whole("hidden", hidden, 1)
    check_number("coupling", coupling, _STRONGEST)
    check_number("field", field, _STRONGEST)
    check_size(visible + hidden + visible * hidden)
    random = seeded(seed)

    gap = max(2.0, max(visible, hidden) / 3)  # long rows stand further apart, or their edges would lie flat
    positions = _centred_row("v", visible, gap) | _centred_row("h", hidden, 0.0)
    edges = list(itertools.product(range(visible), range(visible, visible + hidden)))
    fields = random.normal(0, field, len(positions))
    couplings = random.normal(0, coupling, len(edges))
    return Network(
        dict.fromkeys(positions, ("off", "on")),
        _factors(fields, edges, couplings),
        kind="markov",
        name=f"rbm{visible}x{hidden}",
        positions=positions,
    )


def _neighbours(length: int, wrap: bool) -> list[tuple[int, int]]:
    """The adjacent places along one side. The ends of a side of two are neighbours already."""
    pairs = list(itertools.pairwise(range(length)))
    return [*pairs, (0, length - 1)] if wrap and length > 2 else pairs


def _centred_row(prefix: str, count: int, y: float) -> dict[str, tuple[float, float]]:
    return {f"{prefix}{place + 1}": (place - (count - 1) / 2, y) for place in range(count)}


def _factors(fields: Floats, edges: list[tuple[int, int]], couplings: Floats) -> list[Factor]:
    singles = np.exp(np.multiply.outer(fields, _SPINS))
    pairs = np.exp(np.multiply.outer(couplings, np.outer(_SPINS, _SPINS)))
    scopes = [*((v,) for v in range(len(fields))), *edges]
    return [Factor(scope, table) for scope, table in zip(scopes, [*singles, *pairs], strict=True)]
