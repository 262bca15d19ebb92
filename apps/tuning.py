"""Settings of the server's process for which Panel and Bokeh have no option."""

import asyncio
import ctypes
import gc
import platform
import sys
import time
from functools import cache
from typing import Any

from bokeh.application import Application
from bokeh.application.handlers import Handler
from bokeh.server.views.ws import WSHandler

from bucketscope.apps.jobs.visitors import served_context

_LULL_SECONDS = 0.01
_MOST_LULLS = 20  # that a new page waits for on a server that is never idle
_TIDY_SECONDS = 2  # after a session ends, since others end with it


def tune_server() -> None:
    """Call it while a page is being made. It acts once for each of a server's apps."""
    if context := served_context():
        _send_at_once()
        _add_doorkeeper(context.server_context.application_context.application)


class _Doorkeeper(Handler):
    """Lets new pages in one at a time, and returns the memory of closed ones to the system."""

    def __init__(self) -> None:
        super().__init__()
        self._door = asyncio.Lock()
        self._tidying: asyncio.TimerHandle | None = None

    def modify_document(self, doc: Any) -> None:
        """The app's own handler makes the page."""

    async def on_session_created(self, session_context: Any) -> None:
        """The page is made as this returns: in a lull, so that clicks and half-loaded pages come first."""
        async with self._door:
            for _ in range(_MOST_LULLS):
                before = time.process_time()
                await asyncio.sleep(_LULL_SECONDS)
                if time.process_time() - before < _LULL_SECONDS / 4:
                    break

    async def on_session_destroyed(self, session_context: Any) -> None:
        self._tidying = self._tidying or asyncio.get_running_loop().call_later(_TIDY_SECONDS, self._tidy)

    def _tidy(self) -> None:
        self._tidying = None
        # Python returns memory a megabyte at a time, and each name in its cache of lookups would pin one.
        (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
        gc.collect()
        if platform.libc_ver()[0] == "glibc":  # it keeps free memory that lies below any in use
            ctypes.CDLL(None).malloc_trim(0)


@cache
def _add_doorkeeper(application: Application) -> None:
    application.add(_Doorkeeper())


@cache
def _send_at_once() -> None:
    """A Bokeh message is three small frames. With Nagle's algorithm the last two wait up to 40 ms."""
    opening = WSHandler.open

    def open_without_delay(socket: WSHandler) -> None:
        socket.set_nodelay(True)
        opening(socket)

    WSHandler.open = open_without_delay  # type: ignore[method-assign]
