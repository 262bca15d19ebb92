"""Who is using the server: a login has browsers, and a browser has pages. A notebook or a script is one page.

Addresses play no part, since a whole class may share one.
"""

from __future__ import annotations

import secrets
from typing import TYPE_CHECKING, Any
from weakref import WeakSet, WeakValueDictionary

import panel as pn

from bucketscope.engine.progress import STOP, Progress

if TYPE_CHECKING:
    from bucketscope.engine.model.network import Network

COOKIE = "bucketscope-browser"

_COOKIE_LENGTH = 32


class Party:
    """A login or a browser. `last_turns` holds when it last entered each lane."""

    def __init__(self) -> None:
        self.last_turns: dict[object, float] = {}


class Visitor(Party):
    """A browser, known by its `cookie`, with the `tickets` of its unfinished work.

    Where there are no logins, each has one to itself.
    """

    def __init__(self, login: Party | None = None, cookie: str = "") -> None:
        super().__init__()
        self.login, self.has_login, self.cookie = login or Party(), bool(login), cookie
        self.tickets: set[Ticket] = set()


class Page:
    """`networks` are those that it has opened and still holds."""

    def __init__(self, visitor: Visitor, context: Any = None) -> None:
        self.visitor, self._context = visitor, context
        self.networks: WeakSet[Network] = WeakSet()
        self.has_worked = False

    @property
    def is_closed(self) -> bool:
        """Bokeh keeps a closed page's session for half a minute."""
        return self.has_worked and self._context is not None and not self._context.session.connection_count

    def leave(self) -> None:
        _working.discard(self)
        for ticket in list(self.visitor.tickets):
            if ticket.page is self:
                ticket.cancel()


class Ticket(Progress):
    """The progress of one piece of a page's work, wherever it runs."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self.page, self.visitor = page, page.visitor
        self.is_cancelled = self.is_compiling = False

    def cancel(self) -> None:
        self.is_cancelled = True
        super().cancel()

    def interrupt(self) -> None:
        """Stop the work, so that it can start again elsewhere."""
        super().cancel()

    def resume(self) -> None:
        """Take back an interruption, but not a cancel."""
        self.counters[STOP] = 0
        if self.is_cancelled:
            self.cancel()


_local = Page(Visitor())
_pages: dict[str, Page] = {}  # by session
_working: set[Page] = set()  # from a page's first work until it leaves, so never one that nobody opens
_logins: WeakValueDictionary[str, Party] = WeakValueDictionary()
_visitors: WeakValueDictionary[tuple[str | None, str], Visitor] = WeakValueDictionary()


def served_context() -> Any:
    """Bokeh's context of the current session, if a server made that for a visitor."""
    context = pn.state.curdoc and pn.state.curdoc.session_context
    return context if context and context.server_context else None


def current_visitor() -> Visitor:
    """A browser without the cookie is given one, which its page then stores."""
    name, cookie = pn.state.user, pn.state.cookies.get(COOKIE, "")
    if len(cookie) != _COOKIE_LENGTH or not cookie.isalnum():
        cookie = secrets.token_hex(_COOKIE_LENGTH // 2)
    login = _logins.setdefault(name, Party()) if name else None
    return _visitors.setdefault((name, cookie), Visitor(login, cookie))


def known_page() -> Page | None:
    context = served_context()
    return _pages.get(context.id) if context else _local


def current_page() -> Page:
    """Call it on the event loop."""
    if (page := known_page()) is None:
        context = served_context()
        page = _pages[context.id] = Page(current_visitor(), context)
        pn.state.on_session_destroyed(lambda context: _pages.pop(context.id).leave())
    return page


def new_ticket() -> Ticket:
    page = current_page()
    if page is not _local:
        page.has_worked = True
        _working.add(page)
    return Ticket(page)


def open_pages() -> list[Page]:
    return [page for page in _pages.values() if not page.is_closed]


def is_shared() -> bool:
    return len(_working) > 1


def has_rivals() -> bool:
    """Are the pages those of more than one browser?"""
    return len({page.visitor for page in list(_working)}) > 1
