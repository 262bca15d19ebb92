"""Time and size over random queries, streamed in as one parameter varies."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import param

from bucketscope.apps.compare.parts import (
    CHOICES,
    I_BOUND,
    Controls,
    Results,
    chosen_algorithms,
    is_same_question,
    takes_i_bound,
)
from bucketscope.apps.jobs.placing import in_worker
from bucketscope.apps.jobs.visitors import is_shared
from bucketscope.apps.part import part_script
from bucketscope.apps.query import Query
from bucketscope.apps.session import Session
from bucketscope.engine import checks
from bucketscope.engine.errors import InputError
from bucketscope.engine.experiments.measurement import Row
from bucketscope.engine.experiments.sweep import PARAMETERS, sweep
from bucketscope.engine.experiments.sweep_file import as_csv
from bucketscope.engine.experiments.variants import FOUR
from bucketscope.engine.progress import Progress
from bucketscope.engine.wording import count, shortened
from bucketscope.viz.compare.sweep import AXES, sweep_story

_MOST_VALUES = 12
_LONGEST_LIST = 1000  # characters
_MOST_QUERIES = 200
_WORKERS = max(1, min(4, (os.cpu_count() or 1) - 1))  # a core is left to the page, or it would skew the times
_FORM: dict[str, Any] = dict.fromkeys(PARAMETERS, "") | {
    "network": "alone",
    "vary": "constraints",
    "queries": "10",
    "i_bound": str(I_BOUND),
    "literal": False,
    "algorithms": list(FOUR),
}
_INVITATION = {"excuse": "Choose what to vary, and run the sweep. Its medians appear here as they come."}


@dataclass(frozen=True, eq=False)
class Sweep:
    """One sweep's settings. Without a `query` it draws random networks."""

    drawn_on: str
    query: Query | None
    vary: str
    values: list[float]
    algorithms: list[str]
    queries: int
    literal: bool
    fixed: dict[str, Any]

    @classmethod
    def from_form(cls, form: dict[str, Any], query: Query) -> "Sweep":
        vary, algorithms = (
            checks.one_of("parameter", form["vary"], PARAMETERS),
            chosen_algorithms(form["algorithms"]),
        )
        if vary == "i_bound" and not takes_i_bound(algorithms):
            raise InputError("Only the approximate algorithms have an i-bound. Tick one, such as WMB.")
        values = sorted(
            {
                round(_number("Values", word), 9)
                for word in re.findall(r"[^\s,;]+", form["values"][:_LONGEST_LIST])
            }
        )
        queries = _number("Queries", form["queries"])
        if len(values) > _MOST_VALUES:
            raise InputError(f"Give at most {_MOST_VALUES} values.")
        if queries not in range(1, _MOST_QUERIES + 1):
            raise InputError(f"Queries is a whole number from 1 to {_MOST_QUERIES}.")
        names = [
            name for name in PARAMETERS if name != vary and (name != "i_bound" or takes_i_bound(algorithms))
        ]
        fixed = {name: _number(AXES[name].capitalize(), form[name]) for name in names if form[name].strip()}
        drawn_on = form["network"]
        return cls(
            drawn_on,
            _subject(drawn_on, query),
            vary,
            values,
            algorithms,
            int(queries),
            bool(form["literal"]),
            fixed,
        )

    @property
    def description(self) -> str:
        subject = "random networks" if self.query is None else self.query.network.name or "your network"
        if self.query is not None and self.query.findings:
            subject += f" with {count(len(self.query.findings), 'finding')}"
        fixed = [f"{AXES[name]} {value:g}" for name, value in self.fixed.items()]
        return "; ".join([subject, *fixed, *["drawn blindly"] * self.literal])

    def run(self, workers: int, progress: Progress) -> None:
        """The rows go to `progress`. This is a worker already, so it starts others only for more cores."""
        query = self.query
        own = {"evidence": query.evidence, "rules": query.constraints, "order": query.order} if query else {}
        options: dict[str, Any] = (
            self.fixed
            | own
            | {"algorithms": self.algorithms, "queries": self.queries, "literal": self.literal}
        )
        network = query.network if query else None
        with ThreadPoolExecutor(1) as thread:
            options |= {"workers": workers, "executor": thread if workers == 1 else None}
            sweep(network, self.vary, self.values, on_row=progress.rows.append, progress=progress, **options)


class SweepResults(Results):
    _esm = part_script("compare/sweep_results")


class SweepView(Controls):
    """The form. A sweep goes on behind other views, until it ends, is cancelled or the page closes."""

    choices = param.List(default=CHOICES)
    defaults = param.Dict(default=_FORM)
    parameters = param.Dict(
        default={name: ", ".join(map(str, values)) for name, values in PARAMETERS.items()}
    )
    report = param.Dict(default={})
    has_rows = param.Boolean()

    _esm = part_script("compare/sweep_controls")

    def __init__(self, session: Session, channel: str) -> None:
        super().__init__(channel, width=280, sizing_mode="stretch_height")
        self.results = SweepResults(channel)
        self.results.present({"charts": {"sweep_time": _INVITATION, "sweep_size": _INVITATION}})
        self._session, self._job = session, session.new_job()
        self._running: Sweep | None = None
        self._shown: Sweep | None = None
        self._rows: list[Row] = []
        self._arriving: list[Row] = []
        self._job.param.watch(self._follow_job, "report")

    def on_fill(self, form: dict[str, str | bool | list[str]]) -> None:
        self.choose(form)

    def on_run(self, form: dict[str, Any]) -> None:
        try:
            self._running = Sweep.from_form(form, self._session.query)
        except InputError as error:
            self.report = {"stopped": str(error)}
            return
        self._job.report = {}
        work = partial(self._running.run, 1 if is_shared() else _WORKERS)
        self._arriving = self._job.start(partial(in_worker, work), self._finish).rows
        self.report = {"stage": "starting"}
        self.follow_query()

    def on_cancel(self) -> None:
        self._job.cancel()

    def on_download(self) -> None:
        if self._shown is not None:
            self._send_msg({"name": f"sweep-{self._shown.vary}.csv", "text": as_csv(self._rows)})

    def follow_query(self) -> None:
        shown = self._shown
        if shown is None:
            return
        total = len(shown.values) * len(shown.algorithms) * shown.queries
        warning, now = "", _subject(shown.drawn_on, self._session.query)
        if self._running not in (None, shown):
            warning = "The last sweep, until the new one has a row"
        elif shown.query and now and not is_same_question(shown.query, now):
            warning = "The query has changed since this sweep"
        caption = f"{len(self._rows):,} of {total:,} rows, on {shown.description}"
        story = sweep_story(self._rows, shown.vary, shown.values, shown.algorithms)
        self.results.present(story | {"caption": caption, "warning": warning})

    def _follow_job(self, event: param.parameterized.Event) -> None:
        self.report = event.new
        self._take_rows(is_over="stopped" in event.new)

    def _finish(self, _: None) -> None:
        self.report = {}
        self._take_rows(is_over=True)

    def _take_rows(self, *, is_over: bool) -> None:
        """The last sweep stays until this one has a row, so that a refused form loses nothing."""
        if self._running is not None and self._arriving:
            self._shown, self._rows, self.has_rows = self._running, self._arriving[:], True
        if is_over:
            self._running = None
        self.follow_query()


def _subject(drawn_on: str, query: Query) -> Query | None:
    """The user's findings join only on request, since random ones often contradict them."""
    return None if drawn_on == "random" else query if drawn_on == "findings" else replace(query, findings=())


def _number(label: str, text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise InputError(f"{label}: {shortened(text)!r} is not a number.") from None
