"""Picks the reader or writer for a file. A new format is a module and a row in these tables."""

import gzip
import importlib
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from bucketscope.engine.errors import InputError
from bucketscope.engine.formats.bif_writer import write_bif
from bucketscope.engine.formats.source import FilePath, Source
from bucketscope.engine.formats.writing import write_whole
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

# What other files are, so that refusing one can say so.
_NOT_READ = {
    ".xml": "XMLBIF",
    ".xmlbif": "XMLBIF",
    ".bifxml": "XMLBIF",
    ".net": "Hugin",
    ".xdsl": "GeNIe",
    ".dsc": "DSC",
    ".dne": "Netica",
    ".dnet": "Netica",
    ".erg": "Ergo",
}


def read_network(path: FilePath) -> Network:
    return parse_network(Source.read(path))


def parse_network(source: Source) -> Network:
    """The content decides the format. Failing that the extension does, so that its reader names the fault."""
    extension = _extension(source.name)
    if extension == ".bif" and source.text.lstrip().startswith("<"):  # Weka names its XMLBIF files so
        extension = ".xmlbif"
    readers = [reader for reader in READERS if reader.signature.match(source.text)]
    readers += [reader for reader in READERS if extension in reader.extensions]
    if readers:
        return readers[0].read(source)
    known = " or ".join(reader.module.upper() for reader in READERS)
    if extension in _NOT_READ:
        raise source.error(f"{_NOT_READ[extension]} files are not supported. Export the network as {known}.")
    if extension == ".evid":
        raise source.error("this is evidence, not a network. Load the network, and pass this as evidence=.")
    raise source.error(f"this is not a network in {known} format.")


def save(network: Network, path: FilePath) -> None:
    """Write a Bayesian network to a `.bif` or `.bif.gz` file, at full precision.

    The same network always gives the same bytes. If anything fails, a file at `path` is left as it was.
    """
    if not isinstance(network, Network):
        raise InputError(f"save takes a network and then a path, not a {type(network).__name__} first.")
    write_whole(path, network_bytes(network, os.fspath(path)))


def network_bytes(network: Network, name: str) -> bytes:
    """What `save` would write to a file of this name."""
    writer = WRITERS.get(_extension(name))
    if writer is None:
        raise InputError(f"{name}: the name must end in {' or '.join(WRITERS)}, with or without .gz.")
    try:
        data = writer(network).encode("utf-8")
    except InputError as fault:
        raise InputError(f"{name}: {fault}") from None
    return gzip.compress(data, mtime=0) if name.lower().endswith(".gz") else data


def _extension(name: str) -> str:
    return Path(name.lower().removesuffix(".gz")).suffix
