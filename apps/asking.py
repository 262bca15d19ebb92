"""Requests from the browser that are done in order, off the event loop, and can be cancelled."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import param
from bokeh.model import Model

from bucketscope.apps.job import Job
from bucketscope.apps.jobs.placing import when_shared
from bucketscope.apps.part import Part
from bucketscope.engine.errors import Error
from bucketscope.engine.progress import Progress

Reply = dict[str, Any]
Result = TypeVar("Result")

_log = logging.getLogger(__name__)


class WorkingPart(Part):
    """`stage` says what a slow request is doing, or how many jobs it waits for. Else it is empty."""

    stage = param.String()

    def __init__(self, **params: Any) -> None:
        super().__init__(**params)
        self._turn, self._job = asyncio.Lock(), Job()
        self._job.param.watch(lambda event: self.param.update(stage=event.new.get("stage", "")), "report")

    def on_cancel(self) -> None:
        self._job.cancel()

    async def _work(self, stage: str, function: Callable[[], Result], *, is_large: bool = False) -> Result:
        """Call it while holding `_turn`. `function` must change nothing, since a cancel does not stop it."""

        def work(progress: Progress) -> Result:
            progress.enter(stage)
            return function()

        return await self._job.result(partial(when_shared, work) if is_large else work)

    def _cleanup(self, root: Model | None = None) -> None:
        super()._cleanup(root)
        self._job.abandon()


class AskedPart(WorkingPart):
    """`await ask("undo")` in the browser gives what the coroutine `on_undo` returns, or why it `refused`."""

    _longest_message = 20 * 2**20  # a link, a draft or a paste may take all that the websocket allows

    def _hear(self, data: Any) -> None:
        if data == {"action": "cancel"}:  # it cannot wait its turn behind the request that it cancels
            self.on_cancel()
        elif isinstance(data, dict):
            param.parameterized.async_executor(partial(self._answer, data.get("action"), data.get("details")))

    async def _answer(self, action: Any, details: Any) -> None:
        try:
            async with self._turn:
                reply = await self._act(action, details)
        except Error as error:
            reply = {"refused": str(error), "cycle": getattr(error, "cycle", [])}
        except Exception as error:  # the browser waits for a reply before it sends anything else
            _log.exception("A request failed.")
            reply = {"refused": f"The work failed: {error!r}"}
        self._send_msg(reply)
