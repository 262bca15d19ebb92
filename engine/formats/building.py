"""Builds a network from dicts, arrays or DataFrames."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from bucketscope.engine import checks
from bucketscope.engine.arrays import Floats
from bucketscope.engine.errors import InputError, suggestion
from bucketscope.engine.formats import limits
from bucketscope.engine.formats.draft import Draft
from bucketscope.engine.formats.source import Source
from bucketscope.engine.model.factor import Factor
from bucketscope.engine.model.network import Network

States = Mapping[str, Sequence[str]]
Entries = list[tuple[tuple[str, ...], Any]]  # the leading states, and the number or numbers under them


def build(
    tables: Mapping[Any, Any],
    *,
    parents: Mapping[Any, Any] | None = None,
    states: Mapping[Any, Any] | None = None,
    name: str = "",
    positions: Mapping[str, tuple[float, float]] | None = None,
) -> Network:
    """A Bayesian network from a table per variable, or a Markov network from a table per tuple of variables.

    A table is an array with an axis per parent and then one for the child, or with a row per setting of the
    parents; a dict keyed by states, nested or in tuples; or a DataFrame. `states` are needed only where no
    table names them, and `parents` only where no DataFrame does. A faulty row raises `TableError`.

    >>> lawn = {"yes": {"wet": 0.9, "dry": 0.1}, "no": {"wet": 0.2, "dry": 0.8}}
    >>> build({"Rain": {"yes": 0.3, "no": 0.7}, "Lawn": lawn}, parents={"Lawn": "Rain"}).states("Lawn")
    ['wet', 'dry']
    """
    if not all(isinstance(given, Mapping) for given in (tables, parents or {}, states or {})):
        raise InputError("build takes tables, parents and states as dicts, keyed by variable.")
    own_states = {str(variable): _names(own) for variable, own in (states or {}).items()}
    if tables and all(isinstance(key, tuple) for key in tables):
        return _markov(
            {tuple(_names(key)): table for key, table in tables.items()}, own_states, name, positions
        )
    variables = dict(zip(map(str, tables), tables.values(), strict=True))
    given_parents = {str(child): _names(own) for child, own in (parents or {}).items()}
    draft = Draft(Source(name or "The network", ""))
    for unknown in {*given_parents, *own_states}.difference(variables):
        raise draft.source.error(f"{unknown} has no probability table.{suggestion(unknown, list(variables))}")
    families = {}
    for child, table in variables.items():
        named, entries = _labelled(child, table, variables, given_parents.get(child))
        families[child] = (*named, child), entries
    found = _states(list(families.values()), own_states, axes=slice(-1, None))
    for child in variables:
        draft.add_variable(child, found.get(child, ()), 0)
        draft.place(child, list(map(str, (positions or {}).get(child, ()))))
    for child, (scope, entries) in families.items():
        family = draft.family(child, scope[:-1], 0)
        table, is_given = _filled(scope, entries, found)
        if not is_given.any(axis=1).all():
            raise draft.source.error(f"{family.row_label(int(is_given.any(axis=1).argmin()))} is missing.")
        draft.add_table(family, table, lambda _: 0)
    return draft.network(name)


def _markov(
    tables: dict[tuple[str, ...], Any],
    given: States,
    name: str,
    positions: Mapping[str, tuple[float, float]] | None,
) -> Network:
    labelled = [
        (scope, _labelled(scope[-1], table, scope, scope[:-1])[1]) for scope, table in tables.items() if scope
    ]
    states = _states(labelled, given, axes=slice(None))
    index = {variable: place for place, variable in enumerate(states)}
    if sum(math.prod(len(states.get(v, ())) for v in scope) for scope in tables) > limits.MAX_CELLS:
        raise InputError(f"The tables are over the limit of {limits.MAX_CELLS:,} numbers.")
    factors = [Factor((), _numbers((), table)) for scope, table in tables.items() if not scope]
    for scope, entries in labelled:
        if unknown := set(scope) - set(states):
            raise InputError(f"No table tells the states of {min(unknown)}. Give them in states=.")
        table, is_given = _filled(scope, entries, states)
        if not is_given.all():  # no row sum would catch it
            raise InputError(
                f"The table of {', '.join(scope)} leaves out some states. Give 0 to rule one out."
            )
        factors.append(Factor(tuple(index[v] for v in scope), table))
    return Network(states, factors, kind="markov", name=name, positions=positions)


def _labelled(
    child: str, table: Any, variables: Any, parents: Sequence[str] | None
) -> tuple[Sequence[str], Entries]:
    """A table's parents and entries. A DataFrame names its parents in its index or its columns."""
    if not hasattr(table, "to_frame") and not hasattr(table, "columns"):
        return parents or (), list(_entries((), table))
    if not hasattr(table, "columns"):
        is_labelled = table.index.names[-1] is not None and str(table.index.names[-1]) == child
        table = (
            table.to_frame()
            if is_labelled
            else table.unstack()
            if table.index.nlevels > 1
            else table.to_frame().T
        )
    if any(str(level) in variables for level in table.index.names if level is not None):
        table = table.reset_index()
    columns = dict(zip(map(str, table.columns), table.columns, strict=True))
    # A column of numbers under a variable's name is a state of the child, if the parents are known otherwise.
    named = [
        name
        for name in columns
        if name in variables and name != child and (parents is None or name in parents)
    ]
    if not named and parents:  # an unnamed index holds the parents' states, in the order given
        if table.index.nlevels != len(parents):
            raise InputError(
                f"The table of {child} needs a column or an index level for each of its parents."
            )
        table, named = table.rename_axis(list(parents)).reset_index(), list(parents)
        columns = dict(zip(map(str, table.columns), table.columns, strict=True))
    if parents is not None and set(named) != set(parents):
        raise InputError(f"The table of {child} is given by {', '.join(named)}, not {', '.join(parents)}.")
    named = list(parents or named)
    values = [name for name in columns if name not in named]
    settings = list(zip(*(map(str, table[columns[name]]) for name in named), strict=True)) or [()] * len(
        table
    )
    if child in values and len(values) == 2:  # a row per entry
        values.remove(child)
        cells = zip(settings, table[columns[child]], table[columns[values[0]]], strict=True)
        return named, [((*setting, str(state)), value) for setting, state, value in cells]
    return named, [
        ((*setting, state), value)
        for state in values
        for setting, value in zip(settings, table[columns[state]], strict=True)
    ]


def _entries(leading: tuple[str, ...], table: Any) -> Iterator[tuple[tuple[str, ...], Any]]:
    if not hasattr(table, "items"):
        yield leading, table
        return
    for key, inner in table.items():
        yield from _entries((*leading, *map(str, key if isinstance(key, tuple) else [key])), inner)


def _states(
    tables: list[tuple[tuple[str, ...], Entries]], given: States, axes: slice
) -> dict[str, Sequence[str]]:
    """The states given; else those that the tables name on their `axes`; else numbers."""
    naming: dict[str, dict[str, None]] = {}
    citing: dict[str, dict[str, None]] = {}
    sizes: dict[str, int] = {}
    for scope, entries in tables:
        for labels, values in entries:
            for variable, state in zip(scope, labels, strict=False):
                (naming if variable in scope[axes] else citing).setdefault(variable, {})[state] = None
            shape = _numbers(scope, values).shape
            sizes |= {v: size for v, size in zip(scope[::-1], shape[::-1], strict=False) if v in scope[axes]}
    # A child's keys cannot say in which order an unlabelled array holds its parent's states.
    for variable in citing.keys() & sizes.keys() - naming.keys() - given.keys():
        if set(citing[variable]) - set(map(str, range(sizes[variable]))):
            raise InputError(f"The table of {variable} does not name its states. Give them in states=.")
    found: dict[str, Sequence[str]] = {v: list(map(str, range(size))) for v, size in sizes.items()}
    found |= {variable: list(own) for variable, own in naming.items()} | dict(given)
    return {v: found[v] for v in itertools.chain(given, *(scope for scope, _ in tables)) if v in found}


def _filled(scope: tuple[str, ...], entries: Entries, states: States) -> tuple[Floats, Any]:
    """The table with a row per setting of all but the last variable, and which of its cells were given."""
    title = f"The table of {scope[-1]}" + (f" and {', '.join(scope[:-1])}" if scope[1:] else "")
    sizes = [len(states[variable]) for variable in scope]
    places = [{state: place for place, state in enumerate(states[variable])} for variable in scope]
    table, is_given = np.zeros(math.prod(sizes)), np.zeros(math.prod(sizes), np.bool_)
    for labels, values in entries:
        if len(labels) > len(scope):
            raise InputError(f"{title} has the key {labels}, which is too long. Are its parents given?")
        start = 0
        for variable, own, state in zip(scope, places, labels, strict=False):
            if state not in own:
                raise InputError(f"{title}: {variable} has no state {state!r}.{suggestion(state, list(own))}")
            start = start * len(own) + own[state]
        numbers, shape = _numbers(scope, values), tuple(sizes[len(labels) :])
        if numbers.shape not in (shape, (math.prod(shape[:-1]), *shape[-1:])):
            hint = " Are its parents given?" if numbers.ndim > len(shape) else ""
            raise InputError(f"{title} needs numbers of shape {shape}, not {numbers.shape}.{hint}")
        cells = slice(start * numbers.size, (start + 1) * numbers.size)
        if is_given[cells].any():
            raise InputError(f"{title} gives {', '.join(labels)} twice.")
        table[cells], is_given[cells] = numbers.ravel(), True
    return table.reshape(-1, sizes[-1]), is_given.reshape(-1, sizes[-1])


def _numbers(scope: tuple[str, ...], values: Any) -> Floats:
    try:
        return np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as fault:
        raise InputError(f"The table of {', '.join(scope[::-1])} is not made of numbers ({fault}).") from None


def _names(value: Any) -> list[str]:
    return list(map(str, checks.names(value)))
