"""The state that all the screens of one page share."""

import uuid
from collections import deque
from collections.abc import Callable
from typing import cast

import param

from bucketscope.apps.job import Job
from bucketscope.apps.jobs.admission import is_too_much
from bucketscope.apps.jobs.visitors import current_page
from bucketscope.apps.outcome import Outcome
from bucketscope.apps.query import Query
from bucketscope.apps.samples import sample
from bucketscope.apps.solver import Solver
from bucketscope.engine.model.network import Network
from bucketscope.engine.progress import Progress

_EDITS_REMEMBERED = 200


class Session(param.Parameterized):
    """Screens watch `query` and change it through `edit`. `channel` names this page's browser messages.

    `screen` names the tab that is shown; setting it opens another. `bucket` names a variable whose bucket
    Explore goes to with its next answer. `outcome` is None until the `solver` has worked the query out.
    `step` is where Explore's timeline stands, and None is the answer. A new query opens at its answer,
    unless a step is set with it or after it. `layout` is a scenario's, and the displays take it up when
    `opened` moves on. `family` is the channel that this session shares with its mirrors.
    """

    query = cast(Query, param.ClassSelector(class_=Query))
    screen = param.String()
    bucket = param.String()
    layout = param.Dict(default={})
    opened = param.Integer()
    outcome = cast(Outcome | None, param.ClassSelector(class_=Outcome))
    step = cast(int | None, param.Integer(default=None, bounds=(0, None)))

    def __init__(self, query: Query, screen: str = "explore", *, is_default: bool = False) -> None:
        super().__init__(query=query, screen=screen)
        self._default = query.network if is_default else None
        self.channel = self.family = uuid.uuid4().hex
        self._jobs: list[Job] = []
        self.mirrors: set[Session] = set()
        self._take_charge()
        self._history: deque[Query] = deque(maxlen=_EDITS_REMEMBERED)
        self._undone: list[Query] = []

    def _take_charge(self) -> None:
        """Keep up all that follows from the query."""
        self.job = self.new_job()
        self.solver = Solver(self)
        self.param.watch(self._forget_layout, "query")

    def _forget_layout(self, event: param.parameterized.Event) -> None:
        """Only Compare's choice of view means anything on another network."""
        if event.new.network is not event.old.network:
            self.layout = {name: section for name, section in self.layout.items() if name == "compare"}

    @property
    def is_untouched(self) -> bool:
        """Has the user yet to choose a network or keep a finding?"""
        return not self.query.findings and all(
            query.network is self._default for query in (self.query, *self._history)
        )

    def new_job(self) -> Job:
        """For a screen's own work, which no other screen interrupts and which stops with the page."""
        self._jobs.append(Job())
        return self._jobs[-1]

    def follow(self, source: param.Parameterized, names: list[str], hear: Callable[[], None]) -> None:
        """Watch the solver or its job, which may outlive this session's page."""
        source.param.watch(lambda *_: hear(), names)

    def cancel_jobs(self) -> None:
        """The page is closing."""
        for job in self._jobs:
            job.cancel()
        current_page().leave()

    def abandon_jobs(self) -> None:
        for job in self._jobs:
            job.abandon()

    def edit(self, query: Query, step: int | None = None) -> None:
        self._history.append(self.query)
        self._undone.clear()
        if query.network is not self.query.network:
            current_page().networks.add(query.network)
            while is_too_much(old.network for old in self._history):
                self._history.popleft()
        self.param.update(query=query, step=step)

    @property
    def moves(self) -> dict[str, bool]:
        """Whether there is an edit to undo, and one to redo."""
        return {"undo": bool(self._history), "redo": bool(self._undone)}

    def undo(self) -> None:
        if self._history:
            self._undone.append(self.query)
            self.query = self._history.pop()

    def redo(self) -> None:
        if self._undone:
            self._history.append(self.query)
            self.query = self._undone.pop()

    def open_sample(self, name: str) -> None:
        def read(progress: Progress) -> Network:
            progress.enter("reading the network")
            return sample(name)

        self.job.start(read, self.open)

    def open(self, network: Network) -> None:
        self.edit(self.query.on(network))
