"""The places of a network's cards and edges, worked out once per network."""

from dataclasses import dataclass
from itertools import combinations
from weakref import WeakKeyDictionary

import numpy as np

from bucketscope.engine.arrays import Floats
from bucketscope.engine.model.network import Network
from bucketscope.engine.progress import Progress
from bucketscope.viz.layout import graphviz
from bucketscope.viz.layout.cards import Card, size_cards
from bucketscope.viz.layout.fold import fold

Edge = tuple[int, int]

_PANE = np.array([760.0, 560.0])  # the network pane in a small window; only its shape matters
_IN_PROCESS = 150  # nodes and edges that Graphviz places in a few milliseconds
_CARD_GAP = 34
_WIDEST_LAYERED = 6  # width over height, beyond which layers are too thin a band to follow
_LAYERED = {"nodesep": "0.2", "ranksep": "0.4", "nslimit": "4"}
_SPRINGS = {"overlap": "prism", "overlap_scaling": "0", "sep": "+16", "splines": "none", "start": "1"}


@dataclass(frozen=True, eq=False)
class Layout:
    """`centres` and `sizes` have a row (x, y) per variable; `routes` has a line of points per edge."""

    cards: list[Card]
    centres: Floats
    sizes: Floats
    edges: list[Edge]
    routes: list[Floats]


_layouts: WeakKeyDictionary[Network, Layout] = WeakKeyDictionary()


def lay_out(network: Network, progress: Progress | None = None) -> Layout:
    if network not in _layouts:
        _layouts[network] = _lay_out(network, progress or Progress())
    return _layouts[network]


def _lay_out(network: Network, progress: Progress) -> Layout:
    cards = size_cards(network)
    sizes = np.array([(card.width, card.height) for card in cards], dtype=float)
    edges = _edges(network)

    def place(program: str, options: dict[str, str]) -> graphviz.Placement:
        boxes = [(card.width, card.height) for card in cards]
        request = graphviz.Request(sizes=boxes, edges=edges, program=program, options=options)
        progress.enter("placing the cards")
        if len(cards) + len(edges) <= _IN_PROCESS:
            return graphviz.place(request)
        return graphviz.place_in_worker(request, lambda: progress.enter("placing the cards"))

    centres = _offered_centres(network, sizes)
    if centres is None and network.kind == "bayesian":
        layered = place("dot", _LAYERED)
        centres = np.array(layered["centres"])
        width, height = np.ptp(centres, axis=0) + sizes.max(axis=0)
        if width < _WIDEST_LAYERED * height or width < 4 * _PANE[0]:
            routes = [
                _flatten(np.array(spline)) if spline else _straight(edge, centres, sizes)
                for edge, spline in zip(edges, layered["splines"], strict=True)
            ]
            if height > 2 * _PANE[1]:
                centres, routes = fold(centres, sizes, routes, _PANE[0] / _PANE[1])
            return Layout(cards, centres, sizes, edges, routes)
        centres = None
    if centres is None:
        centres = np.array(place("neato" if len(cards) <= 100 else "sfdp", _SPRINGS)["centres"])
    return Layout(cards, centres, sizes, edges, [_straight(edge, centres, sizes) for edge in edges])


def _edges(network: Network) -> list[Edge]:
    if network.kind == "bayesian":
        return [(parent, f.scope[-1]) for f in network.factors for parent in f.scope[:-1]]
    return sorted({pair for f in network.factors for pair in combinations(sorted(f.scope), 2)})


def _offered_centres(network: Network, sizes: Floats) -> Floats | None:
    """The network's own positions, spread until no cards touch; None if some are missing or coincide."""
    offered = network.positions
    if any(name not in offered for name in network.names):
        return None
    points = np.array([offered[name] for name in network.names], dtype=float)
    pitch = sizes.max(axis=0) + _CARD_GAP
    # The distance to the nearest other card, along whichever axis separates them more.
    nearest = min(
        (np.abs(points[i + 1 :] - points[i]).max(axis=1).min() for i in range(len(points) - 1)), default=1.0
    )
    if not nearest > 0:
        return None
    centres = points / nearest * pitch
    width, height = np.ptp(centres, axis=0)
    if height and width > 3 * height:  # an RBM's two rows need room between them for its edges
        centres[:, 1] *= width / (3 * height)
    return centres


def _flatten(controls: Floats) -> Floats:
    t = np.linspace(0, 1, 7)[1:, None]
    weights = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    return np.vstack([controls[0], *(weights @ controls[i : i + 4] for i in range(0, len(controls) - 3, 3))])


def _straight(edge: Edge, centres: Floats, sizes: Floats) -> Floats:
    """From the border of one card to the border of the other."""
    tail, head = edge
    span = centres[head] - centres[tail]
    leave, enter = ((sizes[end] / 2 / np.maximum(np.abs(span), 1e-9)).min() for end in edge)
    return np.array([centres[tail] + leave * span, centres[head] - enter * span])
