"""Reads the DSC format of Microsoft's MSBN, as bnlearn and GeNIe write it."""

from bucketscope.engine.formats.bif import read_blocks
from bucketscope.engine.formats.source import Source
from bucketscope.engine.model.network import Network


def read_dsc(source: Source) -> Network:
    """It is BIF in other words, but for its rows, which give the parents' states by number."""
    return read_blocks(source, "dsc", numbered=True)
