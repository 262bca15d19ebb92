"""One call to Graphviz, here or in a worker process. It sees sizes and indices, never names.

The worker runs this file as a script, so the file imports nothing from bucketscope and starts quickly.
"""

import json
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import TypedDict

import pygraphviz

_POINTS_PER_INCH = 72
_POLL_SECONDS = 0.1
_graphviz_lock = threading.Lock()  # Graphviz keeps global state


class Request(TypedDict):
    sizes: list[list[float]]
    edges: list[tuple[int, int]]
    program: str
    options: dict[str, str]


class Placement(TypedDict):
    """`splines` holds each edge's cubic Bezier control points, and nothing where edges were not routed."""

    centres: list[tuple[float, float]]
    splines: list[list[tuple[float, float]]]


def place(request: Request) -> Placement:
    with _graphviz_lock:
        graph = pygraphviz.AGraph(directed=True, strict=False, **request["options"])
        graph.node_attr.update(shape="box", fixedsize="true", label="")
        graph.edge_attr.update(arrowhead="none")
        for node, (width, height) in enumerate(request["sizes"]):
            graph.add_node(node, width=width / _POINTS_PER_INCH, height=height / _POINTS_PER_INCH)
        graph.add_edges_from(request["edges"])
        graph.layout(request["program"])
        centres = [_point(graph.get_node(node).attr["pos"]) for node in range(len(request["sizes"]))]
        routes = [graph.get_edge(*edge).attr["pos"] or "" for edge in request["edges"]]
        graph.close()
    return {"centres": centres, "splines": [[_point(text) for text in route.split()] for route in routes]}


def place_in_worker(request: Request, check: Callable[[], None]) -> Placement:
    """Graphviz holds the interpreter's lock, which would stall every page. `check` raises to cancel."""
    command = [sys.executable, "-P", __file__]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as worker:
        assert worker.stdin is not None
        try:
            worker.stdin.write(json.dumps(request) + "\n")
            while True:
                try:
                    output, complaints = worker.communicate(timeout=_POLL_SECONDS)
                    break
                except subprocess.TimeoutExpired:
                    check()
        finally:
            worker.kill()
    if worker.returncode:
        raise RuntimeError(f"Graphviz stopped with status {worker.returncode}: {complaints}")
    return json.loads(output)


def _point(text: str) -> tuple[float, float]:
    x, y = text.split(",")
    return float(x), -float(y)


if __name__ == "__main__":
    json.dump(place(json.loads(sys.stdin.readline())), sys.stdout)
