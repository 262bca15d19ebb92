"""Long runs of numbers, handed to NumPy whole."""

from collections.abc import Sequence

import numpy as np

from bucketscope.engine.arrays import Floats


def number_rows(lines: Sequence[str], count: int | None = None) -> Floats | None:
    """A row per string of space-separated numbers; None unless each holds just `count` numbers."""
    if not all(line and not line.isspace() for line in lines):  # NumPy would skip a blank row
        return None
    try:
        values = np.loadtxt([line.replace("\n", " ") for line in lines], comments=None, ndmin=2)
    except ValueError:
        return None
    return values if count in (None, values.shape[1]) else None


def is_number(word: str) -> bool:
    return number_rows([word], 1) is not None
