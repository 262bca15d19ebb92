"""How large a rule may be, and how large a table before it becomes a chain."""

from typing import NamedTuple

MAX_CHARACTERS = 100_000
MAX_NAME_CHARACTERS = 1_000
# Of parentheses, and of connectives: later stages recurse a few frames per level.
MAX_DEPTH = 100
# An alldiff counts one per pair.
MAX_COMPARISONS = 50_000
# Of a sum's numbers, once they are scaled to whole numbers.
MAX_DIGITS = 100


class TableLimits(NamedTuple):
    whole_cells: int = 2**14
    # Only single-state variables can reach this before `whole_cells`; NumPy's axes are limited.
    whole_variables: int = 16
    # For two variables, or a sum of three, a chain's links would be as large as the whole table.
    indivisible_cells: int = 2**21
    total_cells: int = 2**25


TABLE_LIMITS = TableLimits()
