"""The numbers of a BIF `probability` block: labelled rows, a `table`, or a `default` row."""

import re
from collections.abc import Callable, Sequence

import numpy as np
from lark import Token

from bucketscope.engine.arrays import Floats, Ints
from bucketscope.engine.errors import suggestion
from bucketscope.engine.formats.bif_syntax import names, offset
from bucketscope.engine.formats.draft import Draft, Family
from bucketscope.engine.formats.numbers import is_number, number_rows
from bucketscope.engine.formats.source import Source, shown

# A bare state may end in a parenthesis of its own, as in `(High (>5), low)`.
_ROW = re.compile(r'\(((?:[^)"]++|"[^"]*+"|\)(?=\s*+(?:\)|,[^;)"]*+\))))*+)\)([^;]*+);')

Locator = Callable[[int], int]


def add_table(draft: Draft, family: Family, entries: Sequence[Token]) -> None:
    source = draft.source
    runs, tables, defaults = ([e for e in entries if e.type == kind] for kind in ("ROWS", "TABLE", "DEFAULT"))
    if len(tables) + bool(runs) > 1 or len(defaults) > 1:
        at = max(map(offset, [*runs[:1], *tables, *defaults]))
        raise source.error(f"the probabilities of {family.child} are given twice.", at)
    if tables:
        whole = _after_keyword(source, family, tables[0], family.rows * family.columns)
        child_slowest = whole.reshape(family.columns, family.rows)
        draft.add_table(family, child_slowest.T, lambda _: offset(tables[0]))
        return

    def listed_at(place: int) -> int:
        return [offset(run) + row.start() for run in runs for row in _ROW.finditer(run)][place]

    listed = [row for run in runs for row in _ROW.findall(run)]
    rows = _row_numbers(source, family, [label for label, _ in listed], listed_at)
    # Numbers come before gaps: a missing semicolon swallows the next row, and should be named as the cause.
    values = _numbers(source, family, [numbers for _, numbers in listed], family.columns, listed_at)
    times_given = np.bincount(rows, minlength=family.rows)
    if times_given.max() > 1:
        row = int(times_given.argmax())
        second = int(np.flatnonzero(rows == row)[1])
        raise source.error(f"{family.row_label(row)} is given twice.", listed_at(second))
    if len(listed) < family.rows and not defaults:
        raise source.error(f"{family.row_label(int(times_given.argmin()))} is missing.", family.at)

    table = np.empty((family.rows, family.columns))
    if defaults:
        table[:] = _after_keyword(source, family, defaults[0], family.columns)
    table[rows] = values

    def row_at(row: int) -> int:
        return listed_at(int((rows == row).argmax())) if times_given[row] else offset(defaults[0])

    draft.add_table(family, table, row_at)


def _row_numbers(source: Source, family: Family, labels: list[str], listed_at: Locator) -> Ints:
    """Which row of the table each label such as `yes, low` stands for."""
    count = len(family.parents)
    settings = [names(label, count) if count != 1 else _lone_state(label) for label in labels]
    if set(map(len, settings)) - {count}:
        place = next(place for place, setting in enumerate(settings) if len(setting) != count)
        raise source.error(
            f"the row {shown(f'({labels[place]})')} of {family.child} must give one state for each parent"
            f" ({', '.join(family.parents) or 'it has none'}).",
            listed_at(place),
        )
    rows = np.zeros(len(labels), dtype=np.int64)
    for parent, states, column in zip(
        family.parents, family.parent_states, zip(*settings, strict=True), strict=bool(labels)
    ):
        index = {state: place for place, state in enumerate(states)}
        try:
            rows = rows * len(states) + np.array([index[state] for state in column])
        except KeyError as fault:
            state = fault.args[0]
            raise source.error(
                f"in the table of {family.child}, {parent} has no state {shown(state)}."
                + suggestion(state, states),
                listed_at(column.index(state)),
            ) from None
    return rows


def _lone_state(label: str) -> list[str]:
    """With one parent the whole label is its state, spaces and all."""
    return names(label) if '"' in label or "," in label else [label.strip()]


def _after_keyword(source: Source, family: Family, entry: Token, count: int) -> Floats:
    numbers = entry[len(entry.type) : -1]  # the terminals TABLE and DEFAULT are named for their keywords
    return _numbers(source, family, [numbers], count, lambda _: offset(entry))[0]


def _numbers(source: Source, family: Family, lists: list[str], count: int, listed_at: Locator) -> Floats:
    lines = [numbers.replace(",", " ") for numbers in lists]
    values = number_rows(lines, count) if lines else np.empty((0, count))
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
