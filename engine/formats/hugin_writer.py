"""Writes Hugin's NET language."""

import re
from collections.abc import Iterator

from bucketscope.engine.errors import InputError
from bucketscope.engine.formats.writable import conditional_tables, misfits, position, row_texts
from bucketscope.engine.model.network import Network

_RESERVED = "net|node|potential|data|states|class|instance|discrete|continuous|decision|utility|function"
_IDENTIFIER = re.compile(rf"(?!(?:{_RESERVED})\Z)[A-Za-z_]\w*", re.ASCII)
_STRING = re.compile(r'[^"\\\x00-\x1f\ud800-\udfff]+')


def write_hugin(network: Network) -> Iterator[str]:
    tables = conditional_tables(network, "Hugin's format")
    if faulty := misfits(network, _IDENTIFIER.fullmatch, _STRING.fullmatch):
        raise InputError(
            "In Hugin's format a variable's name is a letter and then letters, digits or underscores, and no"
            f" keyword; a state's has no double quote or backslash. Rename {faulty}, or save as XMLBIF."
        )
    yield f'net\n{{\n  name = "{"".join(_STRING.findall(network.name)) or "unknown"}";\n}}'
    for name, states in zip(network.names, network.state_names, strict=True):
        quoted = " ".join(f'"{state}"' for state in states)
        yield f"node {name}\n{{\n  states = ({quoted});"
        if place := position(network, name, upwards=True):
            yield f"  position = ({' '.join(str(round(float(value))) for value in place)});"
        yield "}"
    for family, table in tables:
        given = f" | {' '.join(family.parents)}" if family.parents else ""
        groups = [f"({row})" for row in row_texts(table)]
        for size in map(len, reversed(family.parent_states)):
            groups = ["(" + "\n    ".join(groups[at : at + size]) + ")" for at in range(0, len(groups), size)]
        yield f"potential ({family.child}{given})\n{{\n  data = {groups[0]};\n}}"
