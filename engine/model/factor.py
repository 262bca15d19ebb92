"""A table of non-negative numbers over a few variables."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from bucketscope.engine.arrays import Floats, read_only


@dataclass(frozen=True, eq=False, init=False)
class Factor:
    """`scope` holds variable indices; `values` is flat, with the scope's last variable fastest.

    It is flat because a real table can have more single-state parents than NumPy has axes.
    In a Bayesian network the scope is the parents and then the child.
    """

    scope: tuple[int, ...]
    values: Floats

    def __init__(self, scope: tuple[int, ...], values: ArrayLike) -> None:
        object.__setattr__(self, "scope", tuple(scope))
        object.__setattr__(self, "values", read_only(np.array(values, dtype=np.float64, order="C").ravel()))
