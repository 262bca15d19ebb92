"""Long runs of numbers, handed to NumPy whole."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from bucketscope.engine.arrays import Floats
from bucketscope.engine.formats.family import Family, Locator
from bucketscope.engine.formats.source import Source, shown

_PIECE = re.compile(r"\S.{0,65536}\S*", re.DOTALL)  # NumPy needs many times a line's size to read it

WORD = re.compile(r"\S+")


def number_rows(lines: Sequence[str], count: int | None = None) -> Floats | None:
    """A row per line of space-separated numbers; None unless each holds just `count` numbers."""
    if not lines[0] or lines[0].isspace():  # NumPy skips blank lines, and warns if all are
        return None
    try:
        values = np.loadtxt(lines, comments=None, ndmin=2)
    except ValueError:
        return None
    return values if len(values) == len(lines) and count in (None, values.shape[1]) else None


def is_number(word: str) -> bool:
    return number_rows([word], 1) is not None


def number_pieces(text: str, start: int, error: Callable[[str, int], Exception]) -> Iterator[Floats]:
    """The numbers from the offset `start` on, a piece at a time. `error` takes a cause and an offset."""
    for piece in _PIECE.finditer(text, start):
        values = number_rows([piece[0].replace("\n", " ")])
        if values is None:
            word = next(w for w in WORD.finditer(text, *piece.span()) if not is_number(w[0]))
            raise error(f"{shown(word[0])} is not a number.", word.start())
        yield values[0]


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
    pieces = list(
        number_pieces(
            spaced, 0, lambda cause, at: source.error(f"in the table of {family.child}, {cause}", locate(at))
        )
    )
    numbers = pieces[0] if len(pieces) == 1 else np.concatenate([[], *pieces])
    if len(numbers) != family.rows * columns:
        cause = f"{family.child} needs {family.rows * columns} numbers here, but has {len(numbers)}."
        raise source.error(cause, locate(0))

    def row_at(row: int) -> int:
        return locate(next(itertools.islice(WORD.finditer(spaced), row * columns, None)).start())

    return numbers.reshape(family.rows, columns), row_at
