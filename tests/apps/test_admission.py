"""The limits on pages and on what they hold, and requests that wait their turn."""

import asyncio
import base64
import threading
from types import SimpleNamespace

import pytest

import bucketscope as bs
from bucketscope.apps.edit.screen import Editor
from bucketscope.apps.findings_pane import FindingsPane
from bucketscope.apps.jobs import admission, budgets, visitors
from bucketscope.apps.jobs.placing import submit
from bucketscope.apps.jobs.visitors import Page, Party, Ticket, Visitor
from bucketscope.apps.part import Part
from bucketscope.apps.query import Query
from bucketscope.apps.samples import table_bytes
from bucketscope.apps.session import Session
from bucketscope.apps.share.part import Sharer
from bucketscope.apps.upload import Opener
from bucketscope.engine.formats.files import network_bytes
from tests.apps.test_guards import send
from tests.apps.test_job import until


@pytest.fixture
def opened(monkeypatch):
    """Opens a page of a visitor's, on a server that is shared."""
    monkeypatch.setattr(visitors, "_pages", pages := {})
    monkeypatch.setattr(visitors, "_working", {Page(Visitor()), Page(Visitor())})

    def open_page(visitor):
        context = SimpleNamespace(session=SimpleNamespace(connection_count=1))
        pages[len(pages)] = page = Page(visitor, context)
        return page

    return open_page


@pytest.fixture
def refusal(monkeypatch):
    def of(visitor):
        monkeypatch.setattr(admission, "known_page", lambda: None)
        monkeypatch.setattr(admission, "current_visitor", lambda: visitor)
        return admission.page_refusal()

    return of


@pytest.fixture
def replies(monkeypatch):
    heard = []
    monkeypatch.setattr(Part, "_send_msg", lambda _, reply: heard.append(reply))
    return heard


def test_a_class_with_one_login_fills_the_server_but_shuts_no_other_login_out(opened, refusal, monkeypatch):
    monkeypatch.setenv("BUCKETSCOPE_PAGES", "40")
    shared, other = Party(), Party()
    for student in [Visitor(shared) for _ in range(40)]:
        assert refusal(student) == ""
        opened(student)
    assert "40 pages open" in refusal(Visitor(shared)) and "40 pages open" in refusal(Visitor())
    assert refusal(Visitor(other)) == ""
    opened(Visitor(other))
    assert "40 pages open" in refusal(Visitor(other))


def test_a_server_short_of_memory_takes_no_page_and_no_file(opened, refusal, monkeypatch):
    monkeypatch.setenv("BUCKETSCOPE_TOTAL_MEMORY", "1e6")
    assert "short of memory" in refusal(Visitor())
    with pytest.raises(bs.InputError, match="short of memory"):
        asyncio.run(Opener(Session(Query(bs.load("asia"))), False).on_piece(0, b"1"))


@pytest.mark.filterwarnings("ignore:UAI holds no names")
def test_a_browsers_pages_share_one_budget_for_networks(opened, replies, monkeypatch):
    grid = bs.grid(3)
    data = network_bytes(grid, "grid.uai")
    monkeypatch.setattr(budgets, "KEPT_BYTES", 1.5 * table_bytes(grid))
    opened(Visitor()).networks.add(grid)

    async def upload():
        session, count = Session(Query(bs.load("asia"))), len(replies)
        opener = Opener(session, False)
        send(opener, "piece", offset=0, piece=base64.b64encode(data).decode())
        send(opener, "open", names=["grid.uai"], sizes=[len(data)])
        await until(lambda: len(replies) == count + 2)
        return len(session.query.network.names)

    assert asyncio.run(upload()) == 9
    opened(visitors.current_page().visitor).networks.add(grid)
    assert asyncio.run(upload()) == 8 and "Close another page" in replies[-1]["refused"]


def test_a_rule_a_link_and_an_edit_show_their_wait_and_a_cancel_changes_nothing(opened, replies):
    session, release = Session(Query(bs.load("asia"))), threading.Event()

    async def scenario():
        editor, query = Editor(session, "edit"), session.query
        link = bs.Scenario.of("asia", {"either": "no"}).link().partition("#")[2]
        requests = [
            (FindingsPane(session), "rule", {"text": "tub = yes or lung = yes"}),
            (Sharer(session, {}, False), "link", {"fragment": link, "is_first": False}),
            (editor, "edit", {"edit": "add_variable"}),
        ]
        others = [Ticket(Page(Visitor())) for _ in range(budgets.QUICK_AT_ONCE)]
        for ticket in others:
            submit(lambda _: release.wait(60), ticket)
        for part, action, details in requests:
            send(part, action, **details)
            await until(lambda part=part: part.stage == "waiting, 4 ahead")
            part._handle_msg({"action": "cancel"})
            await until(lambda part=part: not (part.stage or part._turn.locked()))
        release.set()
        assert [reply["refused"] for reply in replies] == ["Cancelled."] * 2 and session.query is query
        send(editor, "edit", edit="add_variable")
        await until(lambda: len(replies) == 3)
        assert len(replies[-1]["view"]["names"]) == 1

    try:
        asyncio.run(scenario())
    finally:
        release.set()
