"""A Bayesian network as it is being edited. Every edit returns a new sketch, which makes undo a list."""

from __future__ import annotations

import itertools
import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

import networkx as nx
import numpy as np

from bucketscope.engine.arrays import Floats
from bucketscope.engine.errors import InputError
from bucketscope.engine.formats.family import Family
from bucketscope.engine.model.factor import Factor
from bucketscope.engine.model.network import CycleError, Network

MOST_CELLS = 2**22  # that a new arc or state may bring one table to
LONGEST_NAME = 200

Typed = Mapping[int, Mapping[int, str]]


@dataclass(frozen=True, eq=False)
class Variable:
    """`table` has a column per state and a row per setting of `parents`, the last fastest.

    `typed` holds, by row and column, the text of rows that were refused. It is no part of `table`.
    `observed` is the state that the network's file came with.
    """

    name: str
    states: tuple[str, ...]
    parents: tuple[int, ...]
    table: Floats
    typed: Typed = field(default_factory=dict)
    position: tuple[float, float] | None = None
    observed: str | None = None

    def reshaped(self, table: Floats, parents: Iterable[int]) -> Variable:
        return replace(self, table=table.reshape(-1, len(self.states)), parents=tuple(parents), typed={})


@dataclass(frozen=True, eq=False)
class Sketch:
    """Variables and states are given by their places."""

    name: str = "Untitled"
    variables: tuple[Variable, ...] = ()

    @classmethod
    def of(cls, network: Network) -> Sketch:
        title = network.name or cls.name
        if network.kind != "bayesian":
            raise InputError(
                f"{title} is a Markov network: it has no arcs, and its tables are weights that belong to no"
                " one variable. The editor works on Bayesian networks only."
            )
        variables = (
            Variable(
                name,
                states,
                tuple(map(int, factor.scope[:-1])),
                factor.values.reshape(-1, len(states)),
                position=network.positions.get(name),
                observed=network.stored_evidence.get(name),
            )
            for name, states, factor in zip(network.names, network.state_names, network.factors, strict=True)
        )
        return cls(title, tuple(variables))

    def network(self) -> Network:
        """From the accepted rows alone."""
        own = self.variables
        return Network(
            {v.name: v.states for v in own},
            (Factor((*v.parents, place), v.table) for place, v in enumerate(own)),
            kind="bayesian",
            name=self.name,
            positions={v.name: v.position for v in own if v.position is not None},
            stored_evidence={v.name: v.observed for v in own if v.observed is not None},
        )

    @property
    def names(self) -> list[str]:
        return [variable.name for variable in self.variables]

    @property
    def arcs(self) -> list[tuple[int, int]]:
        return [(parent, child) for child, own in enumerate(self.variables) for parent in own.parents]

    def family(self, variable: int) -> Family:
        own = self.variables[variable]
        parents = [self.variables[parent] for parent in own.parents]
        names, states = tuple(p.name for p in parents), tuple(p.states for p in parents)
        return Family(own.name, names, states, len(own.table), len(own.states), at=0)

    def with_variables(self, changed: Mapping[int, Variable]) -> Sketch:
        return replace(self, variables=tuple(changed.get(v, own) for v, own in enumerate(self.variables)))

    def rename(self, name: str) -> Sketch:
        return replace(self, name=_checked_name(name, (), "network"))

    def add_variable(self) -> Sketch:
        new = Variable(_unused("X", self.names), ("yes", "no"), (), np.full((1, 2), 0.5))
        return replace(self, variables=(*self.variables, new))

    def rename_variable(self, variable: int, name: str) -> Sketch:
        own = self.variables[variable]
        name = _checked_name(name, set(self.names) - {own.name}, "variable")
        return self.with_variables({variable: replace(own, name=name)})

    def delete_variable(self, variable: int) -> Sketch:
        sketch = self
        for child in self._children(variable):
            sketch = sketch.remove_arc(variable, child)
        kept = (own for place, own in enumerate(sketch.variables) if place != variable)
        moved = (replace(own, parents=tuple(p - (p > variable) for p in own.parents)) for own in kept)
        return replace(self, variables=tuple(moved))

    def add_state(self, variable: int) -> Sketch:
        """The state starts at probability 0, and its children's new rows are uniform."""
        own, changed = self.variables[variable], {}
        _check_size(own, own.table.size + len(own.table))
        for child in self._children(variable):
            below, blocks = self.variables[child], self._along(variable, child)
            _check_size(below, blocks.size + blocks[:, 0].size)
            grown = np.pad(blocks, ((0, 0), (0, 1), (0, 0)), constant_values=1 / len(below.states))
            changed[child] = below.reshaped(grown, below.parents)
        states = (*own.states, _unused("state", own.states, len(own.states) + 1))
        changed[variable] = replace(own, states=states, table=np.pad(own.table, ((0, 0), (0, 1))))
        return self.with_variables(changed)

    def rename_state(self, variable: int, state: int, name: str) -> Sketch:
        own = self.variables[variable]
        before, after = own.states[:state], own.states[state + 1 :]
        name = _checked_name(name, (*before, *after), "state")
        observed = name if own.observed == own.states[state] else own.observed
        renamed = replace(own, states=(*before, name, *after), observed=observed)
        return self.with_variables({variable: renamed})

    def delete_state(self, variable: int, state: int) -> Sketch:
        """The other states share its probability in proportion, or equally if they had none."""
        own, changed = self.variables[variable], {}
        if len(own.states) == 1:
            raise InputError(f"{own.name} needs at least one state.")
        for child in self._children(variable):
            below = self.variables[child]
            changed[child] = below.reshaped(np.delete(self._along(variable, child), state, 1), below.parents)
        rest = np.delete(own.table, state, 1)
        shares = np.where(rest.any(axis=1, keepdims=True), rest, 1)
        table = rest + own.table[:, [state]] * shares / shares.sum(axis=1, keepdims=True)
        states = own.states[:state] + own.states[state + 1 :]
        observed = own.observed if own.observed in states else None
        changed[variable] = replace(own, states=states, table=table, typed={}, observed=observed)
        return self.with_variables(changed)

    def add_arc(self, parent: int, child: int) -> Sketch:
        """Each row is repeated for every state of the new parent, so no probability changes."""
        above, below = self.variables[parent], self.variables[child]
        if parent in below.parents:
            raise InputError(f"{above.name} is already a parent of {below.name}.")
        graph = nx.DiGraph([*self.arcs, (parent, child)])
        if nx.has_path(graph, child, parent):
            cycle = [self.variables[v].name for v in (parent, *nx.shortest_path(graph, child, parent))]
            raise CycleError(f"That arc would close a cycle: {' → '.join(cycle)}.", cycle)
        _check_size(below, below.table.size * len(above.states))
        table = np.repeat(below.table, len(above.states), axis=0)
        return self.with_variables({child: below.reshaped(table, (*below.parents, parent))})

    def remove_arc(self, parent: int, child: int) -> Sketch:
        """Rows are averaged over the parent's states. Where they agree, the number stays bit for bit."""
        below = self.variables[child]
        if parent not in below.parents:
            return self
        blocks = self._along(parent, child)
        table = np.where(np.ptp(blocks, axis=1) == 0, blocks[:, 0], blocks.mean(axis=1))
        return self.with_variables({child: below.reshaped(table, (p for p in below.parents if p != parent))})

    def _children(self, variable: int) -> list[int]:
        return [child for parent, child in self.arcs if parent == variable]

    def _along(self, parent: int, child: int) -> Floats:
        """The child's table on three axes, of which the parent's is the middle one."""
        below = self.variables[child]
        earlier = below.parents[: below.parents.index(parent)]
        outer = math.prod(len(self.variables[p].states) for p in earlier)
        return below.table.reshape(outer, len(self.variables[parent].states), -1)


def _unused(stem: str, taken: Iterable[str], first: int = 1) -> str:
    names = set(taken)
    return next(name for number in itertools.count(first) if (name := f"{stem}{number}") not in names)


def _checked_name(name: str, taken: Collection[str], noun: str) -> str:
    name = name.strip()
    if not name:
        raise InputError(f"A {noun} needs a name.")
    if len(name) > LONGEST_NAME:
        raise InputError(f"A name may have at most {LONGEST_NAME} characters.")
    if name in taken:
        raise InputError(f"There is already a {noun} called {name}.")
    return name


def _check_size(variable: Variable, cells: int) -> None:
    if cells > MOST_CELLS:
        raise InputError(
            f"The table of {variable.name} would have {cells:,} numbers, over the limit of {MOST_CELLS:,}."
        )
