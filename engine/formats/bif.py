"""Reads BIF, in the dialects of bnlearn, pgmpy, JavaBayes, aGrUM and the old network repository."""

import re

from bucketscope.engine.formats.bif_syntax import names, without_comments
from bucketscope.engine.formats.bif_tables import add_table
from bucketscope.engine.formats.draft import Draft
from bucketscope.engine.formats.source import Source, shown
from bucketscope.engine.formats.syntax import Block, offset, parse, subtrees, tokens
from bucketscope.engine.model.network import Network

_FUNCTION = re.compile(r'(?:property)?[\s"]*function[\s=:]+(max|min|or|and)\b', re.IGNORECASE)
_KEYWORD = re.compile(r"\A(?:variable|node|property|(?:belief\s+)?network)\b\s*", re.IGNORECASE)
_TYPE = re.compile(r"type[\s:=]+(\w+)\s*(?:\[([^\]]*)\])?[\s:=]*(?:\{(.*)\})?", re.IGNORECASE | re.DOTALL)
_CHILD_AND_PARENTS = re.compile(r'((?:[^|"]++|"[^"]*+")*+)\|(.*)', re.DOTALL)


def read_bif(source: Source, *, normalise: bool = True) -> Network:
    """With `normalise` off, rows that are close enough to summing to one keep the file's own numbers."""
    return read_blocks(source, "bif", normalise=normalise)


def read_blocks(source: Source, grammar: str, *, normalise: bool = True, numbered: bool = False) -> Network:
    title = ""
    blocks: list[Block] = []
    for block in subtrees(parse(source, grammar, without_comments(source))):
        if block.data == "network":
            title = _unquoted(_KEYWORD.sub("", tokens(block)[0]))
            blocks += subtrees(block)
        else:
            blocks.append(block)
    draft = Draft(source, normalise=normalise)
    for block in blocks:
        if block.data == "variable":
            _add_variable(draft, block)
    draft.refuse_unsupported()
    for block in blocks:
        if block.data == "probability":
            _add_probability(draft, block, numbered)
    return draft.network(title)


def _add_variable(draft: Draft, block: Block) -> None:
    heading, *entries = tokens(block)
    name = _unquoted(_KEYWORD.sub("", heading.rstrip()[:-1].rstrip()))
    types = [entry for entry in entries if entry.type == "TYPE"]
    parts = _TYPE.match(types[0]) if len(types) == 1 else None
    if parts is None:
        raise draft.source.error(
            f"{name} needs one 'type discrete' line, but has {len(types)}.", offset(heading)
        )
    (kind, size, listed), at = parts.groups(""), offset(types[0])
    if kind.lower() != "discrete":
        return draft.unsupported(name, kind.lower(), at)
    size = size.strip()
    count = int(size) if size.isdecimal() and len(size) < 10 else None
    states = names(listed, count)
    if size and count != len(states):
        raise draft.source.error(f"{name} declares {shown(size)} states, but lists {len(states)}.", at)
    draft.add_variable(name, states, offset(heading))
    for entry in entries:
        if entry.type == "PROPERTY":
            draft.add_property(name, _KEYWORD.sub("", entry).removesuffix(";"))


def _add_probability(draft: Draft, block: Block, numbered: bool) -> None:
    heading, *entries = tokens(block)
    inside = heading[heading.index("(") + 1 : heading.rindex(")")]
    variables = _family_names(draft, inside)
    if not variables:
        raise draft.source.error(
            f"{shown(f'({inside})')} must name one child, then its parents.", offset(heading)
        )
    family = draft.family(variables[0], variables[1:], offset(heading))
    for entry in entries:
        if entry.type == "PROPERTY" and (function := _FUNCTION.match(entry)):
            raise draft.source.error(
                f"{family.child} is declared 'function {function[1]}' (a noisy gate), which is not supported."
                " Export it as a full table.",
                offset(entry),
            )
    add_table(draft, family, entries, numbered)


def _family_names(draft: Draft, heading: str) -> list[str]:
    """The child, then its parents, from `C | A, B` or JavaBayes' `"C" "A" "B"`. Empty without one child."""
    barred = _CHILD_AND_PARENTS.fullmatch(heading)
    if barred is None:
        return _variable_names(draft, heading)
    child = _variable_names(draft, barred[1])
    return child + _variable_names(draft, barred[2]) if len(child) == 1 else []


def _variable_names(draft: Draft, text: str) -> list[str]:
    """pgmpy leaves names with spaces unquoted, so commas alone separate where that gives declared names."""
    spaced = [name.strip() for name in text.split(",")]
    return spaced if all(name in draft for name in spaced) else names(text)


def _unquoted(name: str) -> str:
    return name[1:-1] if name.startswith('"') else name.strip()
