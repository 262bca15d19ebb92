"""The sketch in hand: its history, the part of it that is shown, and its ways out."""

import re
from collections import deque
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from typing import Any

from bucketscope.apps.edit import rows
from bucketscope.apps.edit.graph import graph_view
from bucketscope.apps.edit.sketch import Sketch, Variable
from bucketscope.apps.input_warnings import noting_warnings
from bucketscope.apps.query import Query
from bucketscope.engine.errors import InputError
from bucketscope.engine.formats.files import network_bytes
from bucketscope.engine.model.findings import Finding
from bucketscope.engine.model.network import Network
from bucketscope.engine.model.problem import Problem

_EDITS_REMEMBERED = 200
_PAGE_ROWS, _PAGE_CELLS = 64, 700


@dataclass(frozen=True)
class Place:
    """A sketch, its selected variable, and a row on the page of its table that is shown."""

    sketch: Sketch
    variable: int = 0
    row: int = 0


class Desk:
    def __init__(self, sketch: Sketch) -> None:
        self.place = Place(sketch)
        self._past: deque[tuple[Place, Place]] = deque(maxlen=_EDITS_REMEMBERED)  # before and after
        self._future: list[tuple[Place, Place]] = []

    @property
    def sketch(self) -> Sketch:
        return self.place.sketch

    def copy(self) -> "Desk":
        """For work that may be cancelled part way."""
        twin = copy(self)
        twin._past, twin._future = self._past.copy(), self._future.copy()
        return twin

    def select(self, variable: int, row: int = 0) -> None:
        self.place = Place(self.sketch, max(0, min(variable, len(self.sketch.variables) - 1)), row)

    def change(self, sketch: Sketch, variable: int | None = None) -> None:
        """Undo and redo go back to where the change was made, so that it is seen."""
        before, self.place = self.place, replace(self.place, sketch=sketch)
        variable = before.variable if variable is None else variable
        self.select(variable, before.row if variable == before.variable else 0)
        self._past.append((before, self.place))
        self._future.clear()

    def undo(self) -> None:
        if self._past:
            self._future.append(self._past.pop())
            self.place = self._future[-1][0]

    def redo(self) -> None:
        if self._future:
            self._past.append(self._future.pop())
            self.place = self._past[-1][1]

    def finished(self) -> Network:
        """The network, unless a refused row is waiting. That row is then selected."""
        for variable, own in enumerate(self.sketch.variables):
            if own.typed:
                self.select(variable, row := min(own.typed))
                raise InputError(f"First mend or revert {self.sketch.family(variable).row_label(row)}.")
        return self.sketch.network()

    def file(self, ending: str) -> tuple[str, bytes, list[str]]:
        """A name to download under, the content, and the writer's warnings."""
        name = (re.sub(r"[^\w-]+", "_", self.sketch.name).strip("_") or "network") + ending
        warnings: list[str] = []
        with noting_warnings(warnings):
            data = network_bytes(self.finished(), name)
        return name, data, warnings

    def view(self) -> dict[str, Any]:
        sketch = self.sketch
        return {
            "name": sketch.name,
            "names": sketch.names,
            "arcCount": len(sketch.arcs),
            "faulty": [variable for variable, own in enumerate(sketch.variables) if own.typed],
            "canUndo": bool(self._past),
            "canRedo": bool(self._future),
            "graph": graph_view(sketch, self.place.variable),
            "selected": _variable_view(self.place) if sketch.variables else None,
        }


def carried_over(query: Query, network: Network) -> tuple[Query, list[Finding]]:
    """The query on an edited network, and the findings that no longer make sense there."""
    moved = [_moved(finding, query.network, network) for finding in query.findings]
    dropped = [finding for finding, new in zip(query.findings, moved, strict=True) if new is None]
    carried = replace(query.on(network), findings=tuple(filter(None, moved)))
    has_same_variables = set(network.names) == set(query.network.names)
    return replace(carried, order=query.order) if has_same_variables else carried, dropped


def _moved(finding: Finding, old: Network, new: Network) -> Finding | None:
    """Observations and rules go by names. A grid goes by places, so it needs the same states."""
    given, weights = finding.given, finding.weights
    with suppress(InputError):
        if weights is not None:
            allowed = {state: weights[state] for state in new.states(given) if state in weights}
            return Finding(given, (new.index(given),), allowed) if allowed else None
        if isinstance(given, str) or all(old.states(name) == new.states(name) for name in given.variables):
            return Problem(new, None, [given]).findings[0]
    return None


def _variable_view(place: Place) -> dict[str, Any]:
    own = place.sketch.variables[place.variable]
    parents = [place.sketch.variables[parent] for parent in own.parents]
    per_page = max(1, min(_PAGE_ROWS, _PAGE_CELLS // len(own.states)))
    first = min(place.row, len(own.table) - 1) // per_page * per_page
    return {
        "variable": place.variable,
        "states": own.states,
        "parents": own.parents,
        "parentStates": [parent.states for parent in parents],
        "rowCount": len(own.table),
        "perPage": per_page,
        "rows": [_row_view(own, row) for row in range(first, min(first + per_page, len(own.table)))],
    }


def _row_view(variable: Variable, row: int) -> dict[str, Any]:
    texts, values = variable.typed.get(row, {}), variable.table[row].tolist()
    view: dict[str, Any] = {"row": row, "values": values, "typed": {str(c): t for c, t in texts.items()}}
    if texts and (fault := rows.row_fault(variable, row, texts)):
        view["fault"] = {"cause": str(fault), "column": fault.column}
        with suppress(InputError):
            view["fault"]["remainder"] = rows.remainder(variable, row)
    return view
