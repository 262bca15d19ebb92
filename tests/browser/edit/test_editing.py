import pytest
from playwright.sync_api import expect

import bucketscope as bs
from tests.browser.edit.driver import EditPage

_FILL_STORAGE = """() => {
    for (let size = 2 ** 22, key = 0; size >= 1; ) {
        try { localStorage.setItem(`filler${key++}`, "x".repeat(size)) } catch { size /= 2 }
    }
}"""


@pytest.fixture
def app(visit):
    return visit("explore", EditPage).edit()


def test_a_network_built_from_nothing_gives_the_posterior_worked_by_hand(app, tmp_path):
    app.press("New")
    for name in ("Rain", "Hose", "<b>Wet</b>"):
        app.add_variable(name)
    app.add_arc("Rain", "<b>Wet</b>")
    app.field("Add parent").select_option(label="Hose")
    app.settle().paste("yes given yes, yes", "1\t0\n0,8\t0,2\n90%\t10%\n0\t1\n")
    app.select("Rain")
    app.type("yes", "1/5")
    app.press("Set no to 0.8")
    app.select("Hose")
    app.type("State 2", 'a"b')
    app.paste("yes", 'a"b;yes\n0,6;0,4')
    assert app.cells() == ["0.4", "0.6"]

    app.button("Download").click()
    app.button("BIF (.bif)").click()
    expect(app.notice).to_contain_text("""Rename the state 'a"b' of 'Hose'""")
    app.download("XMLBIF (.xmlbif)").save_as(path := tmp_path / "built.xmlbif")
    # P(rain, wet) = 0.2 (0.4 + 0.6 * 0.8) = 0.176 and P(no rain, wet) = 0.8 * 0.4 * 0.9 = 0.288.
    posterior = bs.infer(bs.load(path), evidence={"<b>Wet</b>": "yes"}).marginals["Rain"]["yes"]
    assert posterior == pytest.approx(0.176 / 0.464)

    app.press("Use in Explore")
    expect(app.readout).to_be_visible()
    expect(app.page.get_by_label("Network", exact=True).locator(":checked")).to_have_text("Untitled")
    app.wait_for_answer()
    app.add_rule("`<b>Wet</b>` = yes")
    assert app.numbers("Rain") == {"yes": "0.379", "no": "0.621"}


def test_a_cycle_and_a_bad_row_are_refused_and_the_draft_outlives_a_reload(app, tmp_path):
    app.add_arc("xray", "lung")
    expect(app.graph.get_by_role("alert")).to_contain_text("cycle: xray → lung → either → xray")
    app.select("smoke")
    app.type("yes", "many")
    expect(app.table.get_by_role("alert")).to_have_text("'many' is not a number.")
    app.type("yes", "0.7")
    expect(app.table.get_by_role("alert")).to_have_text("The row sums to 1.2, not 1.")

    app.page.reload()
    app.edit().press("Use in Explore")
    expect(app.notice).to_contain_text("First mend or revert the row of smoke")
    expect(app.field("yes")).to_have_attribute("aria-invalid", "true")
    app.type("no", "0.3")
    app.press("Delete variable")
    expect(app.node("smoke")).to_have_count(0)
    app.page.keyboard.press("Control+z")
    expect(app.field("no")).to_have_value("0.3")
    app.press("Undo")
    assert app.cells() == ["0.7", "0.5"]
    app.page.keyboard.press("Control+Shift+z")
    expect(app.field("no")).to_have_value("0.3")

    for title, smoke in (("BIF (.bif)", "smoke"), ("Hugin (.net)", "smoke"), ("UAI (.uai)", "2")):
        download = app.download(title)
        download.save_as(path := tmp_path / download.suggested_filename)
        assert bs.load(path).table(smoke).to_numpy().tolist() == [[0.7, 0.3]]
    expect(app.notice).to_contain_text("UAI holds no names")


def test_no_draft_is_lost_to_another_tab_another_network_or_the_storage(app, visit):
    app.type("Network name", "first")
    other = visit("explore", EditPage).edit()
    other.type("Network name", "second")
    other.page.close()
    app.type("Network name", "third")
    expect(app.graph.get_by_role("alert")).to_contain_text("Another tab changed this draft")
    app.drop({"pair.uai": "MARKOV 2 2 2 1 2 0 1 4 1 2 3 4"})
    expect(app.graph.get_by_role("alert")).to_contain_text("is a Markov network")
    app.page.get_by_label("Network", exact=True).select_option("insurance")
    expect(app.node("Age")).to_be_visible()
    app.press("Drafts")
    expect(app.graph.locator(".draft b")).to_have_text(["third", "second"])

    key, text = max(app.stored())
    app.page.evaluate("([key, text]) => localStorage.setItem(key, text)", [key, text[:-9]])
    app.page.reload()
    expect(app.edit().graph.get_by_role("alert")).to_contain_text("it is damaged")
    app.page.evaluate(_FILL_STORAGE)
    app.type("Network name", "fourth")
    expect(app.graph.get_by_role("alert")).to_contain_text("storage is full")
    app.page.get_by_label("Network", exact=True).select_option("alarm")
    app.press("Add variable")
    expect(app.field("Network name")).to_have_value("fourth")
    assert dict(app.stored())[key] == text[:-9]
