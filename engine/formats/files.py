"""Picks the reader or writer for a file. A new format is a module and a row in these tables."""

import gzip
import importlib
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from bucketscope.engine.errors import InputError
from bucketscope.engine.formats import limits
from bucketscope.engine.formats.bif_writer import write_bif
from bucketscope.engine.formats.hugin_writer import write_hugin
from bucketscope.engine.formats.source import FilePath, Source
from bucketscope.engine.formats.uai_writer import write_uai
from bucketscope.engine.formats.writing import write_whole
from bucketscope.engine.formats.xmlbif_writer import write_xmlbif
from bucketscope.engine.model.network import Network


class Reader(NamedTuple):
    """`module` holds `read_<module>`. It is imported on first use, as parser libraries are slow to load.

    `signature` matches the start of such a file. Counting `declaration` finds too many variables at once.
    """

    module: str
    title: str
    extensions: tuple[str, ...]
    signature: str
    declaration: str = ""

    def read(self, source: Source) -> Network:
        most = limits.MAX_VARIABLES
        if self.declaration and len(source.text) > 10 * most and source.text.count(self.declaration) > most:
            raise source.error(f"the file is over the limit of {most:,} variables.")
        module = importlib.import_module(f"bucketscope.engine.formats.{self.module}")
        return getattr(module, f"read_{self.module}")(source)


_GAP = r"(?:\s++|//[^\n]*+|/\*.*?\*/)*+"
_XMLBIF = (".xmlbif", ".bifxml", ".xml")

READERS = (
    Reader("dsc", "DSC", (".dsc",), _GAP + r"belief\s+network\b", "node "),
    Reader("bif", "BIF", (".bif",), _GAP + r"(?:network|variable)\b", "variable "),
    Reader("xdsl", "GeNIe XDSL", (".xdsl",), r"\s*+(?=<).{0,4000}?<smile\b", "<cpt "),
    Reader("xmlbif", "XMLBIF", _XMLBIF, r"\s*+<", "<VARIABLE"),
    Reader("hugin", "Hugin", (".net", ".oobn"), r"(?:\s++|%[^\n]*+)*+(?:net|class\s++\S+)\s*+[{%]", "node "),
    Reader("netica", "Netica", (".dne", ".dnet"), _GAP + r"bnet\b", "node "),
    Reader("uai", "UAI", (".uai",), r"(?:\s++|#[^\n]*+)*+(?:BAYES|MARKOV)\b"),
    Reader("ergo", "Ergo", (".erg", ".ergo"), r"\s*+\d[\d\s]*+/\*\s*probabilities"),
)
WRITERS: dict[str, Callable[[Network], Iterator[str]]] = {
    ".bif": write_bif,
    **dict.fromkeys(_XMLBIF, write_xmlbif),
    ".net": write_hugin,
    ".uai": write_uai,
}


def read_network(path: FilePath) -> Network:
    return parse_network(Source.read(path))


def parse_network(source: Source) -> Network:
    """The content decides the format. Failing that the extension does, so that its reader names the fault."""
    ending = extension(source.name)
    named = [reader for reader in READERS if ending in reader.extensions]
    for reader in (*named, *READERS):
        if re.match(reader.signature, source.text, re.IGNORECASE | re.DOTALL):
            return reader.read(source)
    if named:
        return named[0].read(source)
    if ending == ".evid":
        raise source.error("this is evidence, not a network. Load the network, and pass this as evidence=.")
    raise source.error(f"this is not a network in any of {', '.join(sorted(r.title for r in READERS))}.")


def save(network: Network, path: FilePath) -> None:
    """Write a network as `.bif`, `.xmlbif`, `.net` or `.uai`, with or without `.gz`, at full precision.

    The same network always gives the same bytes. If anything fails, a file at `path` is left as it was.
    """
    if not isinstance(network, Network):
        raise InputError(f"save takes a network and then a path, not a {type(network).__name__} first.")
    write_whole(path, network_bytes(network, os.fspath(path)))


def network_bytes(network: Network, name: str) -> bytes:
    """What `save` would write to a file of this name."""
    writer = WRITERS.get(extension(name))
    if writer is None:
        raise InputError(f"{name}: the name must end in {', '.join(WRITERS)}, with or without .gz.")
    try:
        data = "".join(f"{line}\n" for line in writer(network)).encode()
    except InputError as fault:
        raise InputError(f"{name}: {fault}") from None
    return gzip.compress(data, mtime=0) if name.lower().endswith(".gz") else data


def extension(name: str) -> str:
    return Path(name.lower().removesuffix(".gz")).suffix
