"""Using the panel beside the network."""

from playwright.sync_api import expect

from tests.browser.driver import ExplorePage


class ExplainPage(ExplorePage):
    def open_tab(self, name):
        self.page.get_by_role("navigation", name="Explain").get_by_role("button", name=name).click()

    def inspect(self, label):
        self.labelled("Inspect").select_option(label=label)

    def labelled(self, label):
        return self.page.get_by_label(label, exact=True)

    def table(self, label):
        return self.page.get_by_role("table", name=label, exact=True)

    def lines(self, label, kind=""):
        """The text of each cell, line by line."""
        expect(self.table(label)).to_be_visible()
        texts = "(lines) => lines.map((line) => [...line.cells].map((cell) => cell.textContent))"
        return self.table(label).locator(f"tbody tr{kind}").evaluate_all(texts)

    def status(self, name):
        return self.page.get_by_role("status", name=name, exact=True)

    def fits_window(self):
        extent = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
        return self.page.evaluate(extent) == [1366, 768]
