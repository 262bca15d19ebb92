"""Rerun the determinism paper's experiment, and write its tables and chart into docs/compare.md.

python -m benchmarks.figure10 [--queries 50]
"""

import argparse
import os
import re
from pathlib import Path
from time import perf_counter

import matplotlib.pyplot as plt
import pandas as pd

import bucketscope as bs
from benchmarks.harness import hardware
from bucketscope.apps.cli.output import figure
from bucketscope.engine.experiments.paper import SIX, Experiment, experiment
from bucketscope.engine.experiments.variants import title
from bucketscope.engine.wording import duration
from bucketscope.viz.theme import COLOURS

DOCS = Path(__file__).resolve().parents[1] / "docs"
MARKS = {
    "elim-bel": ("ink", "o"),
    "elim-cpe": ("forced", "s"),
    "elim-pd": ("pruned", "D"),
    "elim-sparse": ("belief", "^"),
    "elim-pd-no-gac": ("pruned", "D"),
    "elim-sparse-no-gac": ("belief", "^"),
}


def markdown(table: pd.DataFrame) -> str:
    lines = [["network", *table.columns], ["---", *["--:"] * len(table.columns)]]
    lines += [[str(name).title(), *map(figure, values)] for name, *values in table.itertuples()]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def draw(found: Experiment, path: Path) -> None:
    table, causes = found.figure10, found.causes
    rows = pd.Series(range(len(table)), table.index)
    plt.rcParams.update({"font.size": 10, "text.color": COLOURS["ink"], "axes.edgecolor": COLOURS["line"]})
    chart, (times, ratios) = plt.subplots(1, 2, figsize=(11, 5.8), sharey=True, layout="constrained")
    for place, (name, (colour, marker)) in enumerate(MARKS.items()):
        hollow = {"markerfacecolor": "white"} if name.endswith("no-gac") else {}
        offset = 0.13 * (place - 2.5)
        times.plot(
            1e3 * table[name], rows + offset, marker, color=COLOURS[colour], ms=5, label=title(name), **hollow
        )
    ratios.axvline(1, color=COLOURS["muted"], linewidth=1)
    for offset, values, colour, marker, label in (
        (-0.26, table["paper B/S"], "active", "*", "time, published"),
        (-0.09, table["B/S"], "belief", "o", "time, ours"),
        (0.09, causes["elimination B/S"], "rule", "s", "time of elimination alone"),
        (0.26, causes["entries B/S"], "muted", "D", "entries worked through"),
    ):
        size = 10 if marker == "*" else 5.5
        ratios.plot(values, rows + offset, marker, color=COLOURS[colour], ms=size, label=label)
    for axes, heading, label, columns in (
        (times, "Mean time of a query", "milliseconds (log scale, base 10)", 3),
        (ratios, "Elim-Bel over Elim-Sparse", "ratio (log scale, base 10); above 1, tuple lists win", 2),
    ):
        axes.set(xscale="log", xlabel=label, ylim=(len(table) - 0.5, -0.5))
        axes.set_title(heading, loc="left", fontweight="bold")
        axes.xaxis.set_major_formatter("{x:g}")
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x", color=COLOURS["line"])
        for row in rows[::2]:
            axes.axhspan(row - 0.5, row + 0.5, color=COLOURS["page"], zorder=0)
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.11), ncols=columns, frameon=False)
    times.set_yticks(rows, [name.title() for name in table.index])
    chart.savefig(path, dpi=120)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--queries", type=int, default=50)
    parser.add_argument("--docs", type=Path, default=DOCS, help="the folder that holds compare.md")
    given = parser.parse_args()
    began = perf_counter()
    found = experiment(bs.load, queries=given.queries)
    seconds, load = perf_counter() - began, os.getloadavg()[1]
    literal = experiment(bs.load, queries=given.queries, literal=True, time_limit=1e-9).figure9
    times = found.figure10
    times[list(SIX)] *= 1e3
    blocks = {
        "method": f"{given.queries} queries a network took {duration(seconds)} with one worker "
        f"({hardware()}; load average {load:.1f}). On any one query the six answers for log10 Z "
        f"differ by at most {found.disagreement:.0e}.",
        "figure9": markdown(
            found.figure9.drop(columns=["impossible", "unfinished"]).assign(
                **{"impossible if literal": literal.impossible}
            )
        ),
        "figure10": markdown(times.rename(columns={name: title(name) for name in SIX})),
        "causes": markdown(found.causes),
    }
    page = given.docs / "compare.md"
    text = page.read_text()
    for name, block in blocks.items():
        print(block, end="\n\n")
        text = re.sub(f"(?s)(<!-- {name} -->).*?(<!-- end -->)", rf"\1\n\n{block}\n\n\2", text)
    page.write_text(text)
    draw(found, given.docs / "images" / "figure10.png")


if __name__ == "__main__":
    main()
