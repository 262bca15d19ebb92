"""Writes the UAI competition's model format, and its PR and MAR results."""

import warnings
from collections.abc import Iterator, Mapping

from bucketscope.engine.formats.source import InputWarning
from bucketscope.engine.formats.uai import numerals
from bucketscope.engine.formats.writable import row_texts
from bucketscope.engine.model.network import Network


def write_uai(network: Network) -> Iterator[str]:
    sizes = network.cardinalities.tolist()
    if list(zip(network.names, network.state_names, strict=True)) != list(numerals(sizes).items()):
        cause = "UAI holds no names, so variables and states are numbered from 0, in the network's order."
        warnings.warn(cause, InputWarning, stacklevel=2)
    yield "BAYES" if network.kind == "bayesian" else "MARKOV"
    yield f"{len(sizes)}\n{' '.join(map(str, sizes))}\n{len(network.factors)}"
    for factor in network.factors:
        yield " ".join(map(str, (len(factor.scope), *factor.scope)))
    for factor in network.factors:
        yield f"\n{factor.values.size}"
        yield from row_texts(factor.values.reshape(-1, sizes[factor.scope[-1]] if factor.scope else 1))


def pr_result(log10_z: float) -> str:
    return f"PR\n{float(log10_z)!r}\n"


def mar_result(network: Network, marginals: Mapping[str, Mapping[str, float]]) -> str:
    """The number of variables, then for each its number of states and their probabilities."""
    rows = (marginals[name].values() for name in network.names)
    return (
        f"MAR\n{len(network.names)} "
        + " ".join(f"{len(row)} {' '.join(map(repr, row))}" for row in rows)
        + "\n"
    )
