"""The size of each variable's card, from its text. A unit is a pixel at full size."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from bucketscope.viz.theme import BOLD, text_width

# The browser draws cards from these same measures.
METRICS = {"font": 12, "header": 21, "row": 15, "foot": 4, "pad": 7, "gap": 5, "number": 37, "plot": 60}

_MOST_ROWS = 12
_LEAST_BAR = 36
_STATUS_MARK = 14
_LONGEST_LABEL = 130
_LONGEST_NAME = 260


class Card(NamedTuple):
    """`label` is the width of the state names' column, or 0 where the states are a histogram's columns."""

    width: int
    height: int
    label: int


def size_card(name: str, states: Sequence[str]) -> Card:
    font, pad, gap = METRICS["font"], METRICS["pad"], METRICS["gap"]
    name_width = math.ceil(min(text_width(name, font, BOLD), _LONGEST_NAME)) + _STATUS_MARK + 2
    frame = METRICS["header"] + METRICS["foot"]
    if len(states) > _MOST_ROWS:
        columns = min(max(2 * len(states), 130), 200)
        return Card(max(name_width, columns) + 2 * pad, frame + METRICS["plot"], 0)
    label = math.ceil(min(max(text_width(state, font) for state in states), _LONGEST_LABEL)) + 2
    row_width = label + gap + _LEAST_BAR + gap + METRICS["number"]
    return Card(max(name_width, row_width) + 2 * pad, frame + METRICS["row"] * len(states), label)
