"""Writes BIF in bnlearn's dialect, which most tools read."""

import itertools
import re
import warnings
from collections.abc import Iterator

from bucketscope.engine.errors import InputError
from bucketscope.engine.formats.source import InputWarning
from bucketscope.engine.formats.writable import conditional_tables, misfits, position, row_texts
from bucketscope.engine.model.network import Network

# Quotes are a last resort, because some readers refuse them. Two slashes would open a comment.
_BARE = re.compile(r"(?!.*//)[\w.<>=/+-]+")
_IDENTIFIER = re.compile(r"[A-Za-z]\w*", re.ASCII)
_WRITABLE = re.compile(r'[^"\x00-\x1f\ud800-\udfff]*')


def write_bif(network: Network) -> Iterator[str]:
    tables = conditional_tables(network, "BIF")
    if faulty := misfits(network, _WRITABLE.fullmatch, _WRITABLE.fullmatch):
        raise InputError(f"BIF cannot hold a double quote or a control character in a name. Rename {faulty}.")
    if quoted := misfits(network, _BARE.fullmatch, _BARE.fullmatch):
        cause = f"BIF needs quotes for {quoted}, and other tools may not read those. XMLBIF needs none."
        warnings.warn(cause, InputWarning, stacklevel=2)
    title = "".join(_WRITABLE.findall(network.name)) or "unknown"
    yield f"network {title} {{" if _IDENTIFIER.fullmatch(title) else f'network "{title}" {{'
    yield "}"
    for name, states in zip(network.names, network.state_names, strict=True):
        yield f"variable {_spelled(name)} {{"
        yield f"  type discrete [ {len(states)} ] {{ {', '.join(map(_spelled, states))} }};"
        if place := position(network, name):
            yield f"  property position = ({', '.join(place)});"  # pyAgrum would refuse JavaBayes' quotes
        if name in network.stored_evidence:
            yield f"  property observed = {_spelled(network.stored_evidence[name])};"
        yield "}"
    for family, table in tables:
        given = f" | {', '.join(map(_spelled, family.parents))}" if family.parents else ""
        yield f"probability ( {_spelled(family.child)}{given} ) {{"
        settings = itertools.product(*(map(_spelled, own) for own in family.parent_states))
        for setting, row in zip(settings, row_texts(table, ", "), strict=True):
            yield f"  ({', '.join(setting)}) {row};" if setting else f"  table {row};"
        yield "}"


def _spelled(name: str) -> str:
    return name if _BARE.fullmatch(name) else f'"{name}"'
