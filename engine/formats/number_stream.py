"""Text that is one long list of numbers with comments, as in the UAI and Ergo formats."""

import itertools
import re

import numpy as np

from bucketscope.engine.arrays import Floats
from bucketscope.engine.errors import InputError
from bucketscope.engine.formats.numbers import WORD, number_pieces
from bucketscope.engine.formats.source import Source, blanked

_COMMENT = re.compile(r"#[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)


def without_comments(source: Source) -> str:
    return blanked(source.text, _COMMENT) if "#" in source.text or "/" in source.text else source.text


def first_word(source: Source) -> tuple[str, int]:
    """The first word outside a comment, and its offset."""
    word = WORD.search(without_comments(source))
    if word is None:
        raise source.error("the file holds only comments.")
    return word[0], word.start()


class NumberStream:
    """Hands out the numbers between two offsets, converting them a piece at a time."""

    def __init__(self, source: Source, start: int = 0, end: int | None = None) -> None:
        self._source = source
        self._text = without_comments(source)[:end]
        self._start = start
        self._taken = 0
        self._pieces = number_pieces(self._text, start, source.error)
        self._ready: Floats = np.empty(0)

    def peek(self, count: float = np.inf) -> Floats:
        """The numbers to come: at least `count` of them, if there are that many."""
        if len(self._ready) < count:
            pieces, length = [self._ready], len(self._ready)
            while length < count and (piece := next(self._pieces, None)) is not None:
                pieces.append(piece)
                length += len(piece)
            self._ready = np.concatenate(pieces)
        return self._ready

    def take(self, count: int, what: str) -> Floats:
        ready = self.peek(count)
        if count > len(ready):
            raise self._source.error(f"the file ends early; expected {what}.", len(self._text))
        self._taken += count
        self._ready = ready[count:]
        return ready[:count]

    def integer(self, what: str, *, least: int = 0, most: int | None = None) -> int:
        value = self.take(1, what).item()
        if not value.is_integer() or value < least or (most is not None and value > most):
            bounds = f"of at least {least}" if most is None else f"from {least} to {most}"
            raise self.error(f"{what} must be a whole number {bounds}, not {value:.15g}.")
        return int(value)

    def expect_end(self, after: str) -> None:
        if len(self.peek(1)):
            raise self.error(f"the file goes on after {after}.", back=0)

    def error(self, cause: str, *, back: int = 1) -> InputError:
        """An error at the number last taken, or `back` numbers before the next one."""
        words = WORD.finditer(self._text, self._start)
        word = next(itertools.islice(words, max(self._taken - back, 0), None), None)
        return self._source.error(cause, word.start() if word else len(self._text))
