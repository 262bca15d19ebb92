"""A scenario's model: a sample's name, or a network written out in numbers that read back exactly."""

import math

import numpy as np

from bucketscope.apps.samples import sample
from bucketscope.apps.share.schema import Model, Plain, Table
from bucketscope.engine.errors import InputError, suggestion
from bucketscope.engine.formats.source import shown
from bucketscope.engine.model.factor import Factor
from bucketscope.engine.model.network import Network
from bucketscope.sample_networks import SAMPLES

_ROUNDING = 1e-6  # how far from 1 a row of probabilities may sum


def plain_model(network: Network) -> str | Plain:
    # A user's network may have a sample's name and other numbers.
    if network.name in SAMPLES and is_same_model(network, sample(network.name)):
        return network.name
    optional = {
        "positions": {name: list(map(float, place)) for name, place in network.positions.items()},
        "stored_evidence": dict(network.stored_evidence),
    }
    return {
        "name": network.name,
        "kind": network.kind,
        "variables": {name: network.states(name) for name in network.names},
        "tables": [_plain_table(network, factor) for factor in network.factors],
        **{field: value for field, value in optional.items() if value},
    }


def model_from(model: str | Model) -> Network:
    if isinstance(model, str):
        if model.lower() not in SAMPLES:  # `load` would take any other text for a path
            raise InputError(
                f"There is no sample {shown(model)}.{suggestion(model[:100], list(SAMPLES))} "
                "A scenario holds a sample's name or a whole model, never a file's name."
            )
        return sample(model.lower())
    places = {name: place for place, name in enumerate(model.variables)}
    factors = [_factor(model, places, table) for table in model.tables]
    network = Network(
        model.variables,
        factors,
        kind=model.kind,
        name=model.name,
        positions=model.positions,
        stored_evidence=model.stored_evidence,
    )
    for table, factor in zip(model.tables, factors, strict=True):
        if table.normalised and (row := _stray_row(network, factor)) is not None:
            raise InputError(
                f"Row {row + 1} of {network.factor_label(factor)} sums to {sum(table.rows[row]):.7g}, not 1. "
                'If that is meant, give the table "normalised": false.'
            )
    return network


def is_same_model(one: Network, other: Network) -> bool:
    """In every name and number."""

    def content(own: Network) -> tuple[object, ...]:
        tables = [(factor.scope, factor.values.tobytes()) for factor in own.factors]
        return own.kind, own.names, own.state_names, own.positions, own.stored_evidence, tables

    return one is other or (one.name == other.name and content(one) == content(other))


def _plain_table(network: Network, factor: Factor) -> Plain:
    width = len(network.state_names[factor.scope[-1]]) if factor.scope else 1
    rows = factor.values.reshape(-1, width).tolist()
    return {
        "variables": [network.names[v] for v in factor.scope],
        **({} if _stray_row(network, factor) is None else {"normalised": False}),
        "rows": [[int(number) if number in (0, 1) else number for number in row] for row in rows],
    }


def _factor(model: Model, places: dict[str, int], table: Table) -> Factor:
    for name in table.variables:
        if name not in places:
            raise InputError(f"A table names {shown(name)}, no variable.{suggestion(name, list(places))}")
    *others, width = [len(model.variables[name]) for name in table.variables] or [1]
    if len(table.rows) != math.prod(others) or any(len(row) != width for row in table.rows):
        raise InputError(
            f"The table over {', '.join(table.variables)} needs {width} numbers in each row, "
            "and a row for each setting of all its variables but the last."
        )
    return Factor(tuple(places[name] for name in table.variables), table.rows)


def _stray_row(network: Network, factor: Factor) -> int | None:
    """The first row of a Bayesian network's table that does not sum to 1."""
    if network.kind != "bayesian":
        return None
    sums = factor.values.reshape(-1, network.cardinalities[factor.scope[-1]]).sum(axis=1)
    return next(map(int, np.flatnonzero(np.abs(sums - 1) > _ROUNDING)), None)
