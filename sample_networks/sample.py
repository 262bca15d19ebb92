"""An entry in the list of sample networks."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from bucketscope.engine.model.network import Network

Group = Literal["Teaching", "Published", "Generated"]

OUR_OWN = "Made for bucketscope."


@dataclass(frozen=True)
class Sample:
    """`description` is one line for a picker, and `build()` makes the network afresh."""

    title: str
    description: str
    credit: str
    group: Group
    build: Callable[[], Network] = field(repr=False)
