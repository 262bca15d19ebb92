"""The picture of a sketch: all of it if the names would be legible, else the part round one variable."""

from functools import lru_cache
from itertools import islice
from typing import Any

import networkx as nx
import numpy as np

from bucketscope.apps.edit.sketch import Sketch
from bucketscope.engine.wording import shortened
from bucketscope.viz.layout import graphviz
from bucketscope.viz.theme import BOLD, text_width

_TYPE_SIZE, _PADDING, _HEIGHT, _NARROWEST = 13, 20, 28, 56
_LONGEST_LABEL = 24
_ROOM = np.array([780, 720])  # what shrinks into the pane of a small window with its names still legible
_COUNTS = (40, 24, 16, 10)  # how many variables to try for
_MOST_ARCS = 100  # that Graphviz routes in a few milliseconds
_OPTIONS = {"nodesep": "0.2", "ranksep": "0.46", "nslimit": "4"}


def graph_view(sketch: Sketch, selected: int) -> dict[str, Any]:
    if not sketch.variables:
        return {"nodes": [], "arcs": [], "box": [0, 0, 1, 1]}
    graph = nx.empty_graph(len(sketch.variables))
    graph.add_edges_from(arcs := sketch.arcs)
    parents = sketch.variables[selected].parents
    nearest = [selected, *parents, *(found for _, found in islice(nx.bfs_edges(graph, selected), _COUNTS[0]))]
    # Other components follow, newest first, so that a variable just added is there to be joined.
    nearest = list(dict.fromkeys([*nearest, *reversed(range(len(graph)))]))
    for most in _COUNTS:
        shown = sorted(nearest[:most])
        place = {variable: at for at, variable in enumerate(shown)}
        inside = [(parent, child) for parent, child in arcs if parent in place and child in place]
        if len(inside) > _MOST_ARCS:
            continue
        labels = tuple(shortened(sketch.variables[v].name, _LONGEST_LABEL) for v in shown)
        sizes, placed, box = _drawing(labels, tuple((place[tail], place[head]) for tail, head in inside))
        if (np.array(box[2:]) <= _ROOM).all():
            break
    nodes = zip(shown, labels, placed["centres"], sizes, strict=True)
    return {
        "nodes": [
            {"variable": v, "label": label, "centre": at, "size": size} for v, label, at, size in nodes
        ],
        "arcs": [
            {"parent": parent, "child": child, "points": points}
            for (parent, child), points in zip(inside, placed["splines"], strict=True)
        ],
        "box": box,
    }


@lru_cache(maxsize=64)
def _drawing(
    labels: tuple[str, ...], arcs: tuple[tuple[int, int], ...]
) -> tuple[list[list[float]], graphviz.Placement, list[float]]:
    """The nodes' sizes, their places, and the left, top, width and height of it all."""
    sizes = [[max(_NARROWEST, text_width(label, _TYPE_SIZE, BOLD) + _PADDING), _HEIGHT] for label in labels]
    drawings = []
    for direction in ("TB", "LR"):
        options = _OPTIONS | {"rankdir": direction}
        placed = graphviz.place(
            graphviz.Request(sizes=sizes, edges=list(arcs), program="dot", options=options)
        )
        centres, halves = np.array(placed["centres"]), np.array(sizes) / 2
        points = np.vstack([centres - halves, centres + halves, *placed["splines"]])
        span = np.ptp(points, axis=0)
        drawings.append(((span / _ROOM).max(), placed, [*points.min(axis=0).tolist(), *span.tolist()]))
        if drawings[-1][0] <= 1:
            break
    _, placed, box = min(drawings, key=lambda drawing: drawing[0])
    return sizes, placed, box
