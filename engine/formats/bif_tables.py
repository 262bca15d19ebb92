"""The numbers of a `probability` block: labelled rows, a `table`, or a `default` row."""

import contextlib
import itertools
import re
from collections.abc import Sequence

import numpy as np
from lark import Token

from bucketscope.engine.arrays import Floats, Ints
from bucketscope.engine.formats.bif_syntax import names
from bucketscope.engine.formats.draft import Draft
from bucketscope.engine.formats.family import Family, Locator
from bucketscope.engine.formats.numbers import is_number, number_rows, table_numbers
from bucketscope.engine.formats.source import Source, shown
from bucketscope.engine.formats.syntax import offset

# A bare state may end in a parenthesis of its own, as in `(High (>5), low)`.
_ROW = re.compile(r'\(((?:[^)"]++|"[^"]*+"|\)(?=\s*+(?:\)|,[^;)"]*+\))))*+)\)\s*+[:=]?([^;]*+);')
_KEYWORD = re.compile(r"(?:(?:table|default)\s*[:=]?)?", re.IGNORECASE)


def add_table(draft: Draft, family: Family, entries: Sequence[Token], numbered: bool) -> None:
    """With `numbered`, rows give their parents' states by number."""
    source = draft.source
    runs, tables, defaults = ([e for e in entries if e.type == kind] for kind in ("ROWS", "TABLE", "DEFAULT"))
    if len(tables) + bool(runs) > 1 or len(defaults) > 1:
        at = max(map(offset, [*runs[:1], *tables, *defaults]))
        raise source.error(f"the probabilities of {family.child} are given twice.", at)
    if tables:
        if numbered and family.rows > 1:
            raise source.error(f"each row of {family.child} needs its parents' states.", offset(tables[0]))
        child_slowest = _after_keyword(source, family, tables[0]).reshape(family.columns, family.rows)
        return draft.add_table(family, child_slowest.T, lambda _: offset(tables[0]))

    def listed_at(place: int) -> int:
        return [offset(run) + row.start(1) for run in runs for row in _ROW.finditer(run)][place]

    listed = [row for run in runs for row in _ROW.findall(run)]
    labels, lists = zip(*listed, strict=True) if listed else ((), ())
    numerals = tuple(list(map(str, range(len(own)))) for own in family.parent_states) if numbered else ()
    rows = _row_numbers(
        draft, family._replace(parent_states=numerals) if numbered else family, labels, listed_at
    )
    # Numbers come before gaps: a missing semicolon swallows the next row, and should be named as the cause.
    values = _numbers(source, family, lists, listed_at)
    default = next(
        ((_after_keyword(source, family._replace(rows=1), e)[0], offset(e)) for e in defaults), None
    )
    draft.add_rows(family, rows, values, listed_at, default)


def _row_numbers(draft: Draft, family: Family, labels: Sequence[str], listed_at: Locator) -> Ints:
    """Most files spell every label as `a, b`. Looking those up whole is much quicker than splitting."""
    if len(labels) == family.rows:
        usual = dict(zip(map(", ".join, itertools.product(*family.parent_states)), itertools.count()))
        with contextlib.suppress(KeyError):
            return np.fromiter(map(usual.__getitem__, labels), np.int64, len(labels))
    count = len(family.parents)
    settings = [names(label, count) if count != 1 else _lone_state(label) for label in labels]
    return draft.row_numbers(family, settings, listed_at)


def _lone_state(label: str) -> list[str]:
    """With one parent the whole label is its state, spaces and all."""
    return names(label) if '"' in label or "," in label else [label.strip()]


def _after_keyword(source: Source, family: Family, entry: Token) -> Floats:
    return table_numbers(source, family, _KEYWORD.sub("", entry[:-1], 1), lambda _: offset(entry))[0]


def _numbers(source: Source, family: Family, lists: Sequence[str], listed_at: Locator) -> Floats:
    lines, count = ";".join(lists).replace(",", " ").replace("\n", " ").split(";"), family.columns
    values = number_rows(lines, count) if lists else np.empty((0, count))
    if values is not None:
        return values
    place = next(place for place, line in enumerate(lines) if number_rows([line], count) is None)
    words = lines[place].split()
    fault = next((word for word in words if not is_number(word)), None)
    if fault is None:
        cause = f"{family.child} needs {count} numbers here, but has {len(words)}."
    else:
        hint = " Is a ';' missing?" if fault[0] in "(}" else ""
        cause = f"in the table of {family.child}, {shown(fault)} is not a number.{hint}"
    raise source.error(cause, listed_at(place))
