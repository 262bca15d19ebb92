"""WMB beside pyGMs: the time that each takes to reach the bound that pyGMs has after a few passes.

Both get the loaded model, the same order and the same limit on a mini-bucket's variables, and both times
include building the mini-buckets. Needs `pip install -e ".[bench]"`.
"""

import argparse
import math
from pathlib import Path
from time import perf_counter

import bucketscope as bs
from benchmarks.harness import guarded, hardware, peak_megabytes
from bucketscope.engine.formats.order import read_order

INSTANCES = ["grid20x20.f10", "grid40x40.f2", "pedigree13", "rbm_21"]


def pygms_bounds(path: Path, i_bound: int, passes: int) -> list[tuple[float, float]]:
    """Seconds and log10 bound after each pass. pyGMs gets the model that GAC leaves, as we work on."""
    import numpy as np
    import pygms
    from pygms.wmb import WMB

    network = bs.load(path)
    plan = bs.plan(network, order=read_order(f"{path}.ord.elim", network), algorithm="elim-pd")
    alive = np.split(plan.alive, network.state_start[1:-1])
    number = {variable: place for place, variable in enumerate(plan.bucket_variables.tolist())}
    factors, constant = [], 0.0
    for factor in network.factors:
        table = factor.values.reshape(network.cardinalities[list(factor.scope)])
        table = table[np.ix_(*(alive[v] for v in factor.scope))].squeeze()
        scope = [number[v] for v in factor.scope if v in number]
        if not scope:
            constant += math.log10(table)
            continue
        variables = [pygms.Var(v, size) for v, size in sorted(zip(scope, table.shape, strict=True))]
        # Its updates turn true zeros into NaN.
        factors.append(pygms.Factor(variables, np.maximum(table, 1e-100).transpose(np.argsort(scope))))
    model = pygms.GraphModel(factors)
    began, bounds = perf_counter(), []
    solver = WMB(model, list(range(len(number))), iBound=i_bound)
    assert max(len(part.clique) for parts in solver.buckets for part in parts) <= i_bound
    for done in range(passes):
        if done:
            solver.msgBackward()
        bound = solver.msgForward(0.5 if done else 1.0, 0.1)
        bounds.append((perf_counter() - began, constant + bound / math.log(10)))
    return bounds


def our_run(path: Path, i_bound: int, target: float) -> tuple[int, float, float, float]:
    """The fewest passes that reach the target, with that run's seconds, bound and peak megabytes."""
    bs.infer(bs.load("grid4x4"), algorithm="wmb", i_bound=2)  # load the kernels
    network = bs.load(path)
    for passes in range(1, 21):
        began = perf_counter()
        run = bs.infer(
            network, algorithm="wmb", order=f"{path}.ord.elim", i_bound=i_bound, passes=passes, memory=4e9
        )
        if run.log10_z <= target:
            break
    return passes, perf_counter() - began, run.log10_z, peak_megabytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("instances", nargs="*", default=INSTANCES)
    parser.add_argument("--folder", type=Path, default=Path("../shared/benchmarks"))
    parser.add_argument("--i-bound", type=int, default=20)
    parser.add_argument("--passes", type=int, default=3, help="of pyGMs")
    options = parser.parse_args()
    print(hardware())
    for instance in options.instances:
        path = options.folder / f"{instance}.uai"
        try:
            bounds = guarded(pygms_bounds, path, options.i_bound, options.passes, seconds=1800)
        except (MemoryError, TimeoutError) as error:
            print(f"{instance}: pyGMs failed ({error!r})")
            continue
        theirs, target = min(bounds, key=lambda point: point[1])
        passes, ours, bound, megabytes = guarded(our_run, path, options.i_bound, target)
        ratio = f"{theirs / ours:.1f}x" if bound <= target else "not reached"
        print(
            f"{instance}: pyGMs {target:.3f} in {theirs:.1f} s; "
            f"ours {bound:.3f} in {ours:.1f} s ({passes} passes, {megabytes:.0f} MB); {ratio}",
            flush=True,
        )


if __name__ == "__main__":
    main()
