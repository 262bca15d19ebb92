"""Picks the reader or writer for a file. A new format is a module and a row in these tables."""

import gzip
import importlib
import os
import re
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from bucketscope.engine.errors import InputError
from bucketscope.engine.formats.bif_writer import write_bif
from bucketscope.engine.formats.source import FilePath, Source
from bucketscope.engine.model.network import Network


class Reader(NamedTuple):
    """`module` holds `read_<module>`. It is imported on first use, as parser libraries are slow to load."""

    module: str
    extensions: tuple[str, ...]
    signature: re.Pattern[str]

    def read(self, source: Source) -> Network:
        module = importlib.import_module(f"bucketscope.engine.formats.{self.module}")
        return getattr(module, f"read_{self.module}")(source)


READERS = (
    Reader("bif", (".bif",), re.compile(r"(?is)(?:\s|//[^\n]*|/\*.*?\*/)*+(?:network|variable)\b")),
    Reader("uai", (".uai",), re.compile(r"(?i)(?:\s|#[^\n]*)*+(?:BAYES|MARKOV)\b")),
)
WRITERS: dict[str, Callable[[Network], str]] = {".bif": write_bif}


def read_network(path: FilePath) -> Network:
    return parse_network(Source.read(path))


def parse_network(source: Source) -> Network:
    """The content decides the format. Failing that the extension does, so that its reader names the fault."""
    by_content = [reader for reader in READERS if reader.signature.match(source.text)]
    by_extension = [reader for reader in READERS if _extension(source.name) in reader.extensions]
    if not by_content and not by_extension:
        known = ", ".join(extension for reader in READERS for extension in reader.extensions)
        raise source.error(f"this is not a network in a known format ({known}).")
    return (by_content or by_extension)[0].read(source)


def save(network: Network, path: FilePath) -> None:
    """Write a Bayesian network to a `.bif` or `.bif.gz` file, at full precision.

    The same network always gives the same bytes. If anything fails, a file at `path` is left as it was.
    """
    if not isinstance(network, Network):
        raise InputError(f"save takes a network and then a path, not a {type(network).__name__} first.")
    name = os.fspath(path)
    writer = WRITERS.get(_extension(name))
    if writer is None:
        raise InputError(f"{name}: the name must end in {' or '.join(WRITERS)}, with or without .gz.")
    try:
        data = writer(network).encode("utf-8")
    except InputError as fault:
        raise InputError(f"{name}: {fault}") from None
    if name.lower().endswith(".gz"):
        data = gzip.compress(data, mtime=0)
    try:
        _replace(Path(name).expanduser().resolve(), data)
    except OSError as fault:
        raise InputError(f"{name}: cannot write the file ({fault.strerror or fault}).") from None


def _replace(target: Path, data: bytes) -> None:
    """Write beside the target, then rename over it, which either happens whole or not at all."""
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".saving-") as folder:
        fresh = Path(folder, target.name)
        with fresh.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.is_file():
            shutil.copymode(target, fresh)
        fresh.replace(target)


def _extension(name: str) -> str:
    return Path(name.lower().removesuffix(".gz")).suffix
