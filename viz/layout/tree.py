"""The bucket tree as a row per bucket and a few lanes, like a railway map."""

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
