"""Reads GeNIe's XDSL: tables, deterministic nodes and noisy-max gates."""

from collections.abc import Sequence

import numpy as np

from bucketscope.engine.formats.draft import Draft, interval_names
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

Parts = dict[str, list[Element]]


def read_xdsl(source: Source) -> Network:
    source, root = parse_markup(source)
    draft, outer = Draft(source), children(root)
    nodes = []
    for node in only(source, outer, "nodes", root):
        name, kind, parts = attribute(node, "id"), tag(node), children(node)
        if attribute(node, "dynamic"):
            draft.unsupported(name, "dynamic", line(node))
        elif kind not in ("cpt", "deterministic", "noisymax"):
            draft.unsupported(name, "utility" if kind == "mau" else kind, line(node))
        else:
            states = _states(parts)
            draft.add_variable(name, states, line(node))
            nodes.append((name, node, parts, states))
    draft.refuse_unsupported()
    drawings = [genie for extension in outer["extensions"] for genie in children(extension)["genie"]]
    writer = "".join(attribute(genie, "app") for genie in drawings)
    for name, node, parts, states in nodes:
        parents = [parent for element in parts["parents"] for parent in content(element).split()]
        _add_table(draft, draft.family(name, parents, line(node)), node, parts, states, writer)
    for node in (node for genie in drawings for node in genie.iter("{*}node")):
        for box in node.iterchildren("{*}position"):
            draft.place(attribute(node, "id"), content(box).split())
    for first_case in (case for cases in outer["cases"] for case in children(cases)["case"][:1]):
        for finding in children(first_case)["evidence"]:
            draft.observe(attribute(finding, "node"), attribute(finding, "state"))
    return draft.network(attribute(root, "id"))


def _states(parts: Parts) -> Sequence[str]:
    """States that stand for intervals or values need no identifiers."""
    states = [attribute(state, "id") for state in parts["state"]]
    implied = [name for edges in parts["intervals"] for name in interval_names(content(edges).split())]
    implied += [name for points in parts["pointvalues"] for name in content(points).split()]
    return implied if implied and not any(states) else states


def _add_table(
    draft: Draft, family: Family, node: Element, parts: Parts, states: Sequence[str], writer: str
) -> None:
    source = draft.source
    if tag(node) == "noisymax":
        return _add_noisy_max(draft, family, node, parts)
    if tag(node) == "deterministic":
        outcomes = only(source, parts, "resultingstates", node)
        places = {state: place for place, state in enumerate(states)}
        return draft.add_function(family, content(outcomes).split(), places, line(outcomes))
    table, row_at = numbers_in(source, family, only(source, parts, "probabilities", node))
    if writer.startswith("aGrUM") and family.parents[1:]:
        return draft.add_table_by_first_parent(family, table, line(node), writer)
    draft.add_table(family, table, row_at)


def _add_noisy_max(draft: Draft, family: Family, node: Element, parts: Parts) -> None:
    """Each cause, and the leak, pushes the child to a state. The strongest wins; the last is no effect."""
    source = draft.source
    strengths = iter([word for element in parts["strengths"] for word in content(element).split()])
    orders, causes = [], []
    for parent, states in zip(family.parents, family.parent_states, strict=True):
        numerals = list(map(str, range(len(states))))
        order = [next(strengths, "") for _ in states] if parts["strengths"] else numerals
        if set(order) != set(numerals):
            cause = f"the strengths of {family.child} must list each state of {parent} once, by number."
            raise source.error(cause, line(parts["strengths"][0]))
        orders.append(np.argsort(list(map(int, order))))
        causes += [f"{parent} {states[int(place)]}" for place in order]
    gate = family._replace(parents=("cause",), parent_states=([*causes, "leak"],), rows=len(causes) + 1)
    effects = draft.checked(gate, *numbers_in(source, gate, only(source, parts, "parameters", node)))
    this_or_weaker = effects[:, ::-1].cumsum(axis=1)[:, ::-1]
    table, start = this_or_weaker[-1:], 0
    for rows in orders:
        table = (table[:, None] * this_or_weaker[start + rows]).reshape(-1, family.columns)
        start += len(rows)
    table[:, :-1] -= table[:, 1:]
    draft.add_table(family, table, lambda _: line(node))
