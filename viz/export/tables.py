"""Tables as CSV that a spreadsheet opens as it is meant."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from bucketscope.engine.errors import InputError
from bucketscope.engine.experiments.sweep_file import inert_cell
from bucketscope.viz.export.subject import Subject

if TYPE_CHECKING:
    import pandas as pd


def table(subject: Subject, name: str) -> bytes:
    if name == "buckets":
        return frame_csv(subject.result.buckets.reset_index())
    if name == "steps":
        rows = [
            (at, step.phase, step.variable, step.state, step.bucket, step.sentence)
            for at, step in enumerate([*subject.result.steps, *subject.ending])
        ]
        return _csv(["step", "phase", "variable", "state", "bucket", "sentence"], rows)
    if not subject.marginals:
        reason = " ".join([*subject.caption["notes"], subject.last_sentence])
        raise InputError(f"There are no marginals to export. {reason}")
    marginals = [(*row, "estimate" if is_estimate else "exact") for *row, is_estimate in subject.marginals]
    return _csv(["variable", "state", "probability", "kind"], marginals)


def frame_csv(frame: "pd.DataFrame") -> bytes:
    return _csv(list(frame.columns), frame.astype(object).where(frame.notna(), None).itertuples(index=False))


def _csv(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> bytes:
    """Text is quoted, so that no semicolon in it starts a cell. Excel needs the mark to read UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([header, *([inert_cell(_plain(value)) for value in row] for row in rows)])
    return text.getvalue().encode("utf-8-sig")


def _plain(value: Any) -> Any:
    return ", ".join(value) if isinstance(value, tuple) else value
