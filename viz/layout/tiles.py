"""Turning points into places for cards that do not touch."""

import math

import numpy as np

from bucketscope.engine.arrays import Floats
from bucketscope.viz.layout.layers import PANE

_CARD_GAP = 34
_SLOTS_PER_CARD = 2.4
_STRAYS = 0.015  # the share of points on each side that may not shrink the rest


def spread(points: Floats, sizes: Floats) -> Floats | None:
    """The points' own arrangement, scaled until no cards touch; None if some coincide."""
    # The distance to the nearest other point, along whichever axis separates them more.
    nearest = min(
        (np.abs(points[i + 1 :] - points[i]).max(axis=1).min() for i in range(len(points) - 1)), default=1.0
    )
    if not nearest > 0:
        return None
    centres = points / nearest * (sizes.max(axis=0) + _CARD_GAP)
    width, height = np.ptp(centres, axis=0)
    if height and width > 3 * height:  # an RBM's two rows need room between them for its edges
        centres[:, 1] *= width / (3 * height)
    return centres


def tile(points: Floats, sizes: Floats) -> Floats:
    """Each point takes the nearest free slot in a wall of the pane's shape, which keeps clusters together.

    The rows are staggered like bricks, so that fewer straight edges pass behind a card.
    """
    pitch = sizes.max(axis=0) + _CARD_GAP
    wanted = _SLOTS_PER_CARD * len(points)
    columns = math.ceil(math.sqrt(wanted * PANE[0] / PANE[1] * pitch[1] / pitch[0]))
    row, column = np.divmod(np.arange(columns * math.ceil(wanted / columns)), columns)
    slots = np.column_stack([column + row % 2 / 2, row]) * pitch

    centred = points - points.mean(axis=0)
    _, axes = np.linalg.eigh(centred.T @ centred)
    turned = centred @ axes[:, ::-1]  # the longer way lies across
    low, high = np.quantile(turned, [_STRAYS, 1 - _STRAYS], axis=0)
    targets = (turned - low) / np.maximum(high - low, 1e-9) * slots.max(axis=0)
    centres = np.empty_like(points)
    for card in np.argsort(np.hypot(*centred.T)):
        slot = np.square(slots - targets[card]).sum(axis=1).argmin()
        centres[card], slots[slot] = slots[slot], np.inf
    return centres
