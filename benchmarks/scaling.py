"""Does the cost follow the buckets' sizes? Long, narrow models, and large buckets beside a copy."""

import argparse
from time import perf_counter

import numpy as np

import bucketscope as bs
from benchmarks.harness import guarded, hardware, peak_megabytes

SHAPES = {"chain": 1, "grid 5 wide": 5}
_QUERIES = 5
_LARGE = 2**22  # cells


def narrow(width: int, variables: int) -> str:
    bs.infer(bs.grid(3))
    before, began = peak_megabytes(), perf_counter()
    network = bs.grid(variables // width, width)
    built = perf_counter() - began
    bs.infer(network, query=[])  # packs the model
    times = []
    for first in range(_QUERIES):
        evidence = {name: network.states(name)[0] for name in network.names[first::50]}
        began = perf_counter()
        run = bs.infer(network, evidence)
        assert len(run.marginals) == variables
        times.append(perf_counter() - began)
    seconds, each = np.median(times), 1e6 / variables
    return (
        f"{variables:>7,} variables, width {run.plan.width}: {seconds:.4f} s, {seconds * each:.1f} µs each; "
        f"tables {run.peak_bytes / variables:.0f} B each; process +{peak_megabytes() - before:.0f} MB; "
        f"building {built * each:.0f} µs each"
    )


def bandwidth(side: int, algorithm: str) -> str:
    """A bucket must read its inputs and write its message. A copy on one core is the yardstick."""
    source = np.ones(2**24)
    reused, copies = source.copy(), {"into a reused array": [], "into a new array": []}
    for _ in range(5):
        for times, copy in zip(
            copies.values(), (lambda: np.copyto(reused, source), source.copy), strict=True
        ):
            began = perf_counter()
            copy()
            times.append(perf_counter() - began)
    network = bs.grid(side)
    run = bs.infer(network, query=[], algorithm=algorithm, order=network.variables, memory=4e9)
    tree, large = run.plan.tree, np.flatnonzero(np.array(run.plan.cells) >= _LARGE)
    moved = 8 * sum(tree.entries[[*tree.inputs_of(b), tree.first_message + b]].sum() for b in large)
    seconds = run.records["seconds"][large].sum()
    rate, per_cell = 1e-9 * moved / seconds, 1e9 * seconds / sum(run.plan.cells[b] for b in large)
    yardsticks = {name: 2e-9 * source.nbytes / min(times) for name, times in copies.items()}
    shares = [f"{rate / copy:.0%} of a copy {name} ({copy:.1f} GB/s)" for name, copy in yardsticks.items()]
    return f"{len(large)} large buckets: {per_cell:.2f} ns a cell, {rate:.1f} GB/s, {', '.join(shares)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[1_000, 10_000, 100_000])
    sizes = parser.parse_args().sizes
    print(hardware())
    for name, width in SHAPES.items():
        for variables in sizes:
            print(f"{name:12}", guarded(narrow, width, variables), flush=True)
    for threads, algorithm in {"one thread": "elim-bel", "every core": "auto"}.items():
        print(f"{threads:12}", guarded(bandwidth, 22, algorithm))


if __name__ == "__main__":
    main()
