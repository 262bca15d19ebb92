"""Reads Netica's DNET format."""

import itertools
import re
from collections.abc import Sequence

import numpy as np

from bucketscope.engine.formats import limits
from bucketscope.engine.formats.draft import Draft, interval_names
from bucketscope.engine.formats.family import Family
from bucketscope.engine.formats.fields import STRING, Field, Section, sections, unquoted
from bucketscope.engine.formats.numbers import is_number, table_numbers
from bucketscope.engine.formats.source import Source, blanked, shown
from bucketscope.engine.model.network import Network

_STRING_OR_COMMENT = re.compile(rf"{STRING}?|//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)")
_NODE = re.compile(r"(define\s+)?(?:node|param)\s+([^\s(]+)\s*(?:\(([^)]*)\))?", re.IGNORECASE)
_TITLE = re.compile(rf"[(,]\s*({STRING}|(?=[,)]))")
_INDEX = re.compile(r"#?([0-9]{1,9})")
_IMPOSSIBLE = "@imposs"


def read_netica(source: Source) -> Network:
    text = blanked(source.text, _STRING_OR_COMMENT)
    outer = sections(source, text, single=("states", "parents", "probs", "functable"))
    nets = [section for section in outer if section.heading.lower().startswith("bnet")]
    if len(nets) != 1:
        raise source.error(f"a Netica file needs one 'bnet' block, but this has {len(nets)}.")
    draft, nodes, constants = Draft(source), {}, set()
    for name, node in _nodes(source, [*outer, *nets[0].inner]):
        kind = node.get("kind").word().lower() or "nature"
        states = _states(source, name, node) if kind == "nature" else []
        if kind in ("constant", "assume"):
            constants.add(name)
        elif kind != "nature":
            draft.unsupported(name, kind, node.at)
        elif set(node.get("delays").items()) - {"0"}:
            draft.unsupported(name, "dynamic", node.at)
        elif not states and _is_continuous(node):
            draft.unsupported(name, "continuous", node.at)
        elif "equation" in node.fields and not node.fields.keys() & {"probs", "functable"}:
            draft.unsupported(name, "equation", node.at)
        else:
            draft.add_variable(name, states, node.at)
            nodes[name] = node, states
    draft.refuse_unsupported()
    for name, (node, states) in nodes.items():
        parents = node.get("parents").items()
        if fixed := constants.intersection(parents):
            raise source.error(
                f"{name} has the constant {min(fixed)} as a parent, which is not supported.", node.at
            )
        _add_table(draft, draft.family(name, parents, node.at), node, states)
        for visual in node.inner:
            draft.place(name, visual.get("center").items())
        if (finding := _named_state(node.get("evidence").word(), states)) is not None:
            draft.observe(name, states[finding])
    return draft.network(nets[0].heading[len("bnet") :].strip())


def _nodes(source: Source, blocks: list[Section]) -> list[tuple[str, Section]]:
    """Each node, with the fields that it inherits from a `define node`."""
    defined: dict[str, dict[str, Field]] = {}
    nodes = []
    for block in blocks:
        if heading := _NODE.fullmatch(block.heading):
            fields: dict[str, Field] = {}
            for base in (heading[3] or "").replace(",", " ").split():
                if base not in defined:
                    raise source.error(f"{heading[2]} inherits from {base}, which is not defined.", block.at)
                fields |= defined[base]
            defined[heading[2]] = fields = fields | block.fields
            if not heading[1]:
                nodes.append((heading[2], block._replace(fields=fields)))
        elif "states" in block.fields or "probs" in block.fields:
            raise source.error(f"expected 'node' and a name, but found {shown(block.heading)}.", block.at)
    return nodes


def _is_continuous(node: Section) -> bool:
    return node.get("discrete").word().upper() == "FALSE"


def _states(source: Source, name: str, node: Section) -> Sequence[str]:
    """A state without a name goes by its title, its level or its number."""
    if states := node.get("states").items():
        return states
    levels = node.get("levels").items()
    implied = interval_names(levels) if _is_continuous(node) else levels
    titles = [unquoted(title) for title in _TITLE.findall(node.get("statetitles").text)]
    if not implied:
        given = _INDEX.fullmatch(node.get("numstates").word())
        count = int(given[1]) if given else len(titles)
        if count > limits.MAX_STATES:
            raise source.error(f"{name} is over the limit of {limits.MAX_STATES:,} states.", node.at)
        implied = list(map(str, range(count)))
    if len(titles) != len(implied):
        return implied
    titled = [title or other for title, other in zip(titles, implied, strict=True)]
    return titled if len(set(titled)) == len(titled) else implied


def _add_table(draft: Draft, family: Family, node: Section, states: Sequence[str]) -> None:
    is_function = node.get("chance").word().upper() == "DETERMIN" or "probs" not in node.fields
    if is_function and "functable" in node.fields:
        outcomes = node.fields["functable"]
        words = outcomes.items()
        places = {word: _outcome(word, node, states) for word in set(words)}
        draft.add_function(family, words, places, outcomes.at)
    elif "probs" in node.fields:
        text, at = node.fields["probs"]
        has_impossible = _IMPOSSIBLE in text
        if has_impossible:
            text = text.replace(_IMPOSSIBLE, "0".ljust(len(_IMPOSSIBLE)))
        # Old files leave out each row's last number. Brackets tell that from a table with rows missing.
        brackets = text.count("(")
        first_row = text.partition(")")[0].count(",") + 1
        is_short = first_row == family.columns - 1 > 0 and brackets >= family.rows
        table, row_at = table_numbers(draft.source, family, text, at.__add__, family.columns - is_short)
        if is_short:
            table = np.column_stack([table, np.maximum(1 - table.sum(axis=1), 0)])
        draft.add_table(family, table, row_at, zero_rows=has_impossible)


def _named_state(word: str, states: Sequence[str]) -> int | None:
    if word.startswith("#") and (index := _INDEX.fullmatch(word)):
        return int(index[1]) if int(index[1]) < len(states) else None
    return states.index(word) if word in states else None


def _outcome(word: str, node: Section, states: Sequence[str]) -> int | None:
    """The state that an entry of a function's table stands for. A number is a level, or lies between two."""
    levels = node.get("levels").items()
    if not levels or not all(map(is_number, [word, *levels])):
        return _named_state(word, states)
    value, bounds = float(word), list(map(float, levels))
    if _is_continuous(node):
        spans = [sorted(pair) for pair in itertools.pairwise(bounds)]
        found = [
            place for place, (low, high) in enumerate(spans) if low <= value < high or low == value == high
        ]
        found += [place for place, (_, high) in enumerate(spans) if value == high == max(bounds)]
    else:
        found = [place for place, level in enumerate(bounds) if level == value]
    return found[0] if found and found[0] < len(states) else None
