"""Several algorithms on one query."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np

from bucketscope.engine import checks
from bucketscope.engine.approximate.plan import ApproximatePlan
from bucketscope.engine.displayed import Displayed
from bucketscope.engine.experiments.clock import USUAL_LIMIT
from bucketscope.engine.experiments.measurement import (
    MEASURED,
    Measurement,
    Row,
    data_frame,
    exact_log10_z,
    measure,
)
from bucketscope.engine.experiments.variants import FOUR, Algorithms, Variant, title, variants
from bucketscope.engine.experiments.waterfall import Waterfall, waterfall
from bucketscope.engine.infer import Query, plan
from bucketscope.engine.model.findings import Constraints, Evidence
from bucketscope.engine.model.network import Network
from bucketscope.engine.planning.order import Order
from bucketscope.engine.progress import DONE, Progress
from bucketscope.engine.progress_bar import progress_bar
from bucketscope.engine.run import Run
from bucketscope.engine.wording import duration
from bucketscope.engine.workers import ticking

if TYPE_CHECKING:
    import pandas as pd

TOLERANCE = 1e-9
_WORTH_TELLING = 5.0  # seconds


class BucketSizes(NamedTuple):
    """Per algorithm, a size for each of `variables`: 0 where it has no such bucket.

    The variables are in the first algorithm's order, then any that only others eliminate. The sizes of the
    algorithms in `predicted`, which gave no answer, are cells.
    """

    variables: list[str]
    sizes: dict[str, list[int]]
    predicted: list[str]


@dataclass(frozen=True, eq=False)
class Comparison(Displayed):
    """`waterfall` is there when the paper's four algorithms are, and `exact_log10_z` if any way fitted."""

    measurements: dict[str, Measurement]
    exact_log10_z: float | None
    waterfall: Waterfall | None

    @property
    def agreement(self) -> dict[str, bool]:
        """Per exact answer, if there are several: are its Z and its marginals those of the first?"""
        runs = {name: m.run for name, m in self.measurements.items() if m.run and m.run.kind == "exact"}
        if len(runs) < 2:
            return {}
        first = next(iter(runs.values()))
        return {name: _same_answer(run, first) for name, run in runs.items()}

    @property
    def agree(self) -> bool | None:
        """Do all exact answers agree? None when there are not two to compare."""
        agreement = self.agreement
        return all(agreement.values()) if agreement else None

    @property
    def buckets(self) -> BucketSizes:
        own = {name: measured.by_variable for name, measured in self.measurements.items()}
        variables = list(dict.fromkeys(variable for sizes in own.values() for variable in sizes))
        return BucketSizes(
            variables,
            {name: [sizes.get(variable, 0) for variable in variables] for name, sizes in own.items()},
            [name for name, measured in self.measurements.items() if measured.run is None],
        )

    @property
    def rows(self) -> list[Row]:
        agreement = self.agreement
        return [
            measured.row(self.exact_log10_z) | {"agrees": agreement.get(name)}
            for name, measured in self.measurements.items()
        ]

    @property
    def table(self) -> pd.DataFrame:
        return data_frame(self.rows, {**MEASURED, "agrees": bool})


def comparison(
    network: Network,
    evidence: Evidence = None,
    constraints: Constraints = None,
    query: Query = None,
    algorithms: Algorithms = FOUR,
    order: Order = "auto",
    seed: int = 0,
    *,
    time_limit: float | None = None,
    restarts: int | None = None,
    memory: float | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Comparison:
    """What `compare` tabulates, with each algorithm's run, its buckets and the waterfall.

    >>> import bucketscope as bs
    >>> bs.comparison(bs.load("ordered")).waterfall.parts
    {'forced variables': 0, 'pruned states': 66, 'zero tuples': 3}
    """
    chosen = variants(algorithms, settings)
    time_limit = None if time_limit is None else checks.positive("time_limit", time_limit)
    watched, progress = progress is not None, progress or Progress()
    progress.enter("planning")
    arguments: dict[str, Any] = {
        "network": network,
        "evidence": evidence,
        "constraints": _reusable(constraints),
        "query": _reusable(query),
        "order": _reusable(order),
        "seed": seed,
        "restarts": restarts,
        "memory": memory,
        "progress": progress.aside(),
    }
    # Planning first also keeps a bad setting from surfacing after minutes of the others' work.
    expected = {variant.name: _expected_seconds(variant, arguments) for variant in chosen}
    progress.start(sum(expected.values()))
    found: dict[str, Measurement] = {}

    def advance(name: str) -> None:
        done = sum(map(expected.__getitem__, found)) + expected[name] * arguments["progress"].fraction
        progress.counters[DONE] = max(progress.counters[DONE], done)

    with nullcontext() if watched else progress_bar(progress, "Comparing"):
        for variant in chosen:
            name = variant.name
            wait = f", about {duration(expected[name])}" if expected[name] > _WORTH_TELLING else ""
            progress.enter(f"timing {title(name)}{wait}")
            arguments["progress"] = progress.aside()
            with ticking(partial(advance, name)):
                measured = measure(variant, arguments, time_limit)
            found[name] = measured
            progress.counters[DONE] = sum(map(expected.__getitem__, found))
        progress.enter("checking the answers")
        runs = [measured.run for measured in found.values() if measured.run]
        exact = exact_log10_z(runs, arguments) if runs else None
    four = [found[name] for name in FOUR if name in found]
    return Comparison(found, exact, waterfall(four, arguments) if len(four) == len(FOUR) else None)


def compare(
    network: Network,
    evidence: Evidence = None,
    constraints: Constraints = None,
    query: Query = None,
    algorithms: Algorithms = FOUR,
    order: Order = "auto",
    seed: int = 0,
    **options: Any,
) -> pd.DataFrame:
    """Run several algorithms on one query: a row for each, with its answer, sizes and times.

    An algorithm that does not fit in memory gets a row that says so. Arguments are those of `infer`, and:

    Args:
        algorithms: any of `infer`'s, and "elim-pd-no-gac" and "elim-sparse-no-gac".
        options: `time_limit`, the seconds after which an algorithm is not repeated; `restarts`, `memory`
            and `progress`; and settings such as `i_bound`, which go to the algorithms that take them.

    >>> import bucketscope as bs
    >>> bs.compare(bs.load("ordered")).stored.tolist()
    [80, 80, 14, 11]
    """
    return comparison(network, evidence, constraints, query, algorithms, order, seed, **options).table


def _expected_seconds(variant: Variant, arguments: dict[str, Any]) -> float:
    """Only approximate plans estimate their time. Training can outweigh the exact runs a thousandfold."""
    if variant.is_exact:
        return USUAL_LIMIT
    planned = plan(**arguments, algorithm=variant.algorithm, **variant.settings)
    return max(USUAL_LIMIT, cast(ApproximatePlan, planned).seconds)


def _reusable(given: Any) -> Any:
    """A generator would be empty from the second run on."""
    return list(given) if isinstance(given, Iterator) else given


def _same_answer(run: Run, other: Run) -> bool:
    same_z = math.isclose(run.log10_z, other.log10_z, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    # States that were not queried are NaN, and compare as false.
    return same_z and not (np.abs(run.probabilities - other.probabilities) > TOLERANCE).any()
