"""Reads elimination orders: UAI index files, and plain lists of names."""

import re
from typing import NamedTuple

from bucketscope.engine.errors import suggestion
from bucketscope.engine.formats.source import FilePath, Source, shown
from bucketscope.engine.model.network import Network

_LINE = re.compile(r"[^\n]+")
_ENTRY = re.compile(r'"([^"]*)"|([^\s,;"#]+)|#.*')
_INDEX = re.compile(r"[0-9]{1,9}")


class _Entry(NamedTuple):
    text: str
    at: int


def read_order(path: FilePath, network: Network) -> list[str]:
    return parse_order(Source.read(path), network)


def parse_order(source: Source, network: Network) -> list[str]:
    """Variable names, first eliminated first.

    A UAI file has an optional `#` or prose line, the count (and perhaps the width), then indices from zero.
    A plain list has names or indices, apart by commas, spaces or lines.
    """
    lines = [entries for line in _LINE.finditer(source.text) if (entries := _entries(line, network))]
    if len(lines) > 1 and _is_prose(lines[0], network) and _are_indices(lines[1]):
        del lines[0]
    entries = [entry for line in lines for entry in line]
    if not entries:
        raise source.error("the file lists no variables.")

    heading = _heading_length(entries, len(lines[0]), network) if _are_indices(entries) else 0
    if not heading and len(lines[0]) <= 2 and entries[0].text == str(len(network.names)) not in network:
        listed = len(entries) - len(lines[0])
        raise source.error(
            f"the file announces {entries[0].text} variables but lists {listed}.", entries[0].at
        )
    by_name = not heading and (not _are_indices(entries) or all(entry.text in network for entry in entries))
    order: dict[str, None] = {}
    for text, at in entries[heading:]:
        if by_name and text not in network:
            raise source.error(f"there is no variable {shown(text)}.{suggestion(text, network.names)}", at)
        if not by_name and int(text) >= len(network.names):
            last = len(network.names) - 1
            raise source.error(f"there is no variable {text}; the network's are numbered 0 to {last}.", at)
        name = text if by_name else network.names[int(text)]
        if name in order:
            raise source.error(f"variable {name} is listed twice.", at)
        order[name] = None
    return list(order)


def _entries(line: re.Match[str], network: Network) -> list[_Entry]:
    if line[0].strip() in network:  # a name to a line needs no quotes, whatever it holds
        return [_Entry(line[0].strip(), line.start())]
    found = _ENTRY.finditer(line[0])
    return [_Entry(entry[entry.lastindex], line.start()) for entry in found if entry.lastindex]


def _are_indices(entries: list[_Entry]) -> bool:
    return all(_INDEX.fullmatch(entry.text) for entry in entries)


def _is_prose(line: list[_Entry], network: Network) -> bool:
    """A lone word with a digit in it is more likely a mistyped index, which must not be passed over."""
    is_mistyped = len(line) == 1 and any(map(str.isdigit, line[0].text))
    return not (is_mistyped or _INDEX.fullmatch(line[0].text) or line[0].text in network)


def _heading_length(entries: list[_Entry], first_line: int, network: Network) -> int:
    """How many leading numbers are the count and the width rather than variables."""
    if len(entries) == len(network.names) and {entry.text for entry in entries} == set(network.names):
        return 0
    count = int(entries[0].text)
    if first_line == 2 and count == len(entries) - 2:
        return 2
    # A whole order of indices may itself start with the last one, which looks like a count of the rest.
    is_whole_order = sorted(int(entry.text) for entry in entries) == list(range(len(network.names)))
    if count == len(entries) - 1 and not is_whole_order:
        return 1
    return 0
