"""All marginals by `auto`, beside pyAgrum's fastest engine, on fresh queries of the paper's Figure 9.

Both sides start with the model loaded and stop when every posterior is in hand. pyAgrum gets its
constraint nodes for free, and for each query its best time over engines and thread counts.
"""

import argparse
import os
import secrets
import statistics
import subprocess
import sys
import tempfile
from time import perf_counter

import numpy as np
from rich import print as show
from rich.table import Table

import bucketscope as bs
from benchmarks.harness import guarded, hardware, peak_megabytes
from bucketscope.engine.experiments.queries import PAPER_QUERIES, random_query

FIRST_ANSWER = "import bucketscope as bs; bs.infer(bs.load('insurance'), {'Age': 'Adult'}).marginals"
_HOPELESS = 4  # a set-up this many times slower than the best on the warm-up query is not timed further


def side_by_side(name: str, seeds: list[int]) -> tuple[list[float], list[float], float]:
    """Our seconds and pyAgrum's for each query but the first, and the largest difference in a marginal."""
    import pyagrum as gum

    from benchmarks.agrum import ENGINES, agrum_marginals, agrum_query

    network = bs.load(name)
    setups = [
        (engine, threads) for engine in ENGINES for threads in sorted({1, gum.getNumberOfLogicalProcessors()})
    ]
    ours, theirs, difference = [], [], 0.0
    for seed in seeds:
        query = random_query(network, PAPER_QUERIES[name], seed)
        began = perf_counter()
        marginals = bs.infer(network, *query).marginals
        ours.append(perf_counter() - began)
        found = [p for posterior in marginals.values() for p in posterior.values()]
        given, seconds = agrum_query(network, query), {}
        for engine, threads in setups:
            gum.setNumberOfThreads(threads)
            began = perf_counter()
            _, posteriors = agrum_marginals(*given, len(network.names), engine)
            seconds[engine, threads] = perf_counter() - began
            difference = max(
                difference, np.abs(np.concatenate([p.toarray() for p in posteriors]) - found).max()
            )
        theirs.append(min(seconds.values()))
        setups = [setup for setup in setups if seconds[setup] < _HOPELESS * theirs[-1]]
    return ours[1:], theirs[1:], difference


def memory_used(name: str, seeds: list[int]) -> float:
    network = bs.load(name)
    bs.infer(network)
    for seed in seeds:
        bs.infer(network, *random_query(network, PAPER_QUERIES[name], seed))
    return peak_megabytes()


def first_answers() -> tuple[float, float]:
    """Seconds from process start to a first answer: with an empty cache of kernels, and then a full one."""
    seconds = []
    with tempfile.TemporaryDirectory() as cache:
        for _ in range(4):
            began = perf_counter()
            subprocess.run(
                [sys.executable, "-c", FIRST_ANSWER], env=os.environ | {"NUMBA_CACHE_DIR": cache}, check=True
            )
            seconds.append(perf_counter() - began)
    return seconds[0], statistics.median(seconds[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("networks", nargs="*", default=list(PAPER_QUERIES))
    parser.add_argument("--queries", type=int, default=10)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    options = parser.parse_args()
    seeds = list(range(options.seed, options.seed + options.queries + 1))
    bs.infer(bs.load("asia"), query="lung")  # compile here, so that no child's memory includes it
    columns = ("network", "ours, ms", "pyAgrum, ms", "ratio", "least ratio", "difference", "peak MB")
    table = Table(
        *columns, title=f"Medians of {options.queries} queries from seed {options.seed}; {hardware()}"
    )
    behind = []
    for name in options.networks:
        ours, theirs, difference = guarded(side_by_side, name, seeds, seconds=1200)
        ratios = np.divide(theirs, ours)
        figures = (
            f"{1e3 * np.median(ours):.2f}",
            f"{1e3 * np.median(theirs):.1f}",
            f"{np.median(ratios):.1f}",
        )
        table.add_row(
            name,
            *figures,
            f"{ratios.min():.1f}",
            f"{difference:.0e}",
            f"{guarded(memory_used, name, seeds):.0f}",
        )
        behind += [name] * bool(np.median(ratios) <= 1 or difference > 1e-6)
    show(table)
    show("First answer: {:.1f} s the very first time, {:.2f} s once compiled.".format(*first_answers()))
    sys.exit(f"Behind pyAgrum, or at odds with it, on {', '.join(behind)}." if behind else None)


if __name__ == "__main__":
    main()
