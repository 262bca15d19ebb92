"""A file's text, and the messages that point into it."""

from __future__ import annotations

import io
import os
import re
import warnings
from dataclasses import dataclass
from pathlib import Path

from bucketscope.engine.errors import InputError
from bucketscope.engine.formats import limits

FilePath = str | os.PathLike[str]

_SHOWN_LENGTH = 40


class InputWarning(UserWarning):
    """A file was usable, but not exactly as written."""


@dataclass(frozen=True)
class Source:
    """`text` has only `\\n` line ends. Readers pass offsets about; lines are counted only for a message."""

    name: str
    text: str

    @classmethod
    def read(cls, path: FilePath) -> Source:
        name = os.fspath(path)
        try:
            with Path(os.path.expanduser(name)).open("rb") as file:  # noqa: PTH111 (Path's own can raise)
                data = file.read(limits.MAX_BYTES + 1)
        except (OSError, ValueError) as fault:
            raise InputError(f"{name}: {getattr(fault, 'strerror', None) or fault}.") from None
        return cls.from_bytes(name, data)

    @classmethod
    def from_bytes(cls, name: str, data: bytes) -> Source:
        """Unpack and decode a file's content. Compression is told from the bytes, whatever the name says."""
        import charset_normalizer
        from xopen import xopen

        if len(data) <= limits.MAX_BYTES:
            try:
                with xopen(io.BufferedReader(io.BytesIO(data)), "rb", threads=0) as file:
                    data = file.read(limits.MAX_BYTES + 1)
            except Exception as fault:  # each decompressor that xopen may pick has its own error class
                raise InputError(f"{name}: the compressed data is damaged ({fault}).") from None
        if len(data) > limits.MAX_BYTES:
            raise InputError(f"{name}: the file is over the limit of {limits.MAX_BYTES >> 20} MiB, unpacked.")
        # Tables of numbers and symbols look like noise beside prose, so no reading is dropped for that.
        readings = charset_normalizer.from_bytes(
            data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=float("inf")
        )
        # Valid UTF-8 is never an accident, though a name such as "≥5" scores better as Windows-1252.
        decoded = max(readings, key=lambda reading: reading.encoding == "utf_8", default=None)
        if decoded is None or "\0" in (text := str(decoded)):
            raise InputError(f"{name}: this is not text in UTF-8, UTF-16 or Windows-1252.")
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        text = text.removesuffix("\x1a")  # DOS ends a file with this
        if not text or text.isspace():
            raise InputError(f"{name}: the file is empty.")
        return cls(name, text)

    @property
    def stem(self) -> str:
        """`alarm` for `models/alarm.bif.gz`."""
        path = Path(self.name)
        return Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem

    def error(self, cause: str, at: int | None = None) -> InputError:
        return InputError(self.message(cause, at))

    def warn(self, cause: str, at: int | None = None) -> None:
        warnings.warn(self.message(cause, at), InputWarning, stacklevel=2)

    def message(self, cause: str, at: int | None = None) -> str:
        """A model that was built in Python has a name to go by, but no text and so no lines."""
        if at is None or not self.text:
            return f"{self.name}: {cause}"
        return f"{self.name}, line {self.line(at)}: {cause}"

    def line(self, at: int) -> int:
        return self.text.count("\n", 0, min(at, len(self.text.rstrip()))) + 1


def shown(word: str) -> str:
    """A piece of a file, quoted for a message and cut short if need be."""
    return repr(word if len(word) <= _SHOWN_LENGTH else word[:_SHOWN_LENGTH] + "...")


def blanked(text: str, string_or_comment: re.Pattern[str]) -> str:
    """Comments become spaces, so that offsets still point into the source. Strings are matched to be kept."""
    return string_or_comment.sub(lambda found: found[0] if found[0][0] == '"' else " " * len(found[0]), text)
