"""Places for the constraints' squares among cards that stay where they are."""

from collections.abc import Sequence

import numpy as np

from bucketscope.engine.arrays import Bools, Floats
from bucketscope.viz.layout.layers import Drawing

_CLEARANCE = 20
_TRIES = 400
_TIES_CHECKED = 4
_CROSSING_COST = 60  # how far a square will move to bring one sampled point of a tie out from behind a card

_turns = np.arange(_TRIES)
_spiral = 12 * np.sqrt(_turns) * np.exp(1j * np.pi * (3 - np.sqrt(5)) * _turns)
_OFFSETS = np.column_stack([_spiral.real, _spiral.imag])
_ALONG_TIE = np.linspace(0, 1, 10)[1:-1, None, None]


def place_squares(drawing: Drawing, scopes: Sequence[Sequence[int]]) -> list[tuple[float, float]]:
    """Each square takes a free place near its scope's middle, from which its ties pass few other cards."""
    centres, reach = drawing.centres, drawing.sizes / 2 + _CLEARANCE
    places = []
    for scope in map(list, scopes):
        middle = (drawing.centres[scope] if scope else drawing.centres).mean(axis=0)
        spread, free = 1, _OFFSETS[:0]
        while not len(free):
            tries = middle + spread * _OFFSETS
            spread, free = 2 * spread, tries[~_covered(tries, centres, reach)]
        cost = np.hypot(*(free - middle).T)
        for variable in scope[:_TIES_CHECKED]:
            others = np.arange(len(drawing.centres)) != variable
            points = (free + _ALONG_TIE * (drawing.centres[variable] - free)).reshape(-1, 2)
            hidden = _covered(points, drawing.centres[others], drawing.sizes[others] / 2)
            cost += _CROSSING_COST * hidden.reshape(-1, len(free)).sum(axis=0)
        x, y = free[cost.argmin()].round(1).tolist()
        places.append((x, y))
        centres, reach = np.vstack([centres, [x, y]]), np.vstack([reach, [2 * _CLEARANCE] * 2])
    return places


def _covered(points: Floats, centres: Floats, reach: Floats) -> Bools:
    near = ((centres + reach > points.min(axis=0)) & (centres - reach < points.max(axis=0))).all(axis=1)
    (x, y), (left, top), (right, bottom) = (
        points.T[..., None],
        (centres - reach)[near].T,
        (centres + reach)[near].T,
    )
    return ((left < x) & (x < right) & (top < y) & (y < bottom)).any(axis=1)
