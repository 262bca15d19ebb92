"""Writes XMLBIF 0.3."""

import re
from collections.abc import Iterator
from html import escape

from bucketscope.engine.errors import InputError
from bucketscope.engine.formats.writable import conditional_tables, misfits, position, row_texts
from bucketscope.engine.model.network import Network

_UNWRITABLE = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def write_xmlbif(network: Network) -> Iterator[str]:
    tables = conditional_tables(network, "XMLBIF")
    if faulty := misfits(network, _fits, _fits):
        raise InputError(
            "XMLBIF cannot hold a name that is empty, starts or ends with a space, or has a control"
            f" character. Rename {faulty}."
        )
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<BIF VERSION="0.3">\n<NETWORK>'
    yield _element("NAME", _UNWRITABLE.sub("", network.name) or "unknown")
    for name, states in zip(network.names, network.state_names, strict=True):
        yield '<VARIABLE TYPE="nature">'
        yield _element("NAME", name)
        yield from (_element("OUTCOME", state) for state in states)
        if place := position(network, name):
            yield _element("PROPERTY", f"position = ({', '.join(place)})")
        if name in network.stored_evidence:
            yield _element("PROPERTY", f"observed = {network.stored_evidence[name]}")
        yield "</VARIABLE>"
    for family, table in tables:
        yield "<DEFINITION>"
        yield _element("FOR", family.child)
        yield from (_element("GIVEN", parent) for parent in family.parents)
        yield _element("TABLE", "\n    ".join(row_texts(table)))
        yield "</DEFINITION>"
    yield "</NETWORK>\n</BIF>"


def _fits(name: str) -> bool:
    return name == name.strip() != "" and not _UNWRITABLE.search(name)


def _element(tag: str, text: str) -> str:
    return f"  <{tag}>{escape(text, quote=False)}</{tag}>"
