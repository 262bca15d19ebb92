"""Published results for the instances of the NeuroBE poster, and the value of Z to measure ours against.

The errors, hours, widths and `poster_log10_z` in poster.csv are from the table of the NeuroBE poster by
Sakshi Agarwal, Kalev Kask, Alex Ihler and Rina Dechter. `log10_z` is the best value known, on its `basis`.
"""

import csv
import math
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bucketscope.engine.model.network import Network

I_BOUND = 20
CREDIT = "NeuroBE poster, by Agarwal, Kask, Ihler and Dechter"


class Published(NamedTuple):
    """A mean error in log10 Z, against the poster's own Z. The poster omits some deviations and times."""

    algorithm: str
    error: float
    deviation: float | None
    hours: float | None


class Instance(NamedTuple):
    """`basis` is "exact", "published" or "estimated". `width` is the induced width of the poster's order."""

    name: str
    log10_z: float
    basis: str
    poster_log10_z: float
    width: int
    results: tuple[Published, ...]


def poster_instance(network: Network) -> Instance | None:
    """An instance is known by its number of variables and by its tables, whatever its file is called."""
    rows = [row for row in _rows() if int(row["variables"]) == len(network.names)]
    if not rows or not network.factors:
        return None
    values = np.concatenate([factor.values.ravel() for factor in network.factors])
    checksum = float(np.abs(np.log10(values[values > 0])).sum())
    matches = (row for row in rows if math.isclose(checksum, float(row["checksum"]), abs_tol=1e-3))
    return next(map(_instance, matches), None)


@cache
def _rows() -> list[dict[str, str]]:
    return list(csv.DictReader(Path(__file__).with_suffix(".csv").read_text(encoding="utf-8").splitlines()))


def _instance(row: dict[str, str]) -> Instance:
    def given(column: str) -> float | None:
        return float(row[column]) if row.get(column) else None

    results = tuple(
        Published(name, float(row[f"{name}_error"]), given(f"{name}_sd"), given(f"{name}_hours"))
        for name in ("wmb", "dbe", "neurobe")
    )
    log10_z, poster_log10_z = float(row["log10_z"]), float(row["poster_log10_z"])
    return Instance(row["instance"], log10_z, row["basis"], poster_log10_z, int(row["width"]) - 1, results)
