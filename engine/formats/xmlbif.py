"""Reads XMLBIF 0.2 and 0.3, as JavaBayes, Weka, AIspace, pgmpy and aGrUM write it."""

import numpy as np

from bucketscope.engine.arrays import Floats
from bucketscope.engine.formats.draft import Draft
from bucketscope.engine.formats.family import Family
from bucketscope.engine.formats.markup import (
    Element,
    attribute,
    children,
    content,
    line,
    numbers_in,
    only,
    parse_markup,
    tag,
)
from bucketscope.engine.formats.source import Source
from bucketscope.engine.model.network import Network

_DISCRETE = ("", "nature", "chance", "discrete")


def read_xmlbif(source: Source) -> Network:
    source, root = parse_markup(source)
    if tag(root) not in ("bif", "network"):
        raise source.error(f"this XML is neither XMLBIF nor XDSL: its root is <{tag(root)}>.", line(root))
    parts = children(root if tag(root) == "network" else only(source, children(root), "network", root))
    draft = Draft(source)
    for element in parts["variable"]:
        _add_variable(draft, element)
    draft.refuse_unsupported()
    for element in parts["definition"] + parts["probability"]:
        _add_table(draft, element)
    return draft.network("".join(map(content, parts["name"][:1])))


def _add_variable(draft: Draft, element: Element) -> None:
    parts = children(element)
    name = content(only(draft.source, parts, "name", element))
    for kind in (attribute(element, "type"), *map(content, parts["type"])):
        if kind.lower() not in _DISCRETE:
            return draft.unsupported(name, kind.lower(), line(element))
    draft.add_variable(name, list(map(content, parts["outcome"] + parts["value"])), line(element))
    for note in parts["property"]:
        draft.add_property(name, content(note))


def _add_table(draft: Draft, element: Element) -> None:
    source, parts = draft.source, children(element)
    child = content(only(source, parts, "for", element))
    family = draft.family(child, list(map(content, parts["given"])), line(element))
    if not parts["table"] and (parts["entry"] or parts["default"]):
        return _add_entries(draft, family, parts)
    numbers = only(source, parts, "table", element)
    table, row_at = numbers_in(source, family, numbers)
    if tag(element) == "probability":  # version 0.2 runs the child slowest
        return draft.add_table(family, table.reshape(family.columns, -1).T, lambda _: line(numbers))
    draft.add_table(family, table, row_at)


def _add_entries(draft: Draft, family: Family, parts: dict[str, list[Element]]) -> None:
    """Version 0.2 may list rows by their parents' states, with a default for the rest."""
    source, entries = draft.source, parts["entry"]

    def numbers(entry: Element) -> Floats:
        table, _ = numbers_in(source, family._replace(rows=1), only(source, children(entry), "table", entry))
        return table[0]

    def listed_at(place: int) -> int:
        return line(entries[place])

    settings = [list(map(content, children(entry)["value"])) for entry in entries]
    rows = draft.row_numbers(family, settings, listed_at)
    values = np.array([numbers(entry) for entry in entries]).reshape(-1, family.columns)
    default = next(((numbers(entry), line(entry)) for entry in parts["default"]), None)
    draft.add_rows(family, rows, values, listed_at, default)
