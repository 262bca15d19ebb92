"""A discrete Bayesian or Markov network."""

from __future__ import annotations

import graphlib
import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import combinations, product
from types import MappingProxyType
from typing import TYPE_CHECKING, Literal

import numpy as np

from bucketscope.engine.arrays import Bools, Ints, read_only, starts
from bucketscope.engine.displayed import Displayed
from bucketscope.engine.errors import InputError, suggestion
from bucketscope.engine.model.factor import Factor

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

Kind = Literal["bayesian", "markov"]


class CycleError(InputError):
    """`cycle` names the variables along the arcs, and ends where it starts."""

    def __init__(self, message: str, cycle: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.cycle = list(cycle)


class Network(Displayed):
    """Named variables with named states, and the tables whose product is their joint weight.

    A Bayesian network has one table per variable, kept in the variables' order. Its rows need not sum to
    one, because UAI files fold evidence into them. `positions` is an offered layout, y growing downwards.
    `stored_evidence` holds the findings that a file came with. They count only if passed as `evidence`.

    >>> coin = Network({"Coin": ["heads", "tails"]}, [Factor((0,), [0.5, 0.5])], kind="bayesian")
    >>> coin.states("Coin")
    ['heads', 'tails']
    """

    def __init__(
        self,
        states: Mapping[str, Sequence[str]],
        factors: Iterable[Factor],
        *,
        kind: Kind,
        name: str = "",
        positions: Mapping[str, tuple[float, float]] | None = None,
        stored_evidence: Mapping[str, str] | None = None,
    ) -> None:
        if kind not in ("bayesian", "markov"):
            raise InputError(f"Unknown kind of network {kind!r}.{suggestion(kind, ['bayesian', 'markov'])}")
        self.name = name
        self.kind = kind
        self.names = tuple(states)
        self.state_names = tuple(tuple(own) for own in states.values())
        self.cardinalities: Ints = read_only(np.array([len(own) for own in self.state_names], dtype=np.int64))
        self.state_start: Ints = read_only(starts(map(len, self.state_names)))
        self.first_states: tuple[int, ...] = tuple(self.state_start.tolist())  # quicker to index from Python
        self.factors = tuple(factors)
        self._positions = dict(positions or {})
        self._index = {variable: index for index, variable in enumerate(self.names)}
        self._check_variables()
        self._stored_evidence = dict(stored_evidence or {})
        for variable, state in self._stored_evidence.items():
            self.state_index(self.index(variable), state)
        for factor in self.factors:
            self._check_factor(factor)
        if kind == "bayesian":
            self._check_directed()
            self.factors = tuple(sorted(self.factors, key=lambda factor: factor.scope[-1]))

    @property
    def variables(self) -> list[str]:
        """The variables' names, in file order."""
        return list(self.names)

    @property
    def positions(self) -> Mapping[str, tuple[float, float]]:
        return MappingProxyType(self._positions)

    @property
    def stored_evidence(self) -> Mapping[str, str]:
        return MappingProxyType(self._stored_evidence)

    def states(self, variable: str) -> list[str]:
        return list(self.state_names[self.index(variable)])

    def parents(self, variable: str) -> list[str]:
        """A variable's parents, in the order of its table's axes. A Markov network has none."""
        index = self.index(variable)
        return [self.names[v] for v in self.factors[index].scope[:-1]] if self.kind == "bayesian" else []

    def table(self, variable: str) -> pd.DataFrame:
        """A variable's probabilities: a column per state, and a row per setting of its parents."""
        import pandas as pd

        if self.kind != "bayesian":
            raise InputError("A Markov network has no table per variable. Its tables are in `factors`.")
        parents, states = self.parents(variable), self.states(variable)
        rows = pd.MultiIndex.from_product(list(map(self.states, parents)), names=parents) if parents else None
        values = self.factors[self.index(variable)].values.reshape(-1, len(states))
        return pd.DataFrame(values.copy(), rows, pd.Index(states, name=str(variable)))

    def graph(self, *, moral: bool = False) -> nx.Graph:
        """The arcs as a NetworkX `DiGraph`. Each node has its `states`.

        With `moral`, or for a Markov network, it is the `Graph` that joins variables which share a table.
        """
        import networkx as nx

        is_directed = self.kind == "bayesian" and not moral
        graph = (nx.DiGraph if is_directed else nx.Graph)(name=self.name)
        graph.add_nodes_from((name, {"states": self.states(name)}) for name in self.names)
        for factor in self.factors:
            names = [self.names[v] for v in factor.scope]
            graph.add_edges_from(product(names[:-1], names[-1:]) if is_directed else combinations(names, 2))
        return graph

    def index(self, variable: str) -> int:
        """A variable's place in `variables`. The number 3 finds the name "3", as UAI files have them."""
        found = self._index.get(str(variable))
        if found is None:
            raise InputError(f"There is no variable {variable!r}.{suggestion(variable, self.names)}")
        return found

    def state_index(self, variable: int, state: str) -> int:
        own = self.state_names[variable]
        try:
            return own.index(str(state))
        except ValueError:
            raise InputError(
                f"{self.names[variable]} has no state {state!r}.{suggestion(state, own)}"
            ) from None

    def factor_label(self, factor: Factor) -> str:
        """`P(child | parents)` in a Bayesian network, `f(scope)` in a Markov network."""
        names = [self.names[v] for v in factor.scope]
        if self.kind == "markov" or not names:
            return f"f({', '.join(names)})"
        return f"P({names[-1]} | {', '.join(names[:-1])})" if names[1:] else f"P({names[0]})"

    @cached_property
    def normalised(self) -> Bools:
        """Per table: is it a conditional distribution, every row summing to one?"""
        if self.kind == "markov":
            return read_only(np.zeros(len(self.factors), dtype=np.bool_))
        sums = (f.values.reshape(-1, self.cardinalities[f.scope[-1]]).sum(axis=1) for f in self.factors)
        return read_only(np.array([np.abs(row - 1).max() < 1e-12 for row in sums], dtype=np.bool_))

    def __contains__(self, variable: object) -> bool:
        return variable in self._index

    def __repr__(self) -> str:
        title = f" {self.name!r}" if self.name else ""
        return (
            f"<{self.kind.title()} network{title}: {len(self.names)} variables, {len(self.factors)} tables>"
        )

    def _check_variables(self) -> None:
        if not self.names:
            raise InputError("The network has no variables.")
        for variable, own in zip(self.names, self.state_names, strict=True):
            if not all(isinstance(name, str) for name in (variable, *own)):
                raise InputError(f"The name and the states of {variable!r} must be strings.")
            if not own:
                raise InputError(f"{variable} has no states.")
            if len(set(own)) < len(own):
                raise InputError(f"{variable} lists the state {Counter(own).most_common(1)[0][0]!r} twice.")

    def _check_factor(self, factor: Factor) -> None:
        if not all(0 <= v < len(self.names) for v in factor.scope):
            raise InputError(f"A table is over {factor.scope}, but there are {len(self.names)} variables.")
        cells = math.prod(len(self.state_names[v]) for v in factor.scope)
        if len(set(factor.scope)) < len(factor.scope):
            fault = "names a variable twice"
        elif factor.values.size != cells:
            fault = f"needs {cells} numbers but has {factor.values.size}"
        elif not (factor.values.min() >= 0 and factor.values.max() < np.inf):
            fault = "holds a number that is negative or not finite"
        else:
            return
        raise InputError(f"The table {self.factor_label(factor)} {fault}.")

    def _check_directed(self) -> None:
        if not all(factor.scope for factor in self.factors):
            raise InputError("Every table of a Bayesian network needs a child variable.")
        tables = Counter(factor.scope[-1] for factor in self.factors)
        for index, variable in enumerate(self.names):
            if tables[index] != 1:
                raise InputError(f"{variable} needs one probability table but has {tables[index]}.")
        try:
            graphlib.TopologicalSorter({f.scope[-1]: f.scope[:-1] for f in self.factors}).prepare()
        except graphlib.CycleError as fault:
            cycle = [self.names[v] for v in fault.args[1]]
            raise CycleError(f"The arcs form a cycle: {' -> '.join(cycle)}.", cycle) from None
