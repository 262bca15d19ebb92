"""`auto` beside pyAgrum's fastest exact engine: all marginals, and one posterior, on fresh random queries.

Both sides start with the model loaded and stop when the posteriors are in hand. pyAgrum gets its constraint
nodes for free, and for each query its best time over engines and thread counts.
"""

import argparse
import importlib.util
import math
import multiprocessing
import os
import secrets
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from time import perf_counter

import numpy as np
from tabulate import tabulate

import bucketscope as bs
from benchmarks.harness import Guard, hardware
from bucketscope.engine.experiments.queries import PAPER_QUERIES, QueryShape, RandomQuery, random_query

# The other discrete networks of bnlearn's repository, as pgmpy ships them.
OTHERS = [
    *("asia", "cancer", "earthquake", "sachs", "survey", "alarm", "barley", "child", "hepar2", "win95pts"),
    *("andes", "link", "pathfinder", "pigs", "munin", "munin2", "munin3", "munin4"),
]
FIRST_ANSWER = "import bucketscope as bs; bs.infer(bs.load('insurance'), {'Age': 'Adult'}).marginals"
ENGINES = ("LazyPropagation", "ShaferShenoyInference", "VariableElimination")

_HOPELESS = 2.5  # a set-up this many times slower than the best on two queries running is not timed further
_WARM_UP = 30  # queries on another network
_MEMORY = 6e9  # of the 8 GB that each side's process may take
_TARGETS = {False: (5, 2), True: (2, 1)}  # by whether one posterior is asked: geometric mean, least


@lru_cache(maxsize=1)
def network_named(name: str) -> bs.Network:
    if name in PAPER_QUERIES:
        return bs.load(name)
    pgmpy = Path(str(importlib.util.find_spec("pgmpy").origin)).parent  # type: ignore[union-attr]
    return bs.load(pgmpy / "utils" / "example_models" / f"{name}.bif.gz")


def drawn(name: str, seed: int, one: bool) -> tuple[bs.Network, RandomQuery, list[int]]:
    """Figure 9's query, or 5 to 100 observations, of half the variables at most, and up to 10 constraints."""
    network, generator = network_named(name), np.random.default_rng([seed, one])
    count = len(network.names)
    most = min(100, count // 2)
    shape = QueryShape(int(generator.integers(min(5, most), most + 1)), int(generator.integers(11)))
    query = random_query(network, PAPER_QUERIES.get(name, shape), 2 * seed + one)
    free = [v for v in range(count) if network.names[v] not in query.evidence]
    return network, query, [int(generator.choice(free))] if one else list(range(count))


def ours(name: str, seeds: list[int], one: bool) -> list[tuple[float, list[float]]]:
    for seed in range(_WARM_UP):  # Python specialises a function only after several calls
        network, query, _ = drawn("alarm" if name == "child" else "child", seed, one)
        bs.infer(network, *query, network.names[:1] if one else None).marginals.values()
    results = []
    for network, query, nodes in [drawn(name, seed, one) for seed in seeds]:
        asked = network.names[nodes[0]] if one else None
        began = perf_counter()
        try:
            marginals = bs.infer(network, *query, asked, memory=_MEMORY).marginals
        except bs.TooLarge:
            results.append((math.inf, [math.nan]))
            continue
        results.append((perf_counter() - began, [p for own in marginals.values() for p in own.values()]))
    return results


def theirs(name: str, seed: int, one: bool, engine: str, threads: int) -> tuple[float, list[float]]:
    import pyagrum as gum

    from benchmarks.agrum import agrum_marginals, agrum_query

    network, query, nodes = drawn(name, seed, one)
    given = agrum_query(network, query)
    gum.setNumberOfThreads(threads)
    times = []
    while sum(times) < 0.02 and len(times) < 2:  # a quick query is run again, with the caches warm
        began = perf_counter()
        try:
            _inference, posteriors = agrum_marginals(*given, nodes, engine)
        except Exception as fault:  # C++ errors come as the base class
            raise MemoryError if "bad_alloc" in str(fault) else fault from None
        times.append(perf_counter() - began)
    return min(times), np.concatenate([p.toarray() for p in posteriors]).tolist()


def side_by_side(
    name: str, seeds: list[int], one: bool, limit: float
) -> Iterator[tuple[float, float, float]]:
    """Per query: our seconds, pyAgrum's, and the largest difference. Giving up counts as `limit`."""
    strikes = {(engine, threads): 0 for engine in ENGINES for threads in {1, multiprocessing.cpu_count()}}
    with Guard() as we, Guard() as they:
        they.call(theirs, "asia", 0, one, ENGINES[0], 1)
        for seed, (seconds, found) in zip(seeds[1:], we.call(ours, name, seeds, one)[1:], strict=True):
            times, difference = dict.fromkeys([setup for setup in strikes if strikes[setup] < 2], limit), 0.0
            for setup in times:
                with suppress(TimeoutError, MemoryError, BrokenExecutor):
                    patience = 1.5 + min(limit, _HOPELESS * min(times.values()))
                    times[setup], expected = they.call(theirs, name, seed, one, *setup, seconds=patience)
                    difference = max(difference, np.abs(np.subtract(expected, found)).max())
            quickest = min(times, key=times.__getitem__)
            best = times[quickest]
            for setup, taken in times.items():
                is_behind = setup != quickest and taken >= min(_HOPELESS * best, limit)
                strikes[setup] = strikes[setup] + 1 + (taken > 10 * best) if is_behind else 0
            yield seconds, min(best, limit), difference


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
    parser.add_argument("networks", nargs="*", default=[*PAPER_QUERIES, *OTHERS])
    parser.add_argument("--queries", type=int, default=9)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    parser.add_argument("--limit", type=float, default=5, help="seconds that pyAgrum may take for a query")
    options = parser.parse_args()
    seeds = list(range(options.seed, options.seed + options.queries + 1))
    bs.infer(bs.load("asia"), query="lung")  # compile here, once
    missed = []
    for one, (wanted_mean, wanted_least) in _TARGETS.items():
        title = f"{'One posterior' if one else 'All marginals'}: medians of {options.queries} queries"
        columns = ("network", "ours, ms", "pyAgrum, ms", "ratio", "least ratio", "difference", "gave up")
        rows, medians = [], []
        for name in options.networks:
            we, they, differences = np.transpose(list(side_by_side(name, seeds, one, options.limit)))
            medians.append(np.median(they / we))
            figures = (1e3 * np.median(we), 1e3 * np.median(they), medians[-1], (they / we).min())
            rows.append([name, *figures, differences.max(), (they >= options.limit).sum()])
            print(name, *np.round(figures, 3), (they >= options.limit).sum(), file=sys.stderr)
            missed += [name] * bool(medians[-1] < wanted_least or differences.max() > 1e-6)
        rows.append(["geometric mean", None, None, statistics.geometric_mean(medians)])
        missed += ["the mean"] * (statistics.geometric_mean(medians) < wanted_mean)
        print(f"{title} from seed {options.seed}; {hardware()}")
        print(tabulate(rows, columns, floatfmt=".3g"), end="\n\n")
    print("First answer: {:.1f} s the very first time, {:.2f} s once compiled.".format(*first_answers()))
    sys.exit(f"A target is missed, or the answers differ, on {', '.join(missed)}." if missed else None)


if __name__ == "__main__":
    main()
