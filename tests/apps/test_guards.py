"""Nothing that a page sends reaches a file, and nothing malformed breaks its session."""

import asyncio
import base64
import gzip
import inspect
import json
import sys

import pytest
from bokeh.document import Document

import bucketscope as bs
from bucketscope.apps.approximate_setup import Setup
from bucketscope.apps.asking import AskedPart
from bucketscope.apps.learn.lesson import Course
from bucketscope.apps.learn.reading import parse_lesson
from bucketscope.apps.part import Part
from bucketscope.apps.query import Query
from bucketscope.apps.session import Session
from bucketscope.apps.shell import SCREENS, App
from bucketscope.apps.upload import Opener
from bucketscope.apps.upload_files import read_upload
from bucketscope.engine.formats.source import Source
from bucketscope.engine.saved_run import parse_run, run_bytes
from tests.apps.test_job import until

_opened = []
sys.addaudithook(
    lambda event, details: event == "open" and "on-the-server" in str(details[0]) and _opened.append(details)
)


@pytest.fixture
def files(tmp_path):
    """Paths of real files that the API would read. The test fails if one is opened or its folder changes."""
    (folder := tmp_path / "on-the-server").mkdir()
    bs.save(bs.load("asia"), folder / "model.bif")
    (folder / "case.evid").write_text("1 0 1")
    (folder / "first.ord").write_text(" ".join(bs.load("asia").names))
    before = sorted(folder.iterdir())
    assert _opened
    _opened.clear()
    yield {path.suffix: str(path) for path in before}
    assert _opened == [] and sorted(folder.iterdir()) == before


async def whole_app():
    app = App(Session(Query.checked(bs.load("asia"), {"xray": "yes"}, None)))
    for name in reversed(SCREENS):
        app.session.screen = name
    app.session.solver.finished()
    return app, app.__panel__().select(Part)


def send(part, action, **details):
    part._handle_msg({"action": action} | ({"details": details} if isinstance(part, AskedPart) else details))


def test_no_request_takes_a_path_or_breaks_the_session(files):
    async def scenario():
        app, parts = await whole_app()
        values = [
            *files.values(),
            -7,
            10**30,
            0.5,
            None,
            [files[".ord"]],
            [[]],
            {"path": files[".evid"]},
            "\ud800",
        ]
        sent = 0
        for part in parts:
            for name, handler in inspect.getmembers(type(part), inspect.isfunction):
                _, *keys = inspect.signature(handler).parameters
                if name.startswith("on_") and not hasattr(Part, name) and keys:
                    for value in values:
                        send(part, name[3:], **dict.fromkeys(keys, value))
                        sent += 1
            for message in (None, [], {}, {"action": "msg"}, {"action": "undo", "extra": 1, "details": 1}):
                part._handle_msg(message)
        await asyncio.sleep(0.5)
        assert sent > 400
        run = app.session.solver.finished().run
        assert run.marginals["lung"]["yes"] == pytest.approx(0.4887, abs=1e-4)  # as pyAgrum finds
        assert bs.load_scenario(app.scenario.link()).query.evidence == app.session.query.evidence

    asyncio.run(scenario())


@pytest.mark.parametrize(
    "name", ["i_bound", "preset", "seconds", "seed", "order", "memory", "executor", "workers"]
)
def test_a_malformed_setting_leaves_approximate_working(files, name):
    async def scenario():
        app = App(Session(Query(bs.grid(4)), "approximate"))
        bench, controls = app.screens["approximate"].bench, app.screens["approximate"]._controls
        send(controls, "refresh")
        await until(lambda: bench.view.plan)
        for value in (files[".ord"], [1], {"a": 1}):
            send(controls, "choose", name=name, value=value)
        send(app.screens["approximate"].toolbar, "algorithm", name="wmb")
        send(controls, "run")
        await until(lambda: bench.view.result)

    asyncio.run(scenario())


def test_the_browser_cannot_write_a_param():
    async def scenario():
        opener = Opener(Session(Query(bs.load("asia"))), False)
        limit = opener.limit
        opener.get_root(Document()).data.limit = 2**40
        await asyncio.sleep(0)
        assert opener.limit == limit

    asyncio.run(scenario())


def test_uploads_and_messages_are_bounded(monkeypatch):
    async def scenario():
        replies, opener = [], Opener(Session(Query(bs.load("asia"))), False)
        monkeypatch.setattr(Opener, "_send_msg", lambda _, reply: replies.append(reply))
        send(opener, "piece", offset=opener.limit, piece=base64.b64encode(b"1").decode())
        send(opener, "piece", offset=0, piece="A" * 21 * 2**20)
        send(opener, "piece", offset=-1, piece="")
        send(opener, "open", names=["a.evid"], sizes=[5])
        await until(lambda: len(replies) == 4)
        causes = ["limit of 64 MiB", "limit of 20 MiB", "malformed", "did not arrive whole"]
        assert [cause in reply["refused"] for cause, reply in zip(causes, replies, strict=True)] == [True] * 4

    asyncio.run(scenario())


def test_no_file_names_another(files):
    asia = bs.load("asia")
    with pytest.raises(bs.InputError, match="no ordering heuristic"):
        Query(asia, order=files[".ord"])
    for key, ending in {"model": ".bif", "findings": ".evid", "order": ".ord"}.items():
        plain = bs.Scenario.of("asia").to_plain() | {key: files[ending]}
        with pytest.raises(bs.InputError):
            read_upload([("a.json", json.dumps(plain).encode())], asia)
    for key, ending in {"network": ".bif", "evidence": ".evid", "order": ".ord", "memory": ".ord"}.items():
        page = "\n".join(f"{k} = '{v}'" for k, v in ({"network": "asia"} | {key: files[ending]}).items())
        with pytest.raises(bs.InputError, match=f"key '{key}'"):
            parse_lesson(
                Source("a.toml", f"format = 'bucketscope lesson'\nversion = 1\ntitle = 'a'\n[[page]]\n{page}")
            )
    saved = json.loads(gzip.decompress(run_bytes(bs.infer(asia, algorithm="wmb", i_bound=2))))
    for key, ending in {"network": ".bif", "evidence": ".evid", "order": ".ord"}.items():
        for change in ({key: files[ending]}, {"settings": {key: files[ending]}}):
            with pytest.raises(bs.InputError, match="damaged"):
                parse_run(Source("run.json", json.dumps(saved | change)))


def test_a_saved_run_chooses_no_threads_or_executor():
    run = bs.infer(bs.grid(4), algorithm="sampled", i_bound=2, tuples=10, repeats=2)
    saved = json.loads(gzip.decompress(run_bytes(run)))
    saved["settings"] |= {"workers": 5000, "executor": None}
    setup = Setup.of(parse_run(Source("run.json", json.dumps(saved))).plan)
    assert {"workers", "executor"}.isdisjoint(setup.arguments(Query(run.network)))


@pytest.mark.parametrize("damage", [{"seed": "x"}, {"chosen": []}, {"places": {"key": {"answers": [1]}}}])
def test_a_damaged_memory_of_lessons_is_as_none(damage):
    course = Course("order-matters")
    course.recall(Course("practice").memory | damage)
    assert course == Course("order-matters")
