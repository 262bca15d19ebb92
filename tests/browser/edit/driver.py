"""Using the Open button and the Edit screen as a person does."""

from playwright.sync_api import expect

from tests.browser.driver import ExplorePage

_PASTE = """(cell, text) => {
    const clipboardData = new DataTransfer()
    clipboardData.setData("text/plain", text)
    cell.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true, cancelable: true}))
}"""
_DROP = """(files) => {
    const dataTransfer = new DataTransfer()
    for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name))
    for (const type of ["dragover", "drop"]) {
        document.body.dispatchEvent(new DragEvent(type, {dataTransfer, bubbles: true, cancelable: true}))
    }
}"""


class EditPage(ExplorePage):
    def __init__(self, page, home):
        super().__init__(page, home)
        self.notice = page.get_by_role("status", name="Notice")
        self.editor = page.locator(".desk")
        self.graph = self.editor.get_by_role("region", name="Graph")
        self.table = self.editor.get_by_role("region", name="Table")

    def choose_files(self, files):
        with self.page.expect_file_chooser() as asked:
            self.button("Open").click()
        asked.value.set_files([{"name": n, "mimeType": "text/plain", "buffer": d} for n, d in files.items()])

    def drop(self, files):
        self.page.evaluate(_DROP, files)

    def edit(self):
        self.page.get_by_role("tab", name="Edit").click()
        expect(self.field("Network name")).not_to_have_value("")
        return self.settle()

    def settle(self):
        expect(self.editor).to_have_attribute("aria-busy", "false")
        return self

    def press(self, name):
        self.button(name).click()
        self.settle()

    def field(self, label):
        return self.editor.get_by_label(label, exact=True)

    def type(self, label, text):
        self.field(label).select_text()
        self.page.keyboard.type(f"{text}\n")
        self.settle()

    def add_variable(self, name):
        self.press("Add variable")
        self.type("Variable name", name)

    def node(self, name):
        return self.graph.locator("svg").get_by_role("button", name=name, exact=True)

    def select(self, name):
        self.node(name).click()
        expect(self.field("Variable name")).to_have_value(name)

    def add_arc(self, parent, child):
        self.node(parent).drag_to(self.node(child))
        self.settle()

    def paste(self, label, text):
        self.field(label).evaluate(_PASTE, text)
        self.settle()

    def cells(self):
        return self.table.locator("input").evaluate_all("(cells) => cells.map((cell) => cell.value)")

    def download(self, title):
        self.button("Download").click()
        with self.page.expect_download() as started:
            self.button(title).click()
        return started.value

    def stored(self):
        return self.page.evaluate("Object.entries(localStorage).filter(([key]) => key.includes('.draft.'))")
