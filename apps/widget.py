"""The app as an object in Python."""

import asyncio
from functools import cached_property, partial
from typing import Any, cast

import panel as pn
import param

from bucketscope.apps.display import Display
from bucketscope.apps.notebook import prepare
from bucketscope.apps.outcome import work_out
from bucketscope.apps.panes.panes import Panes
from bucketscope.apps.query import Query
from bucketscope.apps.query_settings import WIDGET_ALGORITHMS, changed, opened, settings_of
from bucketscope.apps.session import Session
from bucketscope.apps.share.opening import open_scenario, scenario_of
from bucketscope.apps.share.scenario import Scenario, load_scenario, names_scenario
from bucketscope.apps.shell import SCREENS, App
from bucketscope.engine import checks
from bucketscope.engine.errors import InputError, suggestion
from bucketscope.engine.formats.source import FilePath
from bucketscope.engine.model.findings import Constraints, Evidence
from bucketscope.engine.model.network import Network
from bucketscope.engine.planning.order import Order
from bucketscope.engine.progress import Progress
from bucketscope.engine.run import Run
from bucketscope.viz import display
from bucketscope.viz.export.subject import Subject

_SETTINGS = ("network", "evidence", "constraints", "algorithm", "order", "step")
_STILL_SECONDS = 3  # how long a cell may wait for the answer that its saved picture shows


class _Answer(param.Dynamic):
    """Reading it works the query out. Being dynamic keeps param's own bookkeeping from doing so."""

    def __get__(self, widget: Any, kind: Any = None) -> Any:
        if widget is None:
            return super().__get__(widget, kind)
        outcome = widget.session.solver.finished()
        if outcome.error and self.name == "run" and not widget._is_announcing:
            raise outcome.error.with_traceback(None)
        return outcome.run if self.name == "run" else outcome.error


class Widget(pn.viewable.Viewer):
    """The app, and its `panes`. Its parameters are the query, whether Python set it or a click did.

    `run` is always that of the current query: reading it waits for the answer, or raises `error`.
    Its watchers are called once per answer, with None if there is an `error`.

    >>> app = explore("asia")
    >>> app.evidence = {"either": "no"}
    >>> app.run.marginals["tub"]["yes"]
    0.0
    """

    network = param.Parameter()
    evidence = param.Dict()
    constraints = param.List()
    algorithm = cast(str, param.Selector(objects=list(WIDGET_ALGORITHMS)))
    order = param.Parameter()
    step = param.Integer(default=None)
    run = cast(Run, _Answer())
    error = _Answer()

    _is_announcing = False

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._display = Display(session, App, still=partial(self._still, "network"))
        self._store({"run": None, "error": None})
        self._publish()
        # After the displays, so that a fault in a user's watcher cannot leave one of them behind.
        session.param.watch(self._publish, ["query", "step"], precedence=1)
        session.param.watch(self._announce, "outcome", precedence=1)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in _SETTINGS:
            self.update(**{name: value})
        elif name in ("run", "error"):
            raise InputError(f"{name} follows from the query, and cannot be set.")
        else:
            super().__setattr__(name, value)

    def update(self, **settings: Any) -> None:
        """Set several parameters as one edit. If any is faulty, nothing changes."""
        for name in settings.keys() - _SETTINGS:
            raise InputError(f"There is no setting {name!r}.{suggestion(name, _SETTINGS)}")
        session = self.session
        query = changed(session.query, settings)
        is_new = settings_of(query) != settings_of(session.query)
        if (step := settings.get("step")) is not None:
            outcome = work_out(query, Progress()) if is_new else session.solver.finished()
            step = _checked_step(step, outcome.last_step)
        if is_new:
            session.edit(query, step)
        elif "step" in settings:
            session.step = step

    @cached_property
    def panes(self) -> Panes:
        return Panes(self.session, self._still)

    @property
    def scenario(self) -> Scenario:
        """The whole view, to save, link to or export. Setting it opens that view."""
        return scenario_of(self.session)

    @scenario.setter
    def scenario(self, given: Scenario | FilePath) -> None:
        open_scenario(self.session, given)

    def __panel__(self) -> Display:
        return self._display

    def __repr__(self) -> str:
        return repr(self.scenario).replace("Scenario", "Widget", 1)

    __str__ = __repr__

    def _publish(self, *_: Any) -> None:
        settings = settings_of(self.session.query) | {"step": self.session.step}
        self._store({name: value for name, value in settings.items() if value != getattr(self, name)})
        if self.session.outcome is None and not self.param.watchers.keys().isdisjoint(["run", "error"]):
            try:
                asyncio.get_running_loop()
            except RuntimeError:  # a script, where nothing runs in the background
                self.session.solver.finished()
            else:
                self.session.solver.request()

    def _announce(self, event: param.parameterized.Event) -> None:
        if event.new is not None:
            was_announcing, self._is_announcing = self._is_announcing, True
            try:
                self._store({"run": event.new.run, "error": event.new.error})
            finally:
                self._is_announcing = was_announcing

    def _store(self, values: dict[str, Any]) -> None:
        with param.parameterized.batch_call_watchers(self):
            for name, value in values.items():
                super().__setattr__(name, value)

    def _still(self, pane: str) -> str:
        session = self.session
        if display.is_drawable(session.query.network):
            session.solver.attempt(_STILL_SECONDS)
        if (outcome := session.outcome) is None:
            return display.html(session.query.network)
        subject = Subject(outcome.run or outcome.plan, outcome.story)
        return display.html(subject, pane, step=session.step, note=str(outcome.error or ""))


def explore(
    network: Network | Scenario | FilePath | None = None,
    evidence: Evidence = None,
    constraints: Constraints = None,
    *,
    algorithm: str | None = None,
    order: Order | None = None,
    step: int | None = None,
    screen: str | None = None,
) -> Widget:
    """The app as a Panel object, for a notebook's cell or for `.servable()`.

    `network` is anything that `load` takes, or a scenario or its file or link; without one, Explore opens on
    Asia and Approximate on a small grid. The other arguments replace a scenario's own, and faulty ones raise
    `InputError` at once. `screen` names the tab to open on.
    """
    if names_scenario(network):
        network = load_scenario(cast(FilePath, network))
    start = (
        network
        if isinstance(network, Scenario)
        else Scenario(Query(opened("asia" if network is None else network)))
    )
    given = {"evidence": evidence, "constraints": constraints, "algorithm": algorithm, "order": order}
    query = changed(start.query, {name: value for name, value in given.items() if value is not None})
    screen = checks.one_of("screen", start.screen if screen is None else screen, SCREENS)
    session = Session(query, screen, is_default=network is None)
    session.param.update(layout=dict(start.layout), step=start.step if query is start.query else None)
    widget = Widget(session)
    if step is not None:
        widget.step = step
    prepare()
    return widget


def _checked_step(step: Any, last: int) -> int | None:
    if checks.whole("step", step) > last:
        raise InputError(
            f"There is no step {step}. This timeline runs from 0 to {last}, which is the answer."
        )
    return None if step == last else int(step)
