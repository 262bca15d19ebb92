"""A sketch as the text that the browser keeps."""

import base64
import json
import zlib
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from bucketscope.apps.edit.sketch import Sketch, Variable
from bucketscope.engine.errors import InputError
from bucketscope.engine.formats import limits

VERSION = 1

_packed: WeakKeyDictionary[Variable, str] = WeakKeyDictionary()  # so that an edit packs only what it changed


def sketch_text(sketch: Sketch) -> str:
    variables = [
        {
            "name": own.name,
            "states": own.states,
            "parents": own.parents,
            "table": _pack(own),
            "typed": own.typed,
            "position": own.position,
            "observed": own.observed,
        }
        for own in sketch.variables
    ]
    return json.dumps({"version": VERSION, "name": sketch.name, "variables": variables})


def sketch_from(text: str) -> Sketch:
    try:
        plain = json.loads(text)
        if plain["version"] > VERSION:
            raise InputError(f"it is in format {plain['version']}, from a newer bucketscope.")
        variables, room = [], limits.MAX_CELLS
        for entry in plain["variables"]:
            variables.append(_variable(entry, room))
            room -= variables[-1].table.size
        sketch = Sketch(str(plain["name"]), tuple(variables))
        if variables:
            sketch.network()
    except InputError as fault:
        raise InputError(f"The saved draft cannot be opened: {fault}") from None
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError, zlib.error):
        raise InputError("The saved draft cannot be opened: it is damaged.") from None
    return sketch


def _pack(variable: Variable) -> str:
    if variable not in _packed:
        _packed[variable] = base64.b64encode(zlib.compress(variable.table.astype("<f8").tobytes())).decode()
    return _packed[variable]


def _variable(entry: dict[str, Any], most_cells: int) -> Variable:
    unpacker = zlib.decompressobj()
    data = unpacker.decompress(base64.b64decode(entry["table"], validate=True), 8 * most_cells + 1)
    table = np.frombuffer(data, "<f8").reshape(-1, len(entry["states"]))
    typed = {
        int(row): {int(column): str(text) for column, text in texts.items()}
        for row, texts in entry["typed"].items()
    }
    rows, columns = map(range, table.shape)
    if not (unpacker.eof and all(row in rows and c in columns for row in typed for c in typed[row])):
        raise ValueError("The table is cut short, or a typed cell lies outside it.")
    parents, position = tuple(map(int, entry["parents"])), None
    if entry["position"] is not None:
        x, y = map(float, entry["position"])
        position = (x, y)
    return Variable(entry["name"], tuple(entry["states"]), parents, table, typed, position, entry["observed"])
