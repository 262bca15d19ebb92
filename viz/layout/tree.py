"""Two drawings of the bucket tree: a row per bucket like a railway map, and all of it at a glance."""

from collections import deque
from collections.abc import Sequence


def rows_and_lanes(parents: Sequence[int]) -> tuple[list[int], list[int]]:
    """Each bucket's row and lane. Buckets are in elimination order, and a root's parent is -1.

    Children sit above their parent, so messages flow down. The largest subtree keeps its parent's lane
    and the others take the next, so n buckets need at most log2(n) + 1 lanes however deep the tree is.
    """
    size = [1] * len(parents)
    children: list[list[int]] = [[] for _ in parents]
    for bucket, parent in enumerate(parents):
        if parent >= 0:
            size[parent] += size[bucket]
            children[parent].append(bucket)

    rows, lanes = [0] * len(parents), [0] * len(parents)
    pending = [bucket for bucket, parent in enumerate(parents) if parent < 0]
    for row in reversed(range(len(parents))):
        bucket = pending.pop()
        rows[bucket] = row
        for rank, child in enumerate(sorted(children[bucket], key=lambda child: -size[child])):
            lanes[child] = lanes[bucket] + (rank > 0)
            pending.append(child)
    return rows, lanes


def places_and_depths(parents: Sequence[int]) -> tuple[list[float], list[int]]:
    """The whole tree at a glance: each bucket's place across it, from 0 to 1, and its distance from its root.

    Leaves are evenly spaced and a bucket stands in the middle of its own, so no branches cross. Small
    subtrees join the largest from alternate sides, which keeps long chains upright.
    """
    leaves = [0] * len(parents)
    children: dict[int, list[int]] = {bucket: [] for bucket in range(-1, len(parents))}
    for bucket, parent in enumerate(parents):
        leaves[bucket] = max(leaves[bucket], 1)
        children[parent].append(bucket)
        if parent >= 0:
            leaves[parent] += leaves[bucket]

    total = sum(leaves[root] for root in children[-1])
    starts, depths, leans = {-1: 0}, {-1: -1}, {-1: 0}
    for parent in [-1, *reversed(range(len(parents)))]:
        row: deque[int] = deque()
        lean = leans[parent]  # how many more leaves have joined the chain on its right than on its left
        for rank, child in enumerate(sorted(children[parent], key=lambda child: -leaves[child])):
            if rank and lean > 0:
                row.appendleft(child)
                lean -= leaves[child]
            else:
                row.append(child)
                lean += leaves[child] * bool(rank)
        start, largest = starts[parent], max(children[parent], key=leaves.__getitem__, default=None)
        for child in row:
            starts[child], depths[child], leans[child] = start, depths[parent] + 1, lean * (child == largest)
            start += leaves[child]
    buckets = range(len(parents))
    return [(starts[b] + leaves[b] / 2) / total for b in buckets], [depths[b] for b in buckets]
