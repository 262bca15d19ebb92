"""`export`: anything that can be shown, to a file."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from bucketscope.apps.export.formats import CHOICES, Format
from bucketscope.apps.outcome import Outcome, work_out
from bucketscope.apps.share.scenario import Scenario, load_scenario, names_scenario
from bucketscope.engine.arrays import Floats
from bucketscope.engine.errors import ImpossibleEvidence, InputError, TooLarge
from bucketscope.engine.experiments.compare import Comparison
from bucketscope.engine.experiments.cost_model import CostModel
from bucketscope.engine.formats.source import FilePath
from bucketscope.engine.formats.writing import write_whole
from bucketscope.engine.infer import infer
from bucketscope.engine.model.network import Network
from bucketscope.engine.planning.plan import Plan
from bucketscope.engine.progress import Progress
from bucketscope.engine.run import Run
from bucketscope.viz.export.subject import Subject

_SHOWS_PRIOR = (".html", ".slides.html", ".svg", ".gif")


def export(
    source: Any,
    path: FilePath,
    *,
    pane: str | None = None,
    step: int | None = None,
    steps: str | Sequence[int] | None = None,
    table: str | None = None,
    size: tuple[int, int] | None = None,
    seconds: float | None = None,
    progress: Progress | None = None,
) -> Path:
    """Write a file whose ending chooses the format, and return its path. A failure leaves what was there.

    The endings are `.html` (a page that plays offline), `.slides.html`, `.gif`, `.svg`, `.md` and `.csv`.

    Args:
        source: a run, a plan, a network, a scenario or its file or link, a widget, a comparison, a cost
            model, or an `ImpossibleEvidence` error.
        pane: for SVG: network, tree or sizes; map, errors, overall, values, losses or bounds of an
            approximate run; timing, buckets or saving of the exact algorithms compared; costs.
        step: the step that an SVG shows or the page opens at. By default the source's own, or the answer.
        steps: for slides and GIF: removal, bucket, phase, auto, or a list of steps' numbers.
        table: for CSV: marginals, buckets or steps.
        size: the width and height in pixels of an SVG, a slide or a GIF.
        seconds: how long a GIF shows each step.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"export takes what to export and then a path, not {type(path).__name__}.")
    choices = {"pane": pane, "step": step, "steps": steps, "table": table, "size": size, "seconds": seconds}
    wanted = Format.named(os.fspath(path), **choices)
    write_whole(path, exported(source, wanted, progress or Progress()))
    return Path(path)


def exported(source: Any, wanted: Format, progress: Progress) -> bytes:
    if isinstance(source, Comparison | CostModel):
        return wanted.content(source, progress)
    if isinstance(source, ImpossibleEvidence):
        if source.plan is None:
            raise source
        return wanted.content(Subject(source.plan, conflict=source.conflict), progress)
    if isinstance(source, Run | Plan):
        prior = _prior(source, progress) if wanted.ending in _SHOWS_PRIOR else None
        return wanted.content(Subject(source, prior=prior), progress)
    scenario = _scenario(source)
    outcome = getattr(getattr(source, "session", None), "outcome", None) or work_out(scenario.query, progress)
    return of_outcome(outcome, scenario.step, scenario.layout, wanted, progress)


def of_outcome(outcome: Outcome, step: int | None, layout: Any, wanted: Format, progress: Progress) -> bytes:
    conflict = getattr(outcome.error, "conflict", ())
    subject = Subject(outcome.run or outcome.plan, outcome.story, conflict, layout)
    if wanted.step is None and step is not None and "step" in CHOICES[wanted.ending]:
        wanted = replace(wanted, step=min(step, subject.step(None)))
    return wanted.content(subject, progress)


def _scenario(source: Any) -> Scenario:
    if names_scenario(source):
        return load_scenario(source)
    if isinstance(source, Network | str | os.PathLike):
        return Scenario.of(source)
    scenario = getattr(source, "scenario", source)
    if not isinstance(scenario, Scenario):
        raise InputError(
            f"export takes a run, a plan, a network, a scenario, a widget or a comparison, "
            f"not {type(source).__name__}."
        )
    return scenario


def _prior(result: Run | Plan, progress: Progress) -> Floats | None:
    """The marginals without findings, for the ticks on an exact run's bars."""
    if isinstance(result, Run) and result.kind == "exact":
        with suppress(TooLarge):
            return infer(result.network, progress=progress).probabilities
    return None
