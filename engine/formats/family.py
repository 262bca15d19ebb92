"""A variable with its parents, and the faults in its table."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from bucketscope.engine.errors import InputError

ROUNDING = 1e-13  # a row this close to one is left bit for bit, so that writing and reading changes nothing
QUIET_MISS = 1e-5
LARGEST_MISS = 1e-2

Locator = Callable[[int], int]  # finds a row in the source


class TableError(InputError):
    """A fault in a table. `row` and `column` count from zero, or are None if no single one is at fault."""

    def __init__(
        self, message: str, row: int | None = None, column: int | None = None, variable: str | None = None
    ) -> None:
        super().__init__(message)
        self.row, self.column, self.variable = row, column, variable


class Family(NamedTuple):
    """A child and its parents. Its table is `rows` by `columns`, the last parent fastest down the rows."""

    child: str
    parents: tuple[str, ...]
    parent_states: tuple[Sequence[str], ...]
    rows: int
    columns: int
    at: int

    def row_label(self, row: int) -> str:
        """`the row of Flow for Gate = shut`, for a message."""
        settings = []
        for parent, states in zip(self.parents[::-1], self.parent_states[::-1], strict=True):
            row, state = divmod(row, len(states))
            settings.append(f"{parent} = {states[state]}")
        return f"the row of {self.child}" + (f" for {', '.join(settings[::-1])}" if settings else "")
