"""What tells one algorithm from another before and during elimination."""

from typing import NamedTuple

DENSE, SPARSE, EITHER = range(3)


class Recipe(NamedTuple):
    name: str
    title: str
    propagate: bool = True  # run GAC
    shrink: bool = True  # delete pruned states from the tables
    form: int = DENSE
    reorder: bool = False  # order the graph that GAC leaves, not Elim-Bel's
    drop_barren: bool = False
