import gzip

import pytest
from playwright.sync_api import expect

from bucketscope.apps.upload import MAX_UPLOAD
from tests.browser.edit.driver import EditPage

GARDEN = """network garden {}
variable "<b>Sky</b>" { type discrete [2] { clear, cloudy }; }
variable Lawn { type discrete [2] { dry, wet }; property observed = dry; }
probability ("<b>Sky</b>") { table 0.75, 0.25; }
probability (Lawn | "<b>Sky</b>") { (clear) 0.8, 0.2; (cloudy) 0.1, 0.9; }
"""


@pytest.fixture
def app(visit):
    return visit("explore", EditPage)


def test_a_network_opens_with_its_evidence_and_order_and_is_undone(app):
    app.click("smoke", "yes")
    padded = GARDEN.encode() + b"\n" * 3_000_000  # so that it travels in several pieces
    files = {"garden.evid": b"1 1 1", "garden.bif": padded, "garden.ord.gz": gzip.compress(b"2\n1 0\n")}
    with app.answering():
        app.choose_files(files)
    expect(app.listed("Findings")).to_have_text(["Lawn = wet"])
    expect(app.readout).to_contain_text("0.375")  # 0.75 * 0.2 + 0.25 * 0.9
    assert app.numbers("<b>Sky</b>") == {"clear": "0.400", "cloudy": "0.600"}
    expect(app.page.get_by_role("combobox", name="Order", exact=True)).to_have_value("given")
    app.page.keyboard.press("Control+z")
    expect(app.listed("Findings")).to_have_text(["smoke = yes"])


def test_refusals_keep_the_network_and_stored_findings_are_only_offered(app, tmp_path):
    app.click("smoke", "yes")
    app.drop({"<i>bad.bif": GARDEN.replace("0.9", "0.7")})
    expect(app.notice).to_contain_text(
        "<i>bad.bif, line 5: the row of Lawn for <b>Sky</b> = cloudy sums to 0.8"
    )
    with (huge := tmp_path / "huge.bif").open("wb") as file:
        file.truncate(MAX_UPLOAD + 1)
    app.page.get_by_label("Files to open").set_input_files(huge)
    expect(app.notice).to_contain_text("huge.bif: over the limit of 64 MiB")
    expect(app.listed("Findings")).to_have_text(["smoke = yes"])

    with app.answering():
        app.drop({"garden.bif": GARDEN.replace("0.9", "0.895")})
    expect(app.notice).to_contain_text("sums to 0.995. It was scaled")
    expect(app.listed("Findings")).to_have_count(0)
    app.notice.get_by_role("button", name="Apply").click()
    expect(app.listed("Findings")).to_have_text(["Lawn = dry"])
