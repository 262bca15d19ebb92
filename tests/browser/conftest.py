import os

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.browser.driver import ROOT, WINDOW, ExplorePage, launch, serving

expect.set_options(timeout=15_000)


# Per package, since Playwright keeps an event loop running in this thread until it stops.
@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        try:
            chromium = launch(playwright)
        except Error as error:
            if os.environ.get("CI", "").lower() in ("true", "1"):
                raise
            pytest.skip(f"no browser: {error.message.splitlines()[0]}")
        yield chromium
        chromium.close()


@pytest.fixture(scope="package")
def home(browser):
    with serving("apps/explore.py", *(ROOT / "tests/browser/pages").glob("*.py")) as address:
        yield address


@pytest.fixture
def visit(browser, home):
    """Opens a page. The test fails if any page logs an error or asks another server for anything."""
    context = browser.new_context(viewport=WINDOW)
    opened = []

    def open_page(path, kind=ExplorePage):
        opened.append(kind(context.new_page(), home))
        return opened[-1].open(f"{home}/{path}")

    yield open_page
    context.close()
    assert [fault for app in opened for fault in app.faults] == []


@pytest.fixture
def app(visit):
    return visit("explore")
