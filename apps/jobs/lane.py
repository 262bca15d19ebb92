"""A fair queue for a few places."""

import math
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from bucketscope.apps.jobs.visitors import Party, Ticket

_POLL_SECONDS = 0.1  # how soon a waiting thread hears that it was cancelled


class Lane:
    """Logins take turns, and so do the browsers of one login, however many pages each has open.

    First come those with the fewest places, then the one whose last turn is longest ago. `limits` gives the
    number of places, and how many of them one browser may hold. A login has no such limit, since a whole
    class may share it.
    """

    def __init__(self, limits: Callable[[], tuple[float, float]]) -> None:
        self._limits = limits
        self._changed = threading.Condition()
        self._waiting: dict[Ticket, float] = {}
        self._running: dict[Ticket, float] = {}

    def __contains__(self, ticket: object) -> bool:
        return ticket in self._running

    @contextmanager
    def place(self, ticket: Ticket) -> Iterator[None]:
        self.enter(ticket)
        try:
            yield
        finally:
            self.leave(ticket)

    def enter(self, ticket: Ticket) -> None:
        """Wait for a place. Meanwhile the ticket's stage says how many jobs are running or due before it."""
        with self._changed:
            self._waiting[ticket] = monotonic()
            try:
                while ahead := self._ahead(ticket):
                    ticket.enter(f"waiting, {ahead} ahead")
                    self._changed.wait(_POLL_SECONDS)
                ticket.enter("starting")
                self._running[ticket] = monotonic()
                for party in _parties(ticket):
                    party.last_turns[self] = self._running[ticket]
            finally:
                del self._waiting[ticket]
                self._changed.notify_all()

    def leave(self, ticket: Ticket) -> None:
        with self._changed:
            self._running.pop(ticket, None)
            self._changed.notify_all()

    def must_give_way(self, ticket: Ticket, seconds: float) -> bool:
        """Has it run this long, while a browser without a place has waited as long?

        One job gives way at a time: the oldest of those who hold the most places. It never gives way to
        another login that holds as many as its own.
        """
        with self._changed:
            held, due = self._held(), monotonic() - seconds
            wanting = {t.visitor.login for t, at in self._waiting.items() if at < due and not held[t.visitor]}
            least = min((held[login] for login in wanting), default=math.inf)
            overdue = [
                running
                for running, since in self._running.items()
                if since < due and (running.visitor.login in wanting or held[running.visitor.login] > least)
            ]
            return ticket is max(overdue, key=lambda t: [held[party] for party in _parties(t)], default=None)

    def _held(self) -> Counter[Party]:
        return Counter(party for ticket in self._running for party in _parties(ticket))

    def _ahead(self, ticket: Ticket) -> int:
        (places, each), held = self._limits(), self._held()

        def rank(waiting: Ticket) -> tuple[bool, list[tuple[int, float]]]:
            turns = [(held[party], party.last_turns.get(self, 0)) for party in _parties(waiting)]
            return held[waiting.visitor] >= each, turns

        ahead = len(self._running) + sorted(self._waiting, key=rank).index(ticket)
        return ahead if ahead >= places or held[ticket.visitor] >= each else 0


def _parties(ticket: Ticket) -> tuple[Party, Party]:
    return ticket.visitor.login, ticket.visitor
