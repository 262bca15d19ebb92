"""Using the Approximate screen as a person does."""

from playwright.sync_api import expect

from tests.browser.driver import PATIENCE_MS, ExplorePage

_PIXEL = """([name, {x, y}]) => {
    const {frame} = [...Bokeh.index.all_views()].find((view) => view.model.name === name && view.frame)
    return {x: frame.x_scale.compute(x) - frame.bbox.left, y: frame.y_scale.compute(y) - frame.bbox.top}
}"""


class ApproximatePage(ExplorePage):
    def __init__(self, page, home):
        super().__init__(page, home)
        self.sentence = page.locator(".sentence:visible")
        self.estimate = page.get_by_label("Estimate")
        self.notice = page.get_by_label("Run message")
        self.progress = page.get_by_label("Run progress")

    def wait_for_answer(self):
        expect(self.page.locator(".phase.current:visible")).to_have_text("Answer", timeout=PATIENCE_MS)

    def tab(self, name):
        self.page.get_by_role("tab", name=name).click()
        expect(self.page.get_by_role("tab", name=name)).to_have_attribute("aria-selected", "true")

    def cost(self, name):
        return self.page.get_by_label("Cost").locator(f"dt:text-is('{name}') + dd")

    def wait_for_plan(self):
        expect(self.sentence).to_contain_text("No answer yet", timeout=PATIENCE_MS)

    def choose_algorithm(self, name):
        self.button(name).click()
        expect(self.button(name)).to_have_attribute("aria-pressed", "true")
        self.wait_for_plan()

    def slide(self, i_bound):
        with self.answering():
            self.page.get_by_label("i-bound", exact=True).fill(str(i_bound))

    def type_number(self, name, number):
        self.page.get_by_label(name).fill(str(number))
        self.page.get_by_label(name).press("Enter")

    def run(self, patience_ms=PATIENCE_MS):
        self.wait_for_plan()
        self.button("Run").click()
        self.wait_for_run(patience_ms)

    def wait_for_run(self, patience_ms=PATIENCE_MS):
        expect(self.estimate).to_contain_text("log10", timeout=patience_ms)
        expect(self.sentence).to_contain_text("entries in all")

    def click_mark(self, figure, mark):
        left, top = self.drawn(figure)["origin"]
        self.page.mouse.click(left + mark["x"], top + mark["y"])

    def click_point(self, figure, point):
        """`point` is in the units of the figure's axes."""
        self.click_mark(figure, self.page.evaluate(_PIXEL, [figure, point]))

    def wide_marks(self):
        return [mark for mark in self.drawn("map")["buckets"] if mark["shape"].startswith("square")]

    def upload(self, path):
        with self.page.expect_file_chooser() as chooser:
            self.button("Open run").click()
        chooser.value.set_files(path)
