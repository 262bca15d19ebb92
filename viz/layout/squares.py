"""Places for the constraints' squares among cards that stay where they are."""

from collections.abc import Sequence

import numpy as np

from bucketscope.viz.layout.network import Layout

_CLEARANCE = 20
_TRIES = 600


def place_squares(layout: Layout, scopes: Sequence[Sequence[int]]) -> list[tuple[float, float]]:
    """Each square takes the first free place on a spiral round the middle of its scope."""
    turns = np.arange(_TRIES)
    spiral = 9 * np.sqrt(turns) * np.exp(1j * np.pi * (3 - np.sqrt(5)) * turns)
    offsets = np.column_stack([spiral.real, spiral.imag])
    centres, reach = layout.centres, layout.sizes / 2 + _CLEARANCE
    places = []
    for scope in scopes:
        middle = (layout.centres[list(scope)] if scope else layout.centres).mean(axis=0)
        spread, free = 1, offsets[:0]
        while not len(free):
            tries = middle + spread * offsets
            near = (np.abs(centres - middle) < reach + spread * np.abs(spiral[-1])).all(axis=1)
            covered = (np.abs(tries[:, None] - centres[near]) < reach[near]).all(axis=2).any(axis=1)
            spread, free = 2 * spread, tries[~covered]
        places.append((round(float(free[0, 0]), 1), round(float(free[0, 1]), 1)))
        centres, reach = np.vstack([centres, free[0]]), np.vstack([reach, [2 * _CLEARANCE] * 2])
    return places
