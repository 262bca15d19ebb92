"""Networks, findings and arrays as data that JSON can hold."""

import base64
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bucketscope.engine.arrays import Floats
from bucketscope.engine.model.constraint import Constraint
from bucketscope.engine.model.factor import Factor
from bucketscope.engine.model.findings import Finding, as_arguments
from bucketscope.engine.model.network import Network

Plain = dict[str, Any]


def pack(numbers: ArrayLike) -> str:
    """Little-endian doubles in Base64, which keeps every bit, and infinities."""
    return base64.b64encode(np.asarray(numbers, "<f8").tobytes()).decode()


def unpack(text: str) -> Floats:
    return np.frombuffer(base64.b64decode(text, validate=True), "<f8").astype(np.float64)


def plain_network(network: Network) -> Plain:
    return {
        "name": network.name,
        "kind": network.kind,
        "states": dict(zip(network.names, network.state_names, strict=True)),
        "tables": [{"scope": list(map(int, f.scope)), "values": pack(f.values)} for f in network.factors],
        "positions": {name: list(map(float, place)) for name, place in network.positions.items()},
        # Left out when empty, so that the fingerprints of other networks stay as they are.
        **({"stored_evidence": dict(network.stored_evidence)} if network.stored_evidence else {}),
    }


def network_from(plain: Plain) -> Network:
    return Network(
        plain["states"],
        [Factor(table["scope"], unpack(table["values"])) for table in plain["tables"]],
        kind=plain["kind"],
        name=str(plain["name"]),
        positions={name: (float(x), float(y)) for name, (x, y) in plain["positions"].items()},
        stored_evidence=plain.get("stored_evidence"),
    )


def plain_findings(network: Network, findings: Sequence[Finding]) -> Plain:
    """Each observation as a likelihood per state; each constraint as its text, or its variables and table."""
    evidence, constraints = as_arguments(network, findings)
    tables = [c if isinstance(c, str) else [c.variables, c.allowed.astype(int).tolist()] for c in constraints]
    return {"evidence": evidence, "constraints": tables}


def findings_from(plain: Plain) -> tuple[dict[str, Any], list[str | Constraint]]:
    constraints = [given if isinstance(given, str) else Constraint(*given) for given in plain["constraints"]]
    return dict(plain["evidence"]), constraints
