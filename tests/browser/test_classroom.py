"""docs/classroom.md, followed to the letter but for the port and the limit on pages."""

import http.client
import json
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

import bucketscope as bs
from tests.browser.driver import PATIENCE_MS, ROOT, WINDOW
from tests.browser.learn_driver import LearnPage
from tests.cli.servers import free_port, listening, running, shell_blocks

HANDSHAKE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


class Classroom:
    def __init__(self, port, folder):
        self.port, self.home = port, f"http://localhost:{port}"
        self.logins = json.loads((folder / "logins.json").read_text())

    def ask(self, path, headers=(), form=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        kind = {"Content-Type": "application/x-www-form-urlencoded"}
        connection.request("POST" if form else "GET", path, form and urlencode(form), kind | dict(headers))
        reply = connection.getresponse()
        connection.close()
        return reply


@pytest.fixture(scope="module")
def classroom(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("classroom"), free_port()
    prepare, start, *_ = shell_blocks(ROOT / "docs/classroom.md")
    with running(
        prepare + "export BUCKETSCOPE_PAGES=22\n" + start.replace("5006", str(port)), folder
    ) as server:
        assert listening(server) == {"127.0.0.1"}
        yield Classroom(port, folder)


def log_in(app, name, password):
    app.page.get_by_label("Name").fill(name)
    app.page.get_by_label("Password").fill(password)
    app.button("Log in").click()


def test_a_visitor_without_a_login_gets_nothing(classroom):
    for path in ("/", "/?lesson=order-matters", "/metadata"):
        reply = classroom.ask(path)
        assert reply.status == 302 and "login" in reply.headers["Location"]
    assert classroom.ask("/ws", HANDSHAKE | {"Origin": classroom.home}).status == 403
    for password in ("", "logins.json", classroom.logins["student2"]):
        assert (
            "Set-Cookie"
            not in classroom.ask("/login", form={"username": "student1", "password": password}).headers
        )


def test_behind_a_proxy_cookies_need_https_and_other_origins_are_refused(classroom):
    form = {"username": "student1", "password": classroom.logins["student1"]}
    cookies = classroom.ask("/login", {"X-Forwarded-Proto": "https"}, form).headers.get_all("Set-Cookie")
    (cookie,) = [own for own in cookies if own.startswith("user=")]
    assert "Secure" in cookie and "HttpOnly" in cookie
    for origin, status in {"https://class.example.org": 101, "https://other.example.org": 403}.items():
        headers = {"Cookie": cookie.split(";")[0], "Origin": origin, "Host": "class.example.org"}
        assert classroom.ask("/ws", HANDSHAKE | headers).status == status


def test_links_outlive_the_login_and_a_wrong_password(browser, classroom):
    home, password = classroom.home, classroom.logins["student7"]
    with browser.new_context(viewport=WINDOW) as context:
        app = LearnPage(context.new_page(), home)
        app.page.goto(bs.Scenario.of("asia", {"either": "no"}).link(f"{home}/"))
        log_in(app, "student7", "wrong")
        expect(app.page.get_by_role("alert")).to_have_text("That name or password is wrong.")
        log_in(app, "student7", password)
        expect(app.listed("Findings")).to_have_text(["either = no"], timeout=PATIENCE_MS)
        expect(app.readout).to_contain_text("0.935", timeout=PATIENCE_MS)
        app.click("smoke", "yes")
        assert app.numbers("bronc")["yes"] == "0.600"  # the row of its table, since smoke is its only parent

        app.page.goto(f"{home}/logout")
        app.page.goto(f"{home}/?lesson=order-matters")
        log_in(app, "nobody", password)
        expect(app.page.get_by_role("alert")).to_be_visible()
        log_in(app, "student7", password)
        app.wait_for_page()
        expect(app.picker).to_have_value("order-matters")
        assert app.faults == []


def test_pages_are_limited_per_browser_and_in_all_but_every_login_gets_one(browser, classroom):
    """It comes last, since it leaves the server full."""

    def logged_in(name):
        context = browser.new_context(viewport=WINDOW)
        form = {"username": name, "password": classroom.logins[name]}
        context.request.post(f"{home}/login", form=form, max_redirects=0)
        return context

    def refusal(context, after=0):
        """Of a page opened `after` that many others, which are fetched but never shown."""
        for _ in range(after):
            context.request.get(home)
        page = context.new_page()
        page.goto(home)
        expect(page.get_by_role("alert").or_(page.get_by_role("tablist")).first).to_be_visible()
        return "".join(page.get_by_role("alert").all_inner_texts())

    def last_refusal(context, after):
        """On a slow machine the server may drop some unshown pages before the count is reached."""
        return refusal(context, after) or refusal(context, 20)

    home = classroom.home
    with logged_in("student1") as first, logged_in("student1") as second:
        assert refusal(first) == ""
        assert "This browser has 20 bucketscope pages open" in last_refusal(first, 19)
        assert "The server has 22 pages open" in last_refusal(second, 2)
        with logged_in("student2") as other:
            assert refusal(other) == ""
