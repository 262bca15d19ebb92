"""Tables and messages as functions from configurations to natural logarithms."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from bucketscope.engine.arrays import Floats, Ints
from bucketscope.engine.exact.elimination import Elimination
from bucketscope.engine.exact.store import read_table
from bucketscope.engine.progress import Progress

# Per variable, its place along its axis in each configuration. The arrays broadcast against each other.
Configurations = Mapping[int, NDArray[np.integer[Any]]]

_CHUNK = 2**15  # evaluations made at once


class LogFunction(Protocol):
    @property
    def scope(self) -> Sequence[int]: ...

    def __call__(self, configurations: Configurations) -> Floats: ...


@dataclass(frozen=True, eq=False)
class Table:
    """The entries are e**scale times `values`, or times e**values if they are `in_logs`."""

    scope: Sequence[int]
    sizes: Ints  # of every variable
    values: Floats
    in_logs: bool = True
    scale: float = 0.0

    def __call__(self, configurations: Configurations) -> Floats:
        return self._logs(self.values[self.places(configurations)])

    def places(self, configurations: Configurations) -> Ints:
        places, stride = np.zeros(1, np.int64), np.int64(1)
        for variable in reversed(self.scope):
            places = places + stride * configurations[variable]
            stride *= self.sizes[variable]
        return places

    def logs(self) -> Floats:
        return self._logs(self.values)

    def _logs(self, values: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            return (values if self.in_logs else np.log(values)) + self.scale


def stored_table(elimination: Elimination, table: int) -> Table:
    """A view of a dense table in the store. It is good until the table's own bucket is processed."""
    tree, facts = elimination.plan.tree, elimination.store.facts[table]
    values, _ = read_table(elimination.store, table)
    return Table(tree.scope(table), tree.sizes, values, bool(facts["in_logs"]), float(facts["scale"]))


def draw(scope: Sequence[int], sizes: Ints, count: int, generator: np.random.Generator) -> Configurations:
    """Uniform configurations."""
    return {v: generator.integers(sizes[v], size=count, dtype=np.min_scalar_type(sizes[v])) for v in scope}


def enumerate_configurations(scope: Sequence[int], sizes: Ints, start: int, stop: int) -> Configurations:
    """Some of a scope's configurations, in the order of a table's entries."""
    if not scope:
        return {}
    return dict(zip(scope, np.unravel_index(np.arange(start, stop), tuple(sizes[list(scope)])), strict=True))


def product(functions: Sequence[LogFunction], configurations: Configurations) -> Floats:
    shape = np.broadcast_shapes((1,), *(states.shape for states in configurations.values()))
    total = np.zeros(shape)
    for function in functions:
        total += function(configurations)
    return total


def summed_out(
    functions: Sequence[LogFunction],
    variable: int,
    size: int,
    configurations: Configurations,
    progress: Progress,
) -> Floats:
    """The exact elimination of a variable from the functions' product, at each configuration of the rest."""
    total = np.empty(max(map(len, configurations.values()), default=1))
    for chunk in _chunks(len(total), max(1, _CHUNK // size), progress):
        extended = {v: states[chunk] for v, states in configurations.items()}
        extended[variable] = np.arange(size)[:, None]
        total[chunk] = np.logaddexp.reduce(product(functions, extended), axis=0)
    return total


def tabulate(function: LogFunction, sizes: Ints, progress: Progress) -> Floats:
    values = np.empty(math.prod(sizes[list(function.scope)].tolist()))
    for chunk in _chunks(len(values), _CHUNK, progress):
        values[chunk] = function(enumerate_configurations(function.scope, sizes, chunk.start, chunk.stop))
    return values


def _chunks(count: int, length: int, progress: Progress) -> Iterator[slice]:
    for start in range(0, count, length):
        progress.check()
        yield slice(start, min(count, start + length))
