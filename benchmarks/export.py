"""The size of each export, and the processor time to make it from a finished run.

python -m benchmarks.export
"""

import tempfile
from pathlib import Path
from time import perf_counter

import bucketscope as bs
from benchmarks.features import processor_seconds
from bucketscope.engine.wording import duration, memory_size

QUERIES = {"asia": {"either": "no"}, "insurance": {"ThisCarCost": "Million"}, "diabetes": {}}
ENDINGS = (".html", ".slides.html", ".gif", ".svg", ".md")
PAGE_TARGETS = {"insurance.html": 3e6, "diabetes.html": 6e6}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name, evidence in QUERIES.items():
            run = bs.infer(bs.load(name), evidence, algorithm="elim-pd")
            cells = [_cell(run, Path(folder, name + ending)) for ending in ENDINGS]
            print(f"| {name} | {len(run.steps):,} | {' | '.join(cells)} |", flush=True)


def _cell(run: bs.Run, path: Path) -> str:
    is_gif = path.suffix == ".gif"
    bs.export(run, path, steps=[0] if is_gif else None)  # for the imports and the layout
    began, by_clock = processor_seconds(), perf_counter()
    size = bs.export(run, path).stat().st_size
    cell = f"{memory_size(size)}, {duration(processor_seconds() - began)}"
    if is_gif:
        return f"{cell} ({duration(perf_counter() - by_clock)} by the clock)"
    return cell + " MISSED" * (size >= PAGE_TARGETS.get(path.name, float("inf")))


if __name__ == "__main__":
    main()
