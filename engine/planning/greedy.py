"""One greedy pass of an ordering heuristic, with every score kept up to date as edges are added."""

from typing import NamedTuple

import numpy as np

from bucketscope.engine.arrays import Bools, Floats, Ints
from bucketscope.engine.compiled import integer, kernel, subroutine, uncounted
from bucketscope.engine.model.tables import bits_for
from bucketscope.engine.priority import Queue, new_queue, set_key

MIN_FILL, WEIGHTED_MIN_FILL, MIN_DEGREE = range(3)
OUT_OF_ROOM = -1.0

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
# A variable's row. AROUND sums its neighbours' weights; FILL sums, over unlinked pairs of neighbours,
# the product of their weights. WEIGHT is 0 once it has left the graph.
_WEIGHT, _AROUND, _FILL, _FIRST_LINK, _CHANGED = range(5)


class _Graph(NamedTuple):
    nodes: Ints
    edges: Ints  # a hash set
    links: Ints  # neighbour, next link; row 0 holds the links used and the work done
    changed: Ints  # a count, then the variables whose scores are stale
    clique: Ints


@kernel
def greedy_order(
    column_start: Ints,
    variables: Ints,
    active: Bools,
    sizes: Ints,
    heuristic: int,
    noise: Floats,
    jitter: float,
    bound: float,
    room: int,
) -> tuple[Ints, float, int]:
    """Order the variables of size above one. Returns the order, its total cells and the work done.

    `noise`, in [0, 1) per variable, breaks ties, and scales scores by up to `1 + jitter`. Variables with
    negative noise go first, lowest first. The pass gives up once the cells exceed `bound`, and
    returns `OUT_OF_ROOM` for them if it needs over `room` edges.
    """
    count = len(sizes)
    nodes, changed = np.zeros((count, 5), np.int64), np.zeros(count + 1, np.int64)
    scores = np.empty(count, np.float64)
    for variable in range(count):
        scores[variable] = np.inf
        if sizes[variable] > 1:
            nodes[variable, _WEIGHT] = sizes[variable] if heuristic == WEIGHTED_MIN_FILL else 1
            _mark(nodes, changed, variable)
    order = np.empty(changed[0], np.int64)
    links = np.empty((2 * room + 1, 2), np.int64)
    links[0, 0], links[0, 1] = 0, 4 * (count - len(order))  # the rest are charged as they are scored
    graph = _Graph(nodes, np.zeros(2 << bits_for(room), np.int64), links, changed, np.empty(count, np.int64))
    cells = OUT_OF_ROOM
    if _moralise(graph, column_start, variables, active):
        cells = _eliminate(graph, new_queue(scores), sizes, heuristic, noise, jitter, bound, order)
    return order, cells, links[0, 1]


@subroutine
@uncounted
def _moralise(graph: _Graph, column_start: Ints, variables: Ints, active: Bools) -> bool:
    for table in range(len(active)):
        members = integer(0)
        for column in range(column_start[table], column_start[table + active[table]]):
            if graph.nodes[variables[column], _WEIGHT]:
                graph.clique[members] = variables[column]
                members += 1
        if members and not _connect(graph, members):
            return False
    return True


@subroutine
@uncounted
def _eliminate(
    graph: _Graph,
    queue: Queue,
    sizes: Ints,
    heuristic: int,
    noise: Floats,
    jitter: float,
    bound: float,
    order: Ints,
) -> float:
    nodes, _, links, changed, clique = graph
    total = 0.0
    for step in range(len(order)):
        for place in range(1, changed[0] + 1):
            variable = changed[place]
            nodes[variable, _CHANGED] = 0
            if nodes[variable, _WEIGHT]:
                score = nodes[variable, _AROUND if heuristic == MIN_DEGREE else _FILL]
                scaled = score * (1 + jitter * noise[variable]) if noise[variable] >= 0 else 0.0
                set_key(queue, variable, scaled + noise[variable])
        links[0, 1] += 4 * changed[0]
        changed[0] = 0

        chosen = order[step] = queue.winners[1]
        set_key(queue, chosen, np.inf)
        members, cells = integer(0), float(sizes[chosen])
        link = nodes[chosen, _FIRST_LINK]
        while link:
            neighbour, link = links[link, 0], links[link, 1]
            if nodes[neighbour, _WEIGHT]:
                clique[members] = neighbour
                members += 1
                cells *= sizes[neighbour]
        total += cells
        if total > bound:
            break
        if nodes[chosen, _FILL] and not _connect(graph, members):
            return OUT_OF_ROOM
        weight, nodes[chosen, _WEIGHT] = nodes[chosen, _WEIGHT], 0
        for place in range(members):
            neighbour = clique[place]
            nodes[neighbour, _AROUND] -= weight
            strangers = nodes[neighbour, _AROUND] - (nodes[chosen, _AROUND] - nodes[neighbour, _WEIGHT])
            nodes[neighbour, _FILL] -= weight * strangers
            _mark(nodes, changed, neighbour)
    return total


@subroutine
@uncounted
def _connect(graph: _Graph, members: int) -> bool:
    """Link every pair of the clique's first members. False if the edges do not fit."""
    nodes, edges, links, changed, clique = graph
    work = members * members // 2
    for i in range(members):
        for j in range(i):
            near, far = clique[i], clique[j]
            if nodes[near, _AROUND] > nodes[far, _AROUND]:
                near, far = far, near  # walk the shorter list, so that a hub costs nothing extra
            slot = _edge_slot(edges, near, far)
            if edges[slot]:
                continue
            if links[0, 0] + 2 >= len(links):
                return False
            edges[slot] = min(near, far) << 32 | max(near, far)
            common = 0
            link = nodes[near, _FIRST_LINK]
            while link:
                third, link = links[link, 0], links[link, 1]
                if nodes[third, _WEIGHT] and edges[_edge_slot(edges, third, far)]:
                    common += nodes[third, _WEIGHT]
                    nodes[third, _FILL] -= nodes[near, _WEIGHT] * nodes[far, _WEIGHT]
                    _mark(nodes, changed, third)
                work += 1
            for _ in range(2):
                nodes[near, _FILL] += nodes[far, _WEIGHT] * (nodes[near, _AROUND] - common)
                nodes[near, _AROUND] += nodes[far, _WEIGHT]
                link = links[0, 0] = links[0, 0] + 1
                links[link, 0], links[link, 1] = far, nodes[near, _FIRST_LINK]
                nodes[near, _FIRST_LINK] = link
                near, far = far, near
    links[0, 1] += work
    return True


@subroutine
@uncounted
def _edge_slot(edges: Ints, one: int, other: int) -> int:
    """Where the edge is in the hash set, or else the empty slot where it belongs."""
    edge = min(one, other) << 32 | max(one, other)
    slot = np.int64(np.uint64(edge) * _GOLDEN >> np.uint64(32)) & (len(edges) - 1)
    while (edges[slot] != 0) & (edges[slot] != edge):
        slot = (slot + 1) & (len(edges) - 1)
    return int(slot)


@subroutine
@uncounted
def _mark(nodes: Ints, changed: Ints, variable: int) -> None:
    if not nodes[variable, _CHANGED]:
        nodes[variable, _CHANGED] = 1
        changed[0] += 1
        changed[changed[0]] = variable
