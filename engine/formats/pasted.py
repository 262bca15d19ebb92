"""Reads a probability table as it is pasted from a spreadsheet, or typed."""

import csv
import itertools
import math
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from bucketscope.engine.arrays import Floats
from bucketscope.engine.errors import suggestion
from bucketscope.engine.formats import limits
from bucketscope.engine.formats.family import LARGEST_MISS, TableError
from bucketscope.engine.formats.source import shown

_DECIMAL = r"(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:e[-+]?[0-9]+)?"
_NUMBER = re.compile(rf"([-+]?{_DECIMAL})\s*(?:(%)|/\s*({_DECIMAL}))?", re.IGNORECASE)
_SPACED_PERCENT = re.compile(r"(?<=[0-9])\s%")

Parents = Mapping[str, Sequence[str]]


class _Cell(NamedTuple):
    text: str
    row: int
    column: int

    def error(self, cause: str) -> TableError:
        return TableError(f"Row {self.row + 1}, column {self.column + 1}: {cause}", self.row, self.column)


Grid = list[list[_Cell]]


def parse_table(text: str, states: Sequence[str] | None = None, parents: Parents | None = None) -> Floats:
    """The probabilities in pasted text. Their sums are not checked.

    With the child's `states` and its `parents`' states, the text is a whole table, and comes back with a row
    per setting of the parents, the last fastest. A header and label columns then say what goes where. Without
    `states` it is any block of cells, whose labels are dropped. A `TableError` gives the place in the text.

    >>> text = "Sky;dry;wet\\ncloudy;40 %;60 %\\nclear;0,9;0,1"
    >>> parse_table(text, ["wet", "dry"], {"Sky": ["clear", "cloudy"]})
    array([[0.1, 0.9],
           [0.6, 0.4]])
    """
    if len(text) > limits.MAX_PASTED:
        raise TableError(f"The pasted text is over the limit of {limits.MAX_PASTED:,} characters.")
    text = _SPACED_PERCENT.sub("%", text.lstrip("\ufeff").replace("\N{MINUS SIGN}", "-"))
    tables, faults = [], []
    for separator in "\t" if "\t" in text else [sign for sign in ";," if sign in text] + [" "]:
        try:
            grid = _grid(text, separator)
            tables.append(_block(grid) if states is None else _whole(grid, states, parents or {}))
        except TableError as fault:
            faults.append(fault)
    if not tables:
        raise faults[0]
    if not all(np.array_equal(tables[0], other) for other in tables):
        row, line = next((row, line) for row, line in enumerate(text.splitlines()) if "," in line)
        raise _Cell(line, row, 0).error(
            f"in {shown(line)}, a comma could be a decimal comma or could separate two cells."
            " Use decimal points, or tabs or semicolons between cells."
        )
    return tables[0]


def _grid(text: str, separator: str) -> Grid:
    """The cells, without blank rows and columns."""
    lines = text.splitlines(keepends=True)
    if separator == " ":
        lines = [line.strip() for line in lines]
    try:
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error as fault:
        raise TableError(f"The pasted text is not a table ({fault}).") from None
    filled = [(r, c) for r, cells in enumerate(rows) for c, cell in enumerate(cells) if cell.strip()]
    if not filled:
        raise TableError("The pasted text is empty.")
    used_rows, used_columns = (sorted(set(places)) for places in zip(*filled, strict=True))
    if len(used_rows) * len(used_columns) > limits.MAX_PASTED:
        raise TableError(f"The pasted table is over the limit of {limits.MAX_PASTED:,} cells.")
    return [
        [_Cell(rows[r][c].strip() if c < len(rows[r]) else "", r, c) for c in used_columns] for r in used_rows
    ]


def _block(grid: Grid) -> Floats:
    body = list(itertools.dropwhile(_is_heading, grid)) or grid
    columns = list(zip(*body, strict=True))
    return _values(list(zip(*(list(itertools.dropwhile(_is_heading, columns)) or columns), strict=True)))


def _whole(grid: Grid, states: Sequence[str], parents: Parents) -> Floats:
    count = math.prod(map(len, parents.values()))
    if _header(grid, states, count) is None:
        # GeNIe, Hugin and pgmpy show a row per state of the child.
        turned = [list(column) for column in zip(*grid, strict=True)]
        if _header(turned, states, count) is not None or (count == 1 and len(turned) == 1):
            grid = turned
    header = _header(grid, states, count)
    body = list(itertools.dropwhile(_is_heading, grid)) or grid if header is None else grid[header + 1 :]
    labels = len(body[0]) - len(states)
    if labels < 0:
        raise body[0][-1].error(
            f"a row needs {len(states)} numbers ({', '.join(states)}), not {len(body[0])}."
        )
    if len(body) != count:
        at = body[count][0] if len(body) > count else body[-1][0]
        raise at.error(f"the table needs {count} row{'s' * (count != 1)} of numbers, not {len(body)}.")
    names = grid[header] if header is not None else None
    if names is None and body[0] is not grid[0]:
        _refuse_foreign_header(grid[len(grid) - len(body) - 1][labels:], states)
    used = [column for column in range(labels) if any(row[column].text for row in body)]
    headings = [names[column] for column in used] if names else []
    rows = _places([[row[column] for column in used] for row in body], headings, parents)
    columns = [_state(cell, states) for cell in names[labels:]] if names else list(range(len(states)))
    table = np.empty((count, len(states)))
    table[np.ix_(rows, columns)] = _values([row[labels:] for row in body])
    return table


def _header(grid: Grid, states: Sequence[str], count: int) -> int | None:
    """The row that names the states. States such as 0 and 1 look like data, so a whole table must follow."""
    for place, row in enumerate(grid[:-1]):
        cells = row[-len(states) :]
        is_named = len({_find(cell.text, states) for cell in cells} - {None}) == len(states)
        if is_named and (_is_heading(cells) or len(grid) - place - 1 == count):
            return place
    return None


def _refuse_foreign_header(cells: list[_Cell], states: Sequence[str]) -> None:
    """A title is passed over, but columns under other names may be in another order."""
    is_header = len(cells) > 1 and all(cell.text for cell in cells)
    if is_header and len({_state(cell, states) for cell in cells}) < len(states):
        raise cells[0].error("the header names a state twice.")


def _places(labels: Grid, headings: list[_Cell], parents: Parents) -> list[int]:
    """Which row of the table each row of labels stands for."""
    if not parents:
        if labels[0] and _NUMBER.fullmatch(labels[0][-1].text):
            raise labels[0][-1].error("the row has more numbers than the variable has states.")
        return [0]
    if not labels[0]:
        return list(range(len(labels)))
    if len(labels[0]) == 1 < len(parents):  # one label such as `clear, off`
        labels = [[cell._replace(text=part.strip()) for part in cell.text.split(",")] for (cell,) in labels]
    names = list(parents)
    named = [_find(cell.text, names) for cell in headings]
    order = [named.index(p) if set(named) == set(range(len(names))) else p for p in range(len(names))]
    places: dict[int, None] = {}
    for above, row in zip([labels[0], *labels], labels, strict=False):
        if len(row) != len(parents):
            raise row[0].error(f"a row's labels must give one state for each of {', '.join(names)}.")
        place = 0
        for column, own in zip(order, parents.values(), strict=True):
            if not row[column].text:  # merged cells leave all but their first row blank
                row[column] = row[column]._replace(text=above[column].text)
            place = place * len(own) + _state(row[column], own)
        if place in places:
            raise row[0].error(f"the row for {', '.join(cell.text for cell in row)} is given twice.")
        places[place] = None
    return list(places)


def _find(text: str, names: Sequence[str]) -> int | None:
    """A spreadsheet turns `true` into `TRUE`, and people write `Sky = clear` or `P(Lawn = wet)`."""
    if text in names:
        return names.index(text)
    for spelled in (text, text.partition("=")[2].removesuffix(")").strip()):
        found = [place for place, name in enumerate(names) if name.casefold() == spelled.casefold()]
        if len(found) == 1:
            return found[0]
    return None


def _state(cell: _Cell, states: Sequence[str]) -> int:
    place = _find(cell.text, states)
    if place is None:
        raise cell.error(f"there is no state {shown(cell.text)}.{suggestion(cell.text, states)}")
    return place


def _is_heading(cells: Sequence[_Cell]) -> bool:
    """Words alone. A cell that starts like a number is more likely a mistyped one, and is not passed over."""
    return not any(re.match(r"[-+]?[.,]?[0-9]", cell.text) for cell in cells)


def _values(rows: Sequence[Sequence[_Cell]]) -> Floats:
    return np.array([[_probability(cell) for cell in row] for row in rows])


def _probability(cell: _Cell) -> float:
    found = _NUMBER.fullmatch(cell.text)
    if found is None:
        raise cell.error(f"{shown(cell.text)} is not a number." if cell.text else "the cell is empty.")
    divisor = float((found[3] or ("100" if found[2] else "1")).replace(",", "."))
    value = float(found[1].replace(",", ".")) / divisor if divisor else math.nan
    if not 0 <= value <= 1 + LARGEST_MISS:
        hint = f" For a percentage, write {cell.text}%." if found[1] == cell.text and 1 < value <= 100 else ""
        raise cell.error(f"{shown(cell.text)} is not a probability.{hint}")
    return value
