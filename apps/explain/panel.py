"""The panel itself. It works nothing out until one of its tabs asks."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import param

from bucketscope.apps.explain.inspector import Inspector
from bucketscope.apps.explain.orders import Orders
from bucketscope.apps.explain.questions import Questions
from bucketscope.apps.job import Job
from bucketscope.apps.jobs.placing import when_slow
from bucketscope.apps.messages import Count, called_with
from bucketscope.apps.outcome import Outcome
from bucketscope.apps.part import Part, part_script, part_styles
from bucketscope.apps.session import Session
from bucketscope.apps.typed_rules import fault, vocabulary
from bucketscope.engine.errors import Cancelled, Error, TooLarge
from bucketscope.engine.progress import Progress
from bucketscope.engine.wording import memory_size
from bucketscope.viz.assets import VIZ, stylesheet

Answerer = Callable[..., dict[str, Any]]


class Explainer(Part):
    """The browser asks about a topic, and the answer goes back with the question's `ticket`.

    `edition` counts the outcomes presented, so that the browser knows when to ask again.
    """

    edition = param.Integer()

    _esm = part_script("explain/panel")

    def __init__(self, session: Session) -> None:
        super().__init__(
            channel=session.channel,
            stylesheets=part_styles("rule_box") + part_styles("explain"),
            sizing_mode="stretch_width",
        )
        self._session = session
        self._answerers: dict[str, Answerer] = {}
        self._jobs: dict[str, Job] = {}

    def present(self, outcome: Outcome) -> None:
        query = self._session.query
        questions, orders = Questions(outcome), Orders(query, outcome.plan)
        self._answerers = {
            "tables": Inspector(outcome.plan).tables,
            "why": questions.why,
            "explanation": questions.explanation,
            "joint": questions.joint,
            "rule": questions.rule,
            "vocabulary": lambda _: {"text": vocabulary(query.network)},
            "heuristics": orders.heuristics,
            "draft": orders.draft,
            "graph": orders.graph,
        }
        self.edition += 1

    def outdate(self) -> None:
        self._answerers = {}
        self.on_drop()

    def on_ask(self, topic: str, ticket: int, edition: int, details: dict[str, Any]) -> None:
        if topic not in self._answerers or edition != self.edition:
            return  # it asks again when the next outcome is presented
        if topic not in self._jobs:
            self._jobs[topic] = self._session.new_job()
            self._jobs[topic].param.watch(partial(self._report, topic), "report")
        self._jobs[topic].start(
            partial(when_slow, partial(_answer, self._answerers[topic], details)),
            lambda answer: self._send_msg({"topic": topic, "ticket": ticket, "answer": answer}),
        )

    def on_drop(self) -> None:
        for job in self._jobs.values():
            job.abandon()

    def on_cancel(self, topic: str) -> None:
        if topic in self._jobs:
            self._jobs[topic].cancel()

    def on_heuristic(self, name: str) -> None:
        self._session.edit(replace(self._session.query, order=name))

    def on_order(self, variables: list[Count], edition: int) -> None:
        query = self._session.query
        if (
            self._answerers
            and edition == self.edition
            and max(variables, default=0) < len(query.network.names)
        ):
            self._session.edit(query.ordered([query.network.names[v] for v in variables]))

    def _report(self, topic: str, event: param.parameterized.Event) -> None:
        if event.new:
            self._send_msg({"topic": topic, "report": event.new})


class Pseudocode(Part):
    """The algorithm in a few lines, with the current step's line lit. It follows the stage by itself."""

    _esm = part_script("explain/pseudocode")

    def __init__(self, session: Session) -> None:
        styles = [stylesheet(VIZ / "css" / "pseudocode.css")]
        super().__init__(channel=session.channel, stylesheets=styles, sizing_mode="stretch_width")


def _answer(answerer: Answerer, details: dict[str, Any], progress: Progress) -> dict[str, Any]:
    try:
        return called_with(answerer, progress, details=details)
    except Cancelled:
        raise
    except Error as error:
        if isinstance(error, TooLarge) and error.plan is not None:  # its own message names Python arguments
            needed, budget = memory_size(error.bytes), memory_size(error.plan.memory)
            return fault(Error(f"Working this out needs {needed} or more, and the budget is {budget}."))
        return fault(error)
