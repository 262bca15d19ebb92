"""The errors that bucketscope raises on purpose."""

from __future__ import annotations

import difflib
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bucketscope.engine.planning.plan import Plan

_NAMES_LISTED = 12


class Error(Exception):
    """The base of every error in bucketscope."""


class InputError(Error, ValueError):
    """A file, name, rule or setting that cannot be used. `position` is the offset into a faulty rule."""

    def __init__(self, message: str, *, position: int | None = None) -> None:
        super().__init__(message)
        self.position = position


class ImpossibleEvidence(Error):
    """The findings have probability zero.

    `conflict` is a minimal subset of them: observations as variable names, constraints as given.
    `plan` replays the work done until the contradiction showed.
    """

    def __init__(self, message: str, *, conflict: Sequence[Any] = (), plan: Plan | None = None) -> None:
        super().__init__(message)
        self.conflict = list(conflict)
        self.plan = plan


class TooLarge(Error):
    """The query needs at least `bytes` of memory at induced width `width`, which is over the budget."""

    def __init__(self, message: str, *, width: int = 0, bytes: int = 0, plan: Plan | None = None) -> None:
        super().__init__(message)
        self.width = width
        self.bytes = bytes
        self.plan = plan


class NoEstimate(Error):
    """A message could not be learned. Its samples being all zero does not show that Z is."""


class Cancelled(Error):
    """The run was stopped through its `Progress`."""


def suggestion(name: object, known: Sequence[str]) -> str:
    """The end of a message about an unknown name: its nearest match, and the choices when they are few."""
    by_folded = {choice.casefold(): choice for choice in known}
    few = len(known) <= _NAMES_LISTED
    nearest = difflib.get_close_matches(str(name).casefold(), by_folded, n=1, cutoff=0.5 if few else 0.0)
    guess = f" Did you mean {by_folded[nearest[0]]!r}?" if nearest else ""
    return guess + (f" Choose from {', '.join(known)}." if few and known else "")
