"""Folding a long, thin layered drawing into columns that run down, up and down again."""

import math
from itertools import pairwise

import numpy as np

from bucketscope.engine.arrays import Floats

_GUTTER = 60
_TURN_POINTS = 13


def fold(centres: Floats, sizes: Floats, routes: list[Floats], aspect: float) -> tuple[Floats, list[Floats]]:
    """Every other column is turned half round, so the edges that cross a fold turn without crossing."""
    points = np.vstack([centres - sizes / 2, centres + sizes / 2, *routes])
    (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
    pitch = right - left + _GUTTER
    columns = round(math.sqrt(aspect * (bottom - top) / pitch))
    gaps = _gaps_between_layers(centres[:, 1], sizes[:, 1])
    if columns < 3 or len(gaps) < columns:
        return centres, routes
    wanted = np.linspace(top, bottom, columns + 1)[1:-1]
    cuts = np.unique(gaps[np.abs(gaps - wanted[:, None]).argmin(axis=1)])
    # Neighbouring columns meet level at their fold.
    starts = np.concatenate([[top], cuts])
    signs = np.where(np.arange(len(starts)) % 2, -1.0, 1.0)
    levels = np.concatenate([[0.0], np.cumsum(np.diff(starts) * signs[:-1])])
    middle = (left + right) / 2

    def move(at: Floats, column: int) -> Floats:
        turned = signs[column] * (at - (middle, starts[column]))
        return turned + np.array([column * pitch, levels[column]])

    def turn(at: Floats, column: int) -> Floats:
        start, end = move(at, column), move(at, column + 1)
        radius, angles = (end[0] - start[0]) / 2, np.linspace(0, np.pi, _TURN_POINTS)
        across, along = radius * (1 - np.cos(angles)), signs[column] * 0.3 * radius * np.sin(angles)
        return start + np.column_stack([across, along])

    def reroute(route: Floats) -> Floats:
        column = int(np.searchsorted(cuts, route[0, 1]))
        pieces = [move(route[0], column)]
        for a, b in pairwise(route):
            while column < len(cuts) and b[1] > cuts[column]:
                pieces.append(turn(a + (b - a) * (cuts[column] - a[1]) / (b[1] - a[1]), column))
                column += 1
            pieces.append(move(b, column))
        return np.vstack(pieces)

    moved = [move(centre, int(np.searchsorted(cuts, centre[1]))) for centre in centres]
    return np.array(moved), [reroute(route) for route in routes]


def _gaps_between_layers(y: Floats, heights: Floats) -> Floats:
    order = np.argsort(y - heights / 2)
    tops, bottoms = (y - heights / 2)[order], np.maximum.accumulate((y + heights / 2)[order])
    return ((tops[1:] + bottoms[:-1]) / 2)[tops[1:] > bottoms[:-1]]
