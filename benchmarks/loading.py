"""Loading from the file each time, against pyAgrum and pgmpy; and how time and memory grow with size.

python -m benchmarks.loading [MODEL ...] [--formats bif,net] [--without-pgmpy]

A MODEL is a sample's name or a file, such as the full Munin. pgmpy takes minutes in all.
"""

import argparse
import logging
import statistics
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bucketscope as bs
from benchmarks.harness import guarded, hardware, peak_megabytes

MODELS = ("diabetes", "mildew", "munin1")
FORMATS = ("bif", "bifxml", "net", "uai")
TARGETS = {"pyAgrum": 2, "pgmpy": 10}
PEER_SECONDS = 60


def loader(library: str, extension: str) -> Callable[[str], Any]:
    if library == "bucketscope":
        return bs.load
    if library == "pyAgrum":
        import pyagrum

        return pyagrum.loadBN
    from pgmpy import readwrite

    logging.disable(logging.WARNING)
    reader = {"bif": "BIFReader", "bifxml": "XMLBIFReader", "net": "NETReader", "uai": "UAIReader"}[extension]
    return lambda path: getattr(readwrite, reader)(path).get_model()


def load_seconds(library: str, path: str, warm_up: str) -> float:
    """The median of up to nine loads in two seconds. A small file pays for the imports first."""
    warnings.simplefilter("ignore")
    load = loader(library, Path(path).suffix[1:])
    load(warm_up)
    times: list[float] = []
    while len(times) < 9 and sum(times) < 2:
        start = time.process_time()
        load(path)
        times.append(time.process_time() - start)
    return statistics.median(times)


def load_megabytes(path: str, warm_up: str) -> float:
    """How far one load raises the process's peak memory."""
    bs.load(warm_up)
    before = peak_megabytes()
    bs.load(path)
    return peak_megabytes() - before


def write_copies(model: str, copies: int, path: str) -> None:
    """Copies side by side. Run it in a child, because a process inherits its parent's peak memory."""
    warnings.simplefilter("ignore", bs.InputWarning)
    network = bs.load(model)
    size = len(network.names)
    states = {
        f"{name}{f'_{copy}' * bool(copy)}": network.states(name)
        for copy in range(copies)
        for name in network.names
    }
    factors = [
        bs.Factor(tuple(v + copy * size for v in factor.scope), factor.values)
        for copy in range(copies)
        for factor in network.factors
    ]
    bs.save(bs.Network(states, factors, kind="bayesian"), path)


def against(peer: str, ours: float, path: str, warm_up: str) -> str:
    try:
        ratio = guarded(load_seconds, peer, path, warm_up, seconds=PEER_SECONDS) / ours
    except TimeoutError:
        return f"over {PEER_SECONDS} s"
    except Exception as fault:  # whatever a peer raises on a file that it cannot read
        return f"fails ({type(fault).__name__})"
    return f"{ratio:.1f}x" + " MISSED" * (ratio < TARGETS[peer])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=MODELS)
    parser.add_argument("--formats", default=",".join(FORMATS))
    parser.add_argument("--without-pgmpy", action="store_true")
    parser.add_argument("--without-growth", action="store_true")
    options = parser.parse_args()
    peers = ["pyAgrum"] if options.without_pgmpy else list(TARGETS)
    print(f"{hardware()}. Processor time; growth is from one copy of the network to ten.\n")
    print(f"| network | format | ms | {' | '.join(peers)} | time grows | memory grows |")
    with tempfile.TemporaryDirectory() as folder:
        for model in options.models:
            for extension in options.formats.split(","):
                small, once, tenfold = (
                    f"{folder}/{name}.{extension}" for name in ("small", "once", "tenfold")
                )
                guarded(write_copies, "asia", 1, small)
                guarded(write_copies, model, 1, once)
                ours = guarded(load_seconds, "bucketscope", once, small)
                cells = [Path(model).name, extension, f"{1e3 * ours:.0f}"]
                cells += [against(peer, ours, once, small) for peer in peers]
                if not options.without_growth:
                    guarded(write_copies, model, 10, tenfold)
                    cells.append(f"{guarded(load_seconds, 'bucketscope', tenfold, small) / ours:.1f}x")
                    cells.append(
                        " to ".join(f"{guarded(load_megabytes, p, small):.0f}" for p in (once, tenfold))
                        + " MB"
                    )
                print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
