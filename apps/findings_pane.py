"""The list of findings, the rule box, and what follows from them."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import param

from bucketscope.apps.asking import WorkingPart
from bucketscope.apps.consequences import consequences_of, finding_entry, finding_key
from bucketscope.apps.jobs.placing import queued
from bucketscope.apps.outcome import Outcome
from bucketscope.apps.part import part_script, part_styles
from bucketscope.apps.session import Session
from bucketscope.apps.typed_rules import fault, typed_finding, vocabulary
from bucketscope.engine.errors import Cancelled, Error, InputError
from bucketscope.engine.model.constraint import Constraint
from bucketscope.engine.model.network import Network

WIDTH = 232

_QUICK_STATES = 20_000  # more are spelt off the event loop
_LONG_RULE = 2_000  # characters


class FindingsPane(WorkingPart):
    """Follows the session's findings by itself. A screen calls `present` with what became of them."""

    invitation = param.String(default="Click a state, or type a rule such as ")
    offers_why = param.Boolean(default=False)  # only where a panel is there to answer
    offers_approximate = param.Boolean(default=True)  # only where that screen is there to open
    vocabulary = param.String()
    listed = param.List()
    moves = param.Dict(default={})
    consequences = param.Dict(default={})
    estimating = param.Boolean()

    _esm = part_script("findings")

    def __init__(self, session: Session) -> None:
        super().__init__(
            channel=session.channel,
            stylesheets=part_styles("rule_box") + part_styles("findings"),
            width=WIDTH,
            sizing_mode="stretch_height",
            margin=0,
        )
        self._session = session
        self._network: Network | None = None
        session.param.watch(self._list, "query")
        self._list()

    def present(self, outcome: Outcome | None) -> None:
        self.consequences = {} if outcome is None else consequences_of(outcome, self._session.query.findings)

    def on_retract(self, key: str) -> None:
        query = self._session.query
        # By key and not by place, so that a double click cannot take the next finding too.
        chosen = [finding for finding in query.findings if finding_key(finding) == key]
        if chosen:
            self._session.edit(query.retracting(*chosen))

    def on_clear(self) -> None:
        query = self._session.query
        self._session.edit(query.retracting(*query.findings))

    def on_undo(self) -> None:
        self._session.undo()

    def on_redo(self) -> None:
        self._session.redo()

    def on_grid(self, variables: list[str], allowed: list[list[bool]]) -> None:
        with suppress(InputError):  # a click on a grid whose network has just been replaced
            self._session.edit(self._session.query.with_grid(Constraint(variables, allowed)))

    def on_estimate(self, wanted: bool) -> None:
        if wanted != self._session.query.estimating:
            self._session.edit(replace(self._session.query, estimating=wanted))

    def on_approximate(self) -> None:
        self._session.screen = "approximate"

    def on_rule(self, text: str) -> None:
        param.parameterized.async_executor(partial(self._add_rule, text))

    async def _add_rule(self, text: str) -> None:
        network = self._session.query.network
        try:
            async with self._turn:
                typed = partial(typed_finding, network, text)
                finding = await self._work("compiling the rule", typed, is_large=len(text) > _LONG_RULE)
        except Cancelled:
            return  # the text stays in the box
        except Error as error:
            return self._send_msg({"text": text} | fault(error))
        query = self._session.query
        if query.network is not network:
            return
        if finding.weights is not None:
            self._session.edit(query.observing(finding.given, *finding.weights))
        elif text not in query.constraints:
            self._session.edit(query.adding(finding))
        self._send_msg({"text": text})

    async def _spell(self, network: Network) -> None:
        spelt = await queued(vocabulary, network)
        if network is self._network:
            self.vocabulary = spelt

    def _list(self, *_: Any) -> None:
        query = self._session.query
        if query.network is not self._network:
            self._network = query.network
            is_small = sum(map(len, query.network.state_names)) <= _QUICK_STATES
            self.param.update(vocabulary=vocabulary(query.network) if is_small else "[]", consequences={})
            if not is_small:
                param.parameterized.async_executor(partial(self._spell, query.network))
        self.param.update(
            consequences=self.consequences if query.estimating == self.estimating else {},
            listed=[finding_entry(finding) for finding in query.findings],
            moves=self._session.moves,
            estimating=query.estimating,
        )
