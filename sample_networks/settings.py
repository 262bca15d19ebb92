"""Checks on the arguments of a generator."""

from __future__ import annotations

from numbers import Integral, Real

import numpy as np

from bucketscope.engine.errors import InputError

MAX_TABLES = 1_000_000


def check_whole(name: str, value: object, least: int, most: int = MAX_TABLES) -> None:
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise InputError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}.")


def check_number(name: str, value: object, most: float) -> None:
    if not isinstance(value, Real) or not 0 <= float(value) <= most:
        raise InputError(f"{name} must be a number from 0 to {most:g}, not {value!r}.")


def check_size(count: int, what: str = "tables", most: int = MAX_TABLES) -> None:
    if count > most:
        raise InputError(f"That network would have {count:,} {what}, which is over the limit of {most:,}.")


def seeded(seed: int) -> np.random.RandomState:
    """NumPy promises to keep only this generator's streams, so a seed names one network for good."""
    check_whole("seed", seed, 0, 2**32 - 1)
    return np.random.RandomState(seed)
