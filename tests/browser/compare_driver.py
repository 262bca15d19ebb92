"""Using the Compare screen as a person does."""

from playwright.sync_api import expect

from tests.browser.driver import PATIENCE_MS, ExplorePage


class ComparePage(ExplorePage):
    def __init__(self, page, home):
        super().__init__(page, home)
        self.results = page.get_by_role("region", name="Answers, sizes and times")
        self.tally = page.get_by_role("region", name="Queries")
        self.progress = page.get_by_role("status", name="Progress")

    def wait_for_answer(self):
        expect(self.results).to_be_visible(timeout=PATIENCE_MS)

    def tab(self, name):
        self.page.get_by_role("tab", name=name).click()

    def wait_for_results(self, text="Elim-"):
        current = self.page.locator('.pair[aria-busy="false"]')
        expect(current).to_contain_text(text, timeout=PATIENCE_MS)

    def choose_network(self, name):
        self.page.get_by_label("Network", exact=True).select_option(name)

    def add_rule(self, text):
        self.rule_box.fill(text)
        self.rule_box.press("Enter")

    def tick(self, name):
        self.page.get_by_role("checkbox", name=name, exact=True).click()

    def fill(self, **fields):
        for label, text in fields.items():
            self.page.get_by_role("textbox", name=label, exact=True).fill(text)

    def row(self, title):
        return self.results.locator(f"tr:has(th:text-is('{title}')) td")

    def wait_for_sweep(self, rows):
        expect(self.tally).to_contain_text(f"{rows} of {rows} rows", timeout=PATIENCE_MS)
        expect(self.button("Run sweep")).to_be_visible()
