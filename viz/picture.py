"""What the browser needs to draw a network, whatever the query."""

import json

import numpy as np

from bucketscope.engine.model.network import Network
from bucketscope.engine.progress import Progress
from bucketscope.viz.layout.cards import METRICS
from bucketscope.viz.layout.network import lay_out


def picture(network: Network, progress: Progress | None = None) -> str:
    """JSON text. A box is a card's centre, width, height and label width; a route is an edge's points."""
    layout = lay_out(network, progress)
    drawing = layout.drawing
    boxes = np.column_stack([drawing.centres, drawing.sizes, layout.labels])
    return json.dumps(
        {
            "title": network.name,  # tells apart networks that differ only in their tables
            "names": network.names,
            "states": network.state_names,
            "start": network.state_start.tolist(),
            "directed": network.kind == "bayesian",
            "boxes": boxes.round(1).tolist(),
            "edges": layout.edges,
            "routes": [route.round(1).tolist() for route in drawing.routes],
            "metrics": METRICS,
        }
    )
