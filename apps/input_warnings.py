"""Gathering the warnings of a file's reader or writer, for the page to show."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from bucketscope.engine.formats.source import InputWarning

_lock = threading.Lock()  # the warnings filter belongs to the whole process


@contextmanager
def noting_warnings(notes: list[str]) -> Iterator[None]:
    with _lock, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", InputWarning)
        yield
    notes += [str(warning.message) for warning in caught if warning.category is InputWarning]
