"""Reads Hugin's NET language, as Hugin, SamIam, UnBBayes, bnlearn, pgmpy and aGrUM write it."""

import re
from collections.abc import Sequence

from bucketscope.engine.formats.draft import Draft, interval_names
from bucketscope.engine.formats.family import Family
from bucketscope.engine.formats.fields import STRING, Section, sections, unquoted
from bucketscope.engine.formats.numbers import table_numbers
from bucketscope.engine.formats.source import Source, blanked, shown
from bucketscope.engine.model.network import Network

_STRING_OR_COMMENT = re.compile(rf"{STRING}?|%[^\n]*")
_NAME = re.compile(rf'{STRING}|[^\s(),|"]+')
_POTENTIAL = re.compile(r"potential\s*\(([^|]*)(?:\|(.*))?\)", re.IGNORECASE | re.DOTALL)
_TWO_ROW_LABELS = re.compile(r"[^%;]*+%([^\n]*+)" * 2)


def read_hugin(source: Source) -> Network:
    text = blanked(source.text, _STRING_OR_COMMENT) if "%" in source.text else source.text
    outer = sections(source, text, single=("states", "data"))
    draft, title, writer = Draft(source), "", ""
    classes = [section for section in outer if _keyword(section) == "class"]
    if classes:
        title = classes[0].heading[len("class") :].strip()
    potentials = []
    for section in [*outer, *(inner for own in classes for inner in own.inner)]:
        keyword = _keyword(section)
        if keyword == "net":
            title, writer = section.get("name").word(), section.get("software").word()
        elif keyword == "potential":
            potentials.append(section)
        elif keyword != "class":
            _add_node(draft, section)
    if len(classes) > 1:
        raise source.error("the file holds several classes. Export one of them alone.", classes[1].at)
    draft.refuse_unsupported()
    for section in potentials:
        _add_potential(draft, section, writer)
    return draft.network(title)


def _keyword(section: Section) -> str:
    return section.heading.partition("(")[0].split()[0].lower()


def _add_node(draft: Draft, section: Section) -> None:
    words = _NAME.findall(section.heading)
    if words[0].lower() == "instance":
        return draft.unsupported("".join(words[1:2]), "class instance", section.at)
    *kinds, name = words
    kind = " ".join(word.lower() for word in kinds if word.lower() not in ("node", "discrete"))
    if not kinds or kind not in (
        "",
        "continuous",
        "decision",
        "utility",
        "function",
        "temporal",
        "temporal clone",
    ):
        raise draft.source.error(
            f"expected a node or a potential, but found {shown(section.heading)}.", section.at
        )
    name = unquoted(name)
    if kind:
        return draft.unsupported(name, kind, section.at)
    draft.add_variable(name, _states(section), section.at)
    draft.place(name, section.get("position").items(), upwards=True)


def _states(section: Section) -> Sequence[str]:
    """Numbered, interval and Boolean nodes may leave their labels blank."""
    labels = section.get("states").items()
    if labels and all(labels):
        return labels
    values, subtype = section.get("state_values").items(), section.get("subtype").word().lower()
    implied = {"boolean": ["false", "true"], "interval": interval_names(values)}.get(subtype, values)
    if labels and len(implied) != len(labels):
        implied = list(map(str, range(len(labels))))
    return [label or name for label, name in zip(labels, implied, strict=True)] if labels else implied


def _add_potential(draft: Draft, section: Section, writer: str) -> None:
    source, heading = draft.source, _POTENTIAL.fullmatch(section.heading)
    child, parents = (
        list(map(unquoted, _NAME.findall(part))) for part in (heading.groups("") if heading else ("", ""))
    )
    if len(child) != 1:
        raise source.error(f"{shown(section.heading)} must name one child, then its parents.", section.at)
    if "data" not in section.fields:
        if "model_data" in section.fields:
            cause = (
                f"{child[0]} has an equation but no table. Have Hugin generate its tables, and save again."
            )
            raise source.error(cause, section.at)
        raise source.error(f"the potential of {child[0]} has no data.", section.at)
    data = section.fields["data"]
    family = draft.family(child[0], parents, section.at)
    numbers, at = table_numbers(source, family, data.text, data.at.__add__)
    if writer.startswith("aGrUM") and _runs_first_parent_fastest(source, family, data.at):
        return draft.add_table_by_first_parent(family, numbers, data.at, writer)
    draft.add_table(family, numbers, at, weights=True)


def _runs_first_parent_fastest(source: Source, family: Family, at: int) -> bool:
    """Old aGrUM does, as its comments on the rows show. Its name alone survives a save by another tool."""
    varying = [name for name, own in zip(family.parents, family.parent_states, strict=True) if len(own) > 1]
    labels = _TWO_ROW_LABELS.match(source.text, at)
    if not labels or len(varying) < 2:
        return False
    first, second = (set(label.split()) for label in labels.groups())
    return [word.partition("=")[0] for word in second - first] == varying[:1]
