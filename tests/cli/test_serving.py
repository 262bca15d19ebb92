import ipaddress
import re
import sys
from pathlib import Path

import pytest

from bucketscope.apps.cli.logins import host_of, login_settings
from tests.cli.servers import free_port, listening, running

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    "command",
    [
        "bucketscope --no-browser --port {port}",
        "make run --old-file=.venv/.runtime BIN={bin} ARGS=--port={port}",
    ],
)
def test_it_listens_on_this_computer_only(command):
    with running(command.format(port=free_port(), bin=Path(sys.executable).parent), ROOT) as server:
        assert {ipaddress.ip_address(address).is_loopback for address in listening(server)} == {True}


def test_the_docs_never_serve_on_every_interface():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("notebooks/*.ipynb")]
    commands = [own for page in pages for own in re.findall(r"panel serve [^`\n]+", page.read_text("utf-8"))]
    assert commands and [own for own in commands if "--address localhost" not in own] == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "No such file"),
        ("{}", "names and their passwords"),
        ('"password"', "names and their passwords"),
        ('{"student1": ""}', "student1"),
        ('{"student1": 1234}', "in quotes"),
        ('{"student1": "a", "student1": "b"}', "twice"),
        ('{"student1": "a",}', "Line 1"),
    ],
)
def test_faulty_logins_start_no_server(call, tmp_path, text, cause):
    if text:
        (tmp_path / "logins.json").write_text(text)
    code, _, error = call(f"classroom {tmp_path / 'logins.json'} --port 0")
    assert code == 2 and "logins.json" in error and cause in error


def test_the_cookie_secret_is_random_unless_a_long_one_is_given(call, tmp_path, monkeypatch):
    (path := tmp_path / "logins.json").write_text('{"zoë": "pässword"}', encoding="utf-16")
    monkeypatch.delenv("PANEL_COOKIE_SECRET", raising=False)
    first, second = login_settings(path), login_settings(path)
    assert first["basic_auth"] == {"zoë": "pässword"} and first["cookie_secret"] != second["cookie_secret"]
    monkeypatch.setenv("PANEL_COOKIE_SECRET", "secret")
    assert "at least 32" in call(f"classroom {path} --port 0")[2]


def test_a_login_outlives_a_restart_unless_the_logins_change(tmp_path, monkeypatch):
    def key(logins):
        monkeypatch.setenv("PANEL_COOKIE_SECRET", "s" * 32)
        (tmp_path / "logins.json").write_text(logins)
        return login_settings(tmp_path / "logins.json")["cookie_secret"]

    both = key('{"a": "1", "b": "2"}')
    assert both == key('{"b": "2", "a": "1"}') and both not in (
        key('{"a": "1"}'),
        key('{"a": "1", "b": "3"}'),
    )


def test_an_origin_may_be_pasted_from_a_browser():
    assert (
        host_of("https://Class.example.org/?lesson=x")
        == host_of("class.example.org:443")
        == "class.example.org"
    )
    assert host_of("lab:5006") == "lab:5006"
    with pytest.raises(ValueError, match="one host"):
        host_of("*")
