"""Takes the models of pgmpy, pyAgrum and pyGMs, without importing any of them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from bucketscope.engine.errors import InputError
from bucketscope.engine.formats.building import build
from bucketscope.engine.formats.uai import numerals
from bucketscope.engine.model.factor import Factor
from bucketscope.engine.model.network import Network

Table = tuple[list[str], Any]  # the variables, and an array with an axis for each


def adapted(model: object) -> Network:
    is_factor_list = isinstance(model, list | tuple) and len(model) > 0
    if is_factor_list and all(("pygms", "Factor") in _classes(factor) for factor in model):  # type: ignore[attr-defined]
        return _from_pygms(model, [], is_log=False)
    classes = _classes(model)
    for known in classes:
        if known in _ADAPTERS:
            return _ADAPTERS[known](model)
    if any(library in ("pgmpy", "pyagrum", "pygms") for library, _ in classes):
        raise InputError(
            f"A {type(model).__name__} is not supported: only discrete Bayesian and Markov networks are."
        )
    raise InputError(
        "load takes a sample's name, a path, or a model of pgmpy, pyAgrum or pyGMs,"
        f" not a {type(model).__name__}."
    )


def _classes(model: object) -> list[tuple[str, str]]:
    return [(own.__module__.partition(".")[0].lower(), own.__name__) for own in type(model).__mro__]


def _bayesian(states: dict[str, list[str]], tables: list[Table], name: str) -> Network:
    """Each table's axes are the parents and then the child."""
    by_child = {scope[-1]: values for scope, values in tables}
    parents = {scope[-1]: scope[:-1] for scope, _ in tables}
    return build({v: by_child[v] for v in states if v in by_child}, parents=parents, states=states, name=name)


def _markov(states: dict[str, list[str]], tables: list[Table], name: str) -> Network:
    index = {variable: place for place, variable in enumerate(states)}
    factors = [Factor(tuple(index[v] for v in scope), values) for scope, values in tables]
    return Network(states, factors, kind="markov", name=name)


def _pgmpy_tables(factors: Any, nodes: Any) -> tuple[dict[str, list[str]], list[Table]]:
    """Two factors may list a variable's states in different orders. The first to list them decides."""
    states: dict[str, list[str]] = {}
    tables = []
    for factor in factors:
        if not hasattr(factor, "state_names"):
            raise InputError(f"A {type(factor).__name__} is not supported: only discrete tables are.")
        values = np.asarray(factor.values)
        for axis, variable in enumerate(factor.variables):
            own = list(map(str, factor.state_names[variable]))
            first = states.setdefault(str(variable), own)
            if sorted(own) != sorted(first):
                raise InputError(f"One table gives {variable} the states {first}, and another {own}.")
            if own != first:
                values = values.take([own.index(state) for state in first], axis)
        tables.append((list(map(str, factor.variables)), values))
    for node in nodes:
        if str(node) not in states:
            raise InputError(f"{node} has no probability table.")
    return {str(node): states[str(node)] for node in nodes} | states, tables


def _from_pgmpy_bayesian(model: Any) -> Network:
    states, tables = _pgmpy_tables(model.cpds, model.nodes)
    for cpd in model.cpds:
        if set(cpd.variables[1:]) != set(model.predecessors(cpd.variable)):
            raise InputError(f"The table of {cpd.variable} is not conditional on its parents in the graph.")
    return _bayesian(
        states, [([*s[1:], s[0]], np.moveaxis(values, 0, -1)) for s, values in tables], model.name
    )


def _from_pgmpy_markov(model: Any) -> Network:
    return _markov(*_pgmpy_tables(model.factors, model.nodes), model.name)


def _from_pgmpy_factors(model: Any) -> Network:
    return _markov(*_pgmpy_tables(model.factors, ()), model.name)


def _from_agrum(model: Any, tensors: list[Any], make: Callable[..., Network]) -> Network:
    variables = map(model.variable, sorted(model.nodes()))
    states = {variable.name(): list(variable.labels()) for variable in variables}
    tables = [(list(tensor.names[::-1]), tensor.toarray()) for tensor in tensors]
    return make(states, tables, model.propertyWithDefault("name", ""))


def _from_pygms(factors: Any, variables: Any, *, is_log: bool) -> Network:
    """Labels that no factor uses are single-state variables, so that each variable keeps its number."""
    sizes = {int(x.label): int(x.states) for x in (*variables, *(x for f in factors for x in f.vars))}
    states = numerals([max(sizes.get(label, 1), 1) for label in range(max(sizes, default=-1) + 1)])
    tables = [
        Factor(tuple(int(x.label) for x in f.vars), np.exp(f.table) if is_log else f.table) for f in factors
    ]
    return Network(states, tables, kind="markov")


_ADAPTERS: dict[tuple[str, str], Callable[[Any], Network]] = {
    ("pgmpy", "DiscreteBayesianNetwork"): _from_pgmpy_bayesian,
    ("pgmpy", "BayesianNetwork"): _from_pgmpy_bayesian,
    ("pgmpy", "DiscreteMarkovNetwork"): _from_pgmpy_markov,
    ("pgmpy", "MarkovNetwork"): _from_pgmpy_markov,
    ("pgmpy", "FactorGraph"): _from_pgmpy_factors,
    ("pyagrum", "IBayesNet"): lambda model: _from_agrum(
        model, list(map(model.cpt, model.nodes())), _bayesian
    ),
    ("pyagrum", "IMarkovRandomField"): lambda model: _from_agrum(
        model, list(map(model.factor, model.factors())), _markov
    ),
    ("pygms", "GraphModel"): lambda model: _from_pygms(model.factors, model.X, is_log=model.isLog),
}
