"""The queues, the budgets and the worker processes."""

import asyncio
import os
import threading
import time
from functools import partial

import numpy as np
import psutil
import pytest

import bucketscope as bs
from bucketscope.apps import job as job_module
from bucketscope.apps.explain.inspector import Inspector
from bucketscope.apps.job import Job
from bucketscope.apps.jobs import budgets, visitors
from bucketscope.apps.jobs.lane import Lane
from bucketscope.apps.jobs.placing import in_worker, queued, submit, when_slow
from bucketscope.apps.jobs.visitors import Page, Party, Ticket, Visitor
from bucketscope.apps.jobs.worker import Stopped
from bucketscope.apps.outcome import priors, work_out
from bucketscope.apps.query import Query
from bucketscope.apps.session import Session
from bucketscope.viz.layout.network import layouts

PATIENCE = 60


@pytest.fixture
def pair(monkeypatch):
    """Two visitors' pages, so that the server is shared."""
    pages = [Page(Visitor()), Page(Visitor())]
    monkeypatch.setattr(visitors, "_working", set(pages))
    yield pages
    for page in pages:
        page.leave()


def wait(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def started(place, work, page):
    ticket = Ticket(page)
    return ticket, submit(partial(place, work), ticket)


def endless():
    """As a closure it travels by value, so a worker need not import the tests."""

    def work(progress):
        progress.rows.append(os.getpid())
        while True:
            progress.enter("working")
            time.sleep(0.01)

    return work


@pytest.mark.parametrize("kind", ["no logins", "one login for all", "many browsers of one login"])
def test_visitors_take_turns_and_see_how_many_are_ahead(kind):
    login = None if kind == "no logins" else Party()
    lane, browser, order = Lane(lambda: (1, 1)), Visitor(login), []
    has_many = kind == "many browsers of one login"

    def greedy():
        return Ticket(Page(Visitor(login) if has_many else browser))

    modest = Ticket(Page(Visitor(Party() if has_many else login)))
    tickets = {"first": greedy(), "second": greedy(), "gone": greedy(), "late": modest}

    def take_turn(name):
        try:
            with lane.place(tickets[name]):
                order.append(name)
        except bs.Cancelled:
            order.append(f"{name} cancelled")

    with lane.place(greedy()):
        for name, ticket in tickets.items():
            threading.Thread(target=take_turn, args=[name]).start()
            wait(lambda ticket=ticket: ticket.stage.startswith("waiting"))
        wait(lambda: [t.stage for t in tickets.values()] == [f"waiting, {n} ahead" for n in (2, 3, 4, 1)])
        tickets["gone"].cancel()
        wait(lambda: order)
    wait(lambda: len(order) == 4)
    assert order == ["gone cancelled", "late", "first", "second"]


def test_a_job_does_not_give_way_to_more_browsers_of_a_login_that_has_its_share():
    lane, greedy = Lane(lambda: (2, 1)), Party()
    honest, first, second = (Ticket(Page(Visitor(login))) for login in (Party(), greedy, greedy))
    with lane.place(honest), lane.place(first):
        waiting = threading.Thread(target=lane.enter, args=[second])
        waiting.start()
        wait(lambda: second.stage == "waiting, 2 ahead")
        assert [lane.must_give_way(ticket, 0) for ticket in (honest, first)] == [False, True]
    waiting.join()


def test_a_worker_answers_with_the_original_network_and_findings(pair):
    network, apart = bs.load("asia"), bs.Constraint(["tub", "either"], [[False, True], [False, False]])
    query = Query.checked(network, {"xray": "yes"}, ["lung != bronc"])
    outcome = started(in_worker, partial(work_out, query), pair[0])[1].result(PATIENCE)
    here = bs.infer(network, {"xray": "yes"}, ["lung != bronc"])
    assert outcome.run.network is network and network in layouts and network in priors
    assert outcome.run.probabilities == pytest.approx(here.probabilities)
    tables = partial(Inspector(outcome.plan).tables, starts={}, bucket=2)
    assert tables(bs.Progress()) == started(in_worker, tables, pair[0])[1].result(PATIENCE)
    impossible = partial(work_out, Query.checked(network, None, [apart]))
    (blamed,) = started(in_worker, impossible, pair[0])[1].result(PATIENCE).error.conflict
    assert blamed is apart


def test_slow_or_large_work_leaves_a_shared_server_and_quick_work_stays(pair, monkeypatch):
    server = os.getpid()

    def growing(progress):
        table = np.ones(10**7)
        while os.getpid() == server:
            progress.check()
            time.sleep(0.01)
        return os.getpid(), psutil.Process().nice(), table.size

    assert started(when_slow, lambda _: os.getpid(), pair[0])[1].result(PATIENCE) == server
    for seconds, size in ((0.1, 1e12), (1e6, 4e7)):
        monkeypatch.setattr(budgets, "QUICK_SECONDS", seconds)
        monkeypatch.setattr(budgets, "QUICK_BYTES", size)
        where, niceness, _ = started(when_slow, growing, pair[0])[1].result(PATIENCE)
        assert where != server and niceness > psutil.Process().nice()


def test_a_job_has_no_time_limit_until_another_visitor_waits(pair, monkeypatch):
    monkeypatch.setenv("BUCKETSCOPE_WORKERS", "1")
    monkeypatch.setenv("BUCKETSCOPE_WAIT", "0.3")
    ticket, long = started(in_worker, endless(), pair[0])
    wait(lambda: ticket.rows)
    own, _ = started(in_worker, endless(), pair[0])
    time.sleep(0.8)
    assert not long.done() and own.stage == "waiting, 1 ahead"
    assert started(when_slow, lambda _: "quick", pair[0])[1].result(PATIENCE) == "quick"
    other, short = started(in_worker, lambda _: "done", pair[1])
    wait(lambda: own.stage == "waiting, 2 ahead")
    own.cancel()
    assert short.result(PATIENCE) == "done"
    assert "gave way" in str(long.exception()) and not other.is_cancelled


def test_the_largest_job_is_stopped_at_the_total_memory(pair, monkeypatch):
    def swelling(progress):
        table = np.ones(10**8)
        while table.size:
            progress.check()
            time.sleep(0.01)

    monkeypatch.setenv("BUCKETSCOPE_TOTAL_MEMORY", str(psutil.Process().memory_info().rss + 6e8))
    with pytest.raises(Stopped, match="this job was the largest"):
        started(in_worker, swelling, pair[0])[1].result(PATIENCE)


def test_a_dead_worker_gives_a_message_and_the_next_job_runs():
    async def until(condition):
        await asyncio.to_thread(wait, condition)

    async def scenario():
        session, delivered = Session(Query.checked(bs.load("asia"), {"smoke": "yes"}, None)), []
        progress = session.job.start(partial(in_worker, endless()), delivered.append)
        await until(lambda: progress.rows)
        psutil.Process(progress.rows[0]).kill()
        await until(lambda: "stopped" in session.job.report)
        assert "worker process died" in session.job.report["stopped"]
        session.job.start(partial(in_worker, partial(work_out, session.query)), delivered.append)
        await until(lambda: delivered)
        return delivered[0].run.marginals["lung"]["yes"]

    assert asyncio.run(scenario()) == pytest.approx(0.1)


def test_one_visitor_cannot_fill_the_quick_lane_from_many_pages(pair, monkeypatch):
    release = threading.Event()

    async def scenario():
        monkeypatch.setattr(job_module, "new_ticket", lambda: Ticket(pair[1]))
        flood = [submit(lambda _: release.wait(PATIENCE), Ticket(Page(pair[0].visitor))) for _ in range(40)]
        assert await Job().result(lambda _: "answered") == await queued(str, "answered")
        assert [future.done() for future in flood] == [False] * 32 + [True] * 8
        assert "too much work waiting" in str(flood[-1].exception())
        release.set()

    asyncio.run(asyncio.wait_for(scenario(), PATIENCE))


def test_undo_keeps_few_large_networks_on_a_shared_server(pair, monkeypatch):
    grids = [bs.grid(3) for _ in range(5)]
    monkeypatch.setattr(budgets, "KEPT_BYTES", 2 * sum(f.values.nbytes for f in grids[0].factors))
    session = Session(Query(grids[0]))
    for grid in grids[1:]:
        session.open(grid)
    for _ in grids:
        session.undo()
    assert session.query.network is grids[2]


@pytest.mark.parametrize(("limit", "total"), [("1000000\n", 1e6), ("max\n", psutil.virtual_memory().total)])
def test_the_memory_is_the_containers(tmp_path, monkeypatch, limit, total):
    (tmp_path / "memory.max").write_text(limit)
    monkeypatch.setattr(budgets, "_CONTAINER_LIMITS", [tmp_path / "memory.max", tmp_path / "absent"])
    assert budgets._memory.__wrapped__() == total


@pytest.mark.parametrize("text", ["two", "0", "1.5"])
def test_a_faulty_budget_is_named(monkeypatch, text):
    monkeypatch.setenv("BUCKETSCOPE_WORKERS", text)
    with pytest.raises(bs.InputError, match="BUCKETSCOPE_WORKERS is a whole number"):
        budgets.workers()
