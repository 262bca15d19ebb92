"""Seconds from the call to a minimal conflict among 12 observations on Munin1.

Each observation comes from its own draw from the network, so each is possible alone.
"""

import secrets
import statistics
from time import perf_counter

import numpy as np

import bucketscope as bs
from benchmarks.harness import guarded, hardware
from bucketscope.engine.experiments.queries import draw_assignment

OBSERVATIONS = 12
CONFLICTS = 50


def conflicts(seed: int) -> dict[str, list[float]]:
    network, generator = bs.load("munin1"), np.random.default_rng(seed)
    draws = [draw_assignment(network, generator) for _ in range(100)]
    bs.infer(network, query=[])
    seconds: dict[str, list[float]] = {"found by GAC": [], "hidden from GAC": []}
    while sum(map(len, seconds.values())) < CONFLICTS:
        observed = generator.choice(len(network.names), OBSERVATIONS, replace=False)
        evidence = {
            network.names[v]: network.state_names[v][draws[generator.integers(100)][v]] for v in observed
        }
        began = perf_counter()
        try:
            bs.infer(network, evidence)
        except bs.ImpossibleEvidence as error:
            hidden = error.plan.propagation.emptied < 0
            seconds["hidden from GAC" if hidden else "found by GAC"].append(perf_counter() - began)
    return seconds


def main() -> None:
    seed = secrets.randbelow(10**6)
    print(f"{hardware()}; seed {seed}")
    for kind, seconds in guarded(conflicts, seed).items():
        if seconds:
            median, slowest = 1e3 * statistics.median(seconds), 1e3 * max(seconds)
            print(f"{len(seconds)} conflicts {kind}: median {median:.1f} ms, slowest {slowest:.1f} ms")


if __name__ == "__main__":
    main()
