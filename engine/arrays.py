"""Array types, and the one way that ragged lists are laid out flat."""

from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]

_Array = TypeVar("_Array", bound=NDArray[Any])


def starts(lengths: Iterable[int]) -> Ints:
    """Where each of several lists begins when they are joined, and then where the last one ends."""
    return np.array([0, *lengths], dtype=np.int64).cumsum()


def read_only(array: _Array) -> _Array:
    array.flags.writeable = False
    return array
