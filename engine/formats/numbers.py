"""Long runs of numbers, handed to NumPy whole."""

import itertools
import re
from collections.abc import Callable, Sequence

import numpy as np

from bucketscope.engine.arrays import Floats
from bucketscope.engine.formats.family import Family, Locator
from bucketscope.engine.formats.source import Source, shown

PIECE = re.compile(r"\S.{0,65536}\S*", re.DOTALL)  # NumPy needs many times a line's size to read it

_WORD = re.compile(r"\S+")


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


def table_numbers(
    source: Source, family: Family, text: str, locate: Callable[[int], int], columns: int | None = None
) -> tuple[Floats, Locator]:
    """A whole table from one run of numbers, whatever its commas and brackets, and a way to find its rows.

    `locate` turns an offset into `text` into a place in the source.
    """
    columns = columns or family.columns
    if ")" in text and text.count("(") != text.count(")"):
        raise source.error(f"the brackets in the table of {family.child} do not match.", locate(0))
    spaced = text.replace(",", " ").replace("(", " ").replace(")", " ")
    pieces = []
    for piece in PIECE.finditer(spaced):
        values = number_rows([piece[0]])
        if values is None:
            word = next(w for w in _WORD.finditer(spaced, *piece.span()) if not is_number(w[0]))
            cause = f"in the table of {family.child}, {shown(word[0])} is not a number."
            raise source.error(cause, locate(word.start()))
        pieces.append(values[0])
    numbers = pieces[0] if len(pieces) == 1 else np.concatenate([[], *pieces])
    if len(numbers) != family.rows * columns:
        cause = f"{family.child} needs {family.rows * columns} numbers here, but has {len(numbers)}."
        raise source.error(cause, locate(0))

    def row_at(row: int) -> int:
        return locate(next(itertools.islice(_WORD.finditer(spaced), row * columns, None)).start())

    return numbers.reshape(family.rows, columns), row_at
