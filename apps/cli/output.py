"""Tables for people, and JSON for programs."""

from __future__ import annotations

import json
import math
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


def say(text: str, *, error: bool = False) -> None:
    print(_printable(text), file=sys.stderr if error else sys.stdout, flush=True)


def show_table(title: str, headers: Sequence[str], rows: Iterable[Sequence[str]], labels: int = 1) -> None:
    """The first `labels` columns are text, and the rest numbers."""
    from tabulate import tabulate

    cells = [[*map(_printable, row)] for row in rows]
    sides = ["left"] * labels + ["right"] * (len(headers) - labels) if cells else None
    say(f"{title}\n\n{tabulate(cells, headers, colalign=sides, disable_numparse=True)}\n")


def show_frame(title: str, frame: pd.DataFrame) -> None:
    rows = [[str(name), *map(figure, values)] for name, *values in frame.itertuples()]
    show_table(title, ["", *(str(name).replace(" ", "\n", 1) for name in frame.columns)], rows)


def show_json(document: dict[str, Any]) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


def records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """Rows as JSON can hold them, with None for what is missing."""
    rows = frame.astype(object).where(frame.notna(), None).to_dict("records")
    return [{str(name): value for name, value in row.items()} for row in rows]


def figure(number: float) -> str:
    """
    >>> figure(0.69712), figure(27.0), figure(1234.5), figure(math.nan)
    ('0.697', '27', '1,234', '')
    """
    return shown(lambda known: f"{known:,.0f}" if 1e3 <= known < 1e12 else f"{known:.3g}", number)


def shown(wording: Callable[[Any], str], value: Any) -> str:
    return "" if value is None or (isinstance(value, float) and math.isnan(value)) else wording(value)


def _printable(text: str) -> str:
    """A name from a file could otherwise send commands to the terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", lambda found: ascii(found[0])[1:-1], text)
