"""What the page asks of each of its tabs."""

from typing import Any

import panel as pn

from bucketscope.apps.session import Session


class Screen:
    """A `toolbar` for the header and a `body`, made when the tab is first opened and then kept.

    A screen starts its first work when its part in the browser asks, so that a page nobody opens does none.
    While it is shown, the page's keys go to the browser channel named `channel`.
    """

    toolbar: pn.viewable.Viewable
    body: pn.viewable.Viewable

    def __init__(self, session: Session) -> None:
        self._session, self._name, self._is_stale = session, session.screen, False
        self.channel = f"{session.channel}:{self._name}"
        session.param.watch(self._catch_up, ["query", "screen"])

    def refresh(self) -> None:
        """The query has changed. A hidden screen hears of it only when it is shown again."""
        raise NotImplementedError

    def outdate(self) -> None:
        """The query has changed, so work on the last one can stop. Hidden screens hear this at once."""

    def _catch_up(self, *events: Any) -> None:
        if any(event.name == "query" for event in events):
            self.outdate()
            self._is_stale = True
        if self._session.screen == self._name and self._is_stale:
            self._is_stale = False
            self.refresh()
