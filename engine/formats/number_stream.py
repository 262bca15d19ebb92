"""Text that is one long list of numbers with `#` comments, as in the UAI formats."""

import itertools
import re

import numpy as np

from bucketscope.engine.arrays import Floats
from bucketscope.engine.errors import InputError
from bucketscope.engine.formats.numbers import is_number, number_rows
from bucketscope.engine.formats.source import Source, shown

_COMMENT = re.compile(r"#[^\n]*")
_WORD = re.compile(r"\S+")
_PIECE = re.compile(r"\S.{0,65536}\S*", re.DOTALL)  # NumPy needs many times a line's size to read it


def without_comments(source: Source) -> str:
    """The text with `#` comments blanked, so that offsets still point into the source."""
    return _COMMENT.sub(lambda comment: " " * len(comment[0]), source.text)


def first_word(source: Source) -> tuple[str, int]:
    """The first word outside a comment, and its offset."""
    word = _WORD.search(without_comments(source))
    if word is None:
        raise source.error("the file holds only comments.")
    return word[0], word.start()


class NumberStream:
    """Converts all numbers from the offset `start` on at once, and hands them out in order."""

    def __init__(self, source: Source, start: int = 0) -> None:
        self._source = source
        self._text = without_comments(source)
        self._start = start
        self._next = 0
        pieces = [self._convert(piece) for piece in _PIECE.finditer(self._text, start)]
        self.values: Floats = np.concatenate([np.empty(0), *pieces])

    @property
    def remaining(self) -> int:
        return len(self.values) - self._next

    def take(self, count: int, what: str) -> Floats:
        if count > self.remaining:
            raise self._source.error(f"the file ends early; expected {what}.", len(self._text))
        self._next += count
        return self.values[self._next - count : self._next]

    def integer(self, what: str, *, least: int = 0, most: int | None = None) -> int:
        value = self.take(1, what).item()
        if not value.is_integer() or value < least or (most is not None and value > most):
            bounds = f"of at least {least}" if most is None else f"from {least} to {most}"
            raise self.error(f"{what} must be a whole number {bounds}, not {value:.15g}.")
        return int(value)

    def expect_end(self, after: str) -> None:
        if self.remaining:
            raise self.error(f"the file goes on after {after}.", back=0)

    def error(self, cause: str, *, back: int = 1) -> InputError:
        """An error at the number last taken, or `back` numbers before the next one."""
        words = _WORD.finditer(self._text, self._start)
        word = next(itertools.islice(words, max(self._next - back, 0), None), None)
        return self._source.error(cause, word.start() if word else len(self._text))

    def _convert(self, piece: re.Match[str]) -> Floats:
        values = number_rows([piece[0]])
        if values is None:
            word = next(w for w in _WORD.finditer(self._text, *piece.span()) if not is_number(w[0]))
            raise self._source.error(f"{shown(word[0])} is not a number.", word.start())
        return values[0]
