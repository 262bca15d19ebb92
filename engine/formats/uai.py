"""Reads the UAI competition's model format. Tables are taken as they stand and never normalised."""

import contextlib
import itertools
import math

import numpy as np

from bucketscope.engine.errors import InputError
from bucketscope.engine.formats import limits
from bucketscope.engine.formats.number_stream import NumberStream, first_word
from bucketscope.engine.formats.source import Source, shown
from bucketscope.engine.model.factor import Factor
from bucketscope.engine.model.network import Network


def read_uai(source: Source) -> Network:
    heading, at = first_word(source)
    if heading.upper() not in ("BAYES", "MARKOV"):
        raise source.error(f"a UAI model starts with BAYES or MARKOV, not {shown(heading)}.", at)
    numbers = NumberStream(source, at + len(heading))
    sizes = domain_sizes(numbers)
    scopes = [
        read_scope(numbers, table, len(sizes)) for table in range(numbers.integer("the number of tables"))
    ]
    factors = read_tables(numbers, scopes, sizes)
    states = numerals(sizes)
    if heading.upper() == "BAYES":
        # Files headed BAYES need not have one table per variable, or be acyclic. Their product is the same.
        with contextlib.suppress(InputError):
            return Network(states, factors, kind="bayesian", name=source.stem)
    return Network(states, factors, kind="markov", name=source.stem)


def numerals(sizes: list[int]) -> dict[str, tuple[str, ...]]:
    """Variables and their states, named by number."""
    states = {size: tuple(map(str, range(size))) for size in set(sizes)}
    return {str(variable): states[size] for variable, size in enumerate(sizes)}


def domain_sizes(numbers: NumberStream) -> list[int]:
    count = numbers.integer("the number of variables", least=1)
    if count > limits.MAX_VARIABLES:
        raise numbers.error(f"{count:,} variables is over the limit of {limits.MAX_VARIABLES:,}.")
    sizes = [numbers.integer(f"the number of states of variable {v}", least=1) for v in range(count)]
    if sum(sizes) > limits.MAX_STATES:
        raise numbers.error(f"{sum(sizes):,} states in all is over the limit of {limits.MAX_STATES:,}.")
    return sizes


def read_scope(
    numbers: NumberStream, table: int, variables: int, child: tuple[int, ...] = ()
) -> tuple[int, ...]:
    length = numbers.integer(f"the number of variables in table {table}", most=variables)
    what = f"a variable of table {table}"
    scope = tuple(numbers.integer(what, most=variables - 1) for _ in range(length)) + child
    if len(set(scope)) < len(scope):
        raise numbers.error(f"table {table} names a variable twice.")
    return scope


def read_tables(numbers: NumberStream, scopes: list[tuple[int, ...]], sizes: list[int]) -> list[Factor]:
    counts = [math.prod(sizes[v] for v in scope) for scope in scopes]
    for table, total in enumerate(itertools.accumulate(counts)):
        if total > limits.MAX_CELLS:
            raise numbers.error(
                f"table {table} takes the file over the limit of {limits.MAX_CELLS:,} numbers."
            )
    factors = []
    for table, (scope, cells) in enumerate(zip(scopes, counts, strict=True)):
        given = numbers.integer(f"the size of table {table}")
        if given != cells:
            over = ", ".join(map(str, scope))
            raise numbers.error(
                f"table {table}, over variables ({over}), needs {cells} numbers, not {given}."
            )
        values = numbers.take(cells, f"the numbers of table {table}")
        if not (values.min() >= 0 and values.max() < np.inf):
            place = int(((values >= 0) & (values < np.inf)).argmin())
            raise numbers.error(
                f"table {table} holds {values[place]:g}; weights must be finite and not negative.",
                back=cells - place,
            )
        factors.append(Factor(scope, values))
    numbers.expect_end("the last table")
    return factors
