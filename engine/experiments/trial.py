"""One algorithm on one random query: the unit of work of a sweep, and a row of its table."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bucketscope.engine.errors import Cancelled, ImpossibleEvidence
from bucketscope.engine.experiments.measurement import (
    FAILED,
    IMPOSSIBLE,
    MEASURED,
    Columns,
    Row,
    exact_log10_z,
    measure,
)
from bucketscope.engine.experiments.queries import QueryShape, random_query
from bucketscope.engine.experiments.random_networks import random_network, with_determinism
from bucketscope.engine.experiments.variants import Variant
from bucketscope.engine.formats.plain import Plain, findings_from, plain_network
from bucketscope.engine.model.network import Network
from bucketscope.engine.planning.plan import Plan
from bucketscope.engine.progress import Progress

# A row is known by the first four columns, and its algorithm.
COLUMNS: Columns = {
    "network": str,
    "varied": str,
    "value": float,
    "query": int,
    **MEASURED,
    "variables": int,
    "mean_states": float,
    "allowed_share": float,
    "format": int,
    "sweep": str,
}
_KEY = ("network", "varied", "value", "query", "algorithm")


@dataclass(frozen=True)
class Trial:
    """Without a `network` it draws a random one. `findings` are the user's own, beside the random ones."""

    label: str
    network: Network | None
    determinism: float | None
    shape: QueryShape
    query: int
    variant: Variant
    seed: int
    literal: bool
    time_limit: float
    memory: float
    order: str | list[str] = "auto"
    findings: Plain = field(default_factory=lambda: {"evidence": {}, "constraints": []})
    varied: str = ""
    value: float | None = None

    def arguments(self) -> dict[str, Any]:
        """For `infer`. The seed depends on the query's number alone, so that values are compared in pairs."""
        seed = int(np.random.SeedSequence([self.seed, self.query]).generate_state(1)[0])
        network = self.network
        if network is None:
            network = random_network(0.5 if self.determinism is None else self.determinism, seed=seed)
        elif self.determinism is not None:
            network = with_determinism(network, self.determinism, seed)
        evidence, constraints = findings_from(self.findings)
        if self.shape.observations or self.shape.constraints:
            drawn = random_query(network, self.shape, seed, literal=self.literal)
            evidence, constraints = drawn.evidence | evidence, [*constraints, *drawn.constraints]
        return {
            "network": network,
            "evidence": evidence,
            "constraints": constraints,
            "query": [],
            "order": self.order,
            "seed": seed,
            "memory": self.memory,
        }

    def __call__(self, progress: Progress) -> Row:
        try:
            arguments = self.arguments() | {"progress": progress}
            measured = measure(self.variant, arguments, self.time_limit)
            needs_error = measured.run is not None and not self.variant.is_exact
            row = measured.row(exact_log10_z([measured.run], arguments) if needs_error else None)
        except ImpossibleEvidence as impossible:
            return self.row(status=IMPOSSIBLE, message=str(impossible))
        except Cancelled:
            raise
        except Exception as fault:
            return self.failure(fault)
        return self.row(**row, **_statistics(measured.plan))

    def failure(self, fault: BaseException) -> Row:
        return self.row(status=FAILED, message=f"{type(fault).__name__}: {fault}")

    def row(self, **found: Any) -> Row:
        known = (self.label, self.varied, self.value, self.query, self.variant.name)
        row: Row = dict.fromkeys(COLUMNS) | dict(zip(_KEY, known, strict=True)) | found
        return row | {name: " ".join((row[name] or "").split()) for name in COLUMNS if COLUMNS[name] is str}


def key(row: Mapping[str, Any]) -> tuple[Any, ...]:
    """Values are rounded to the digits that a spreadsheet keeps when it saves the file."""
    return tuple(f"{row[name]:.9g}" if isinstance(row[name], float) else row[name] for name in _KEY)


def fingerprint(trials: list[Trial]) -> str:
    """The same for two lists of trials only if they ask for the same rows."""
    digests: dict[Network, str] = {}

    def digest(described: Any) -> str:
        return hashlib.sha256(json.dumps(described, default=plain, sort_keys=True).encode()).hexdigest()

    def plain(thing: Any) -> Any:
        if isinstance(thing, Network):
            if thing not in digests:
                digests[thing] = digest([thing.names, plain_network(thing)])
            return digests[thing]
        return np.asarray(sorted(thing) if isinstance(thing, set) else thing).tolist()

    # The letter keeps a spreadsheet from reading it as a number.
    return "s" + digest([vars(trial) for trial in trials])[:12]


def _statistics(plan: Plan) -> Row:
    """The columns of the paper's Figure 9. An observation counts as a table of its own."""
    problem = plan.problem
    tables, sizes = problem.tables, problem.sizes
    shares = [
        rows / sizes[tables.scope(table)].prod() for table, rows in enumerate(np.diff(tables.row_start))
    ]
    shares += [1 / sizes[f.scope[0]] for f in plan.findings if f.weights and [*f.weights.values()] == [1]]
    return {
        "variables": len(plan.network.names),
        "mean_states": float(plan.network.cardinalities.mean()),
        "allowed_share": float(np.mean(shares)),
    }
