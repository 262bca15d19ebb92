"""A Bayesian network in layers, turned and stretched to fill the pane."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bucketscope.engine.arrays import Floats
from bucketscope.viz.layout.graphviz import Placement

PANE = np.array([750.0, 520.0])  # the network pane in a small window, in pixels

_OPTIONS = {"nodesep": "0.2", "ranksep": "0.4", "nslimit": "4"}
_SIDEWAYS_GAIN = 1.15  # arrows that point down read best, so turning them must pay
_MOST_WIDENING = 1.45
_MOST_SPREADING = 2.5


class Drawing(NamedTuple):
    """`centres` and `sizes` have a row (x, y) per card; `routes` has a line of points per edge."""

    centres: Floats
    sizes: Floats
    routes: list[Floats]

    @property
    def bounds(self) -> Floats:
        """The top left and the bottom right corner."""
        points = np.vstack([self.centres - self.sizes / 2, self.centres + self.sizes / 2, *self.routes])
        return np.array([points.min(axis=0), points.max(axis=0)])

    @property
    def panes(self) -> Floats:
        """How many panes wide and high the drawing is."""
        return np.ptp(self.bounds, axis=0) / PANE


def in_layers(sizes: Floats, dot: Callable[[dict[str, str]], Placement]) -> Drawing:
    def draw(options: dict[str, str]) -> Drawing:
        placed = dot(options)
        return Drawing(np.array(placed["centres"]), sizes, [_flatten(np.array(s)) for s in placed["splines"]])

    options = _OPTIONS
    drawing = draw(options)
    if drawing.panes.max() > 1:
        turned = draw(options | {"rankdir": "LR"})
        if turned.panes.max() * _SIDEWAYS_GAIN < drawing.panes.max():
            drawing, options = turned, options | {"rankdir": "LR"}
        wide, high = drawing.panes
        if wide > 1.2 * high and wide > 1:
            ratio = min(1, _MOST_SPREADING * high / wide) * PANE[1] / PANE[0]
            drawing = draw(options | {"ratio": f"{0.95 * ratio:.3f}"})
    # Width to spare goes to the cards, whose names then fit at a smaller scale and whose bars are longer.
    wide, high = drawing.panes
    stretch = np.array([np.clip(0.95 * high / wide, 1, _MOST_WIDENING), 1])
    return Drawing(drawing.centres * stretch, sizes * stretch, [route * stretch for route in drawing.routes])


def _flatten(controls: Floats) -> Floats:
    """Points along a chain of cubic Bezier curves."""
    t = np.linspace(0, 1, 7)[1:, None]
    weights = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    return np.vstack([controls[0], *(weights @ controls[i : i + 4] for i in range(0, len(controls) - 3, 3))])
