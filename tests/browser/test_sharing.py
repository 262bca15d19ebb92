import json
import re
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

import bucketscope as bs
from tests.browser.driver import PATIENCE_MS, WINDOW, serving
from tests.browser.edit.driver import EditPage

KEPT = Path(__file__).parents[1] / "share"

# Holds back the page's word that it has loaded, so that its parts' first requests overtake it.
SLOW_TO_LOAD = """
const [send, frames] = [WebSocket.prototype.send, []]
WebSocket.prototype.send = function (frame) {
    if (frames.push(frame) < 3) return
    const message = frames.splice(0)
    const deliver = () => message.forEach((own) => send.call(this, own))
    message[2].includes("document_ready") ? setTimeout(deliver, 1000) : deliver()
}"""


class SharePage(EditPage):
    def link(self):
        self.button("Share").click()
        link = self.page.get_by_label("Link", exact=True).input_value()
        self.page.keyboard.press("Escape")
        return link

    def download(self):
        self.button("Share").click()
        with self.page.expect_download() as download:
            self.button("Download scenario").click()
        self.page.keyboard.press("Escape")
        return download.value

    def paste(self, link):
        self.page.evaluate("(link) => (location.href = link)", link)

    def picture(self):
        """Where each name is written in the network, to the pixel, and how many cards are marked."""
        layers = self.drawn("network")
        return [(row["text"], round(row["x"]), round(row["y"])) for row in layers["names"]], len(
            layers["halos"]
        )

    def expect_findings(self, texts):
        expect(self.listed("Findings")).to_have_text(texts, timeout=PATIENCE_MS)


@pytest.fixture
def app(visit):
    return visit("explore", SharePage)


def test_a_link_reopens_the_step_and_the_view_after_a_restart_and_a_reload(browser):
    with browser.new_context(viewport=WINDOW, permissions=["clipboard-read", "clipboard-write"]) as context:
        with serving("apps/explore.py") as home:
            app = SharePage(context.new_page(), home).open(f"{home}/explore")
            page, entries = app.page, app.page.evaluate("history.length")
            assert page.url == f"{home}/explore"
            app.add_rule("lung != bronc")
            app.click("either", "no")
            with app.answering():
                app.button("Sparse").click()
            card = app.card("smoke")
            x, y = card["origin"][0] + card["names"][0]["x"] + 8, card["origin"][1] + card["names"][0]["y"]
            page.mouse.move(x, y)
            page.mouse.down()
            page.mouse.move(x + 60, y + 25)
            page.mouse.up()
            app.button("Zoom out").click()
            app.find("tub")
            app.button("Tables").click()
            page.get_by_label("Inspect", exact=True).select_option(label="Table of dysp")
            page.get_by_label("Follow the step").uncheck()
            for key in ("Home", "ArrowRight", "ArrowRight", "ArrowRight"):
                page.keyboard.press(key)
            app.button("Share").click()
            app.button("Copy link").click()
            expect(page.get_by_role("status", name="Sharing")).to_have_text("Link copied.")
            link = page.evaluate("navigator.clipboard.readText()")
            sentence, picture = app.sentence.inner_text(), app.picture()
            expect(page).to_have_url(link)
            assert "&step=3&" in link and page.evaluate("history.length") == entries
            assert app.faults == []
            page.close()
        with serving("apps/explore.py", port=int(home.rpartition(":")[2])):
            app = SharePage(context.new_page(), home)
            app.page.add_init_script(SLOW_TO_LOAD)
            app.page.goto(link)
            expect(app.sentence).to_have_text(sentence, timeout=PATIENCE_MS)
            app.expect_findings(["lung != bronc", "either = no"])
            expect(app.button("Sparse")).to_have_attribute("aria-pressed", "true")
            expect(app.page.get_by_label("Inspect", exact=True)).to_have_value('{"variable":7}')
            assert app.picture() == picture

            app.find("either")
            app.button("Neighbours").click()
            app.page.keyboard.press("ArrowRight")
            sentence, picture = app.sentence.inner_text(), app.picture()
            app.page.reload()
            expect(app.button("Neighbours")).to_have_attribute("aria-pressed", "true", timeout=PATIENCE_MS)
            expect(app.sentence).to_have_text(sentence)
            assert app.picture() == picture and app.faults == []


def test_links_and_files_open_in_the_same_tab_and_faulty_ones_change_nothing(app, home):
    page, link = app.page, (KEPT / "version-1.link.txt").read_text().strip()
    link = f"{home}/explore#{link.partition('#')[2]}"
    app.click("smoke", "yes")
    expect(page).to_have_url(re.compile("#scenario=1&model=asia&query="))
    mine = page.url
    app.paste(link[:-9])
    expect(app.notice).to_contain_text("damaged or cut short")
    expect(page).to_have_url(mine)
    app.drop({"<i>new.json": json.dumps({"format": "bucketscope scenario", "version": 2})})
    expect(app.notice).to_contain_text("<i>new.json cannot be opened. It is in version 2")
    app.expect_findings(["smoke = yes"])

    app.paste(link)
    expect(page.get_by_role("status", name="Probability")).to_contain_text("P(`<b>x</b>` = '=1+1' | e)")
    expect(app.listed("Findings").first).to_have_text("`$x_1$` != `<b>x</b>`")
    page.get_by_role("tab", name="Edit").click()  # a hidden stage still knows where it looks
    expect(app.editor).to_be_visible()
    kept, saved = bs.load_scenario(KEPT / "version-1.scenario.json"), app.download()
    assert saved.suggested_filename == "i-odd-i.scenario.json"
    assert bs.load_scenario(saved.path()).to_plain() == kept.to_plain() | {"screen": "edit"}
    page.go_back()
    app.expect_findings(["smoke = yes"])

    page.evaluate("Object.defineProperty(navigator, 'clipboard', {value: undefined})")  # as over plain http
    app.button("Share").click()
    app.button("Copy link").click()
    page.keyboard.press("Escape")
    app.rule_box.press("Control+v")
    expect(app.rule_box).to_have_value(mine)


def test_a_model_too_large_for_a_link_is_offered_as_a_file_and_outlives_a_reload(app):
    values = np.random.default_rng(0).random(40 * 40)
    states = {name: list(map(str, range(40))) for name in "AB"}
    network = bs.Network(states, [bs.Factor((0, 1), values)], kind="markov", name="wide")
    layout = {"compare": {"view": "cost"}, "approximate": {"algorithm": "wmb", "i_bound": 1, "seed": 7}}
    scenario = bs.Scenario.of(network, {"A": "3"}, step=1, layout=layout, screen="compare")
    app.choose_files({"wide.scenario.json": scenario.text().encode("utf-16")})
    expect(app.page).to_have_url(re.compile("&kept="))
    app.page.reload()
    expect(app.button("Cost model")).to_have_attribute("aria-pressed", "true", timeout=PATIENCE_MS)
    app.page.get_by_role("tab", name="Approximate").click()
    expect(app.button("WMB")).to_have_attribute("aria-pressed", "true")
    app.button("Share").click()
    expect(app.page.get_by_role("dialog", name="Share this view")).to_contain_text("the limit is 8,000")
    expect(app.button("Copy link")).to_be_hidden()
    app.page.keyboard.press("Escape")
    assert bs.load_scenario(app.download().path()).to_plain() == scenario.to_plain() | {
        "screen": "approximate"
    }


def test_the_work_on_a_model_too_large_for_the_browser_comes_back_with_its_file(app):
    model = {"huge.uai": f"MARKOV 3 127 127 127 1 3 0 1 2 {127**3}{' 1' * 127**3}".encode()}

    page, asked = app.page, []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    app.choose_files(model | {"huge.evid": b"1 0 5"})
    expect(app.notice).to_contain_text("After a reload, open its file again", timeout=PATIENCE_MS)
    findings = app.listed("Findings").all_inner_texts()
    page.reload()
    expect(app.notice).to_contain_text("huge was too large for the browser to keep", timeout=PATIENCE_MS)
    assert asked == ["beforeunload"] and len(findings) == 1
    app.expect_findings([])
    app.choose_files(model)
    app.expect_findings(findings)


def test_compares_settings_travel_in_the_link_and_outlive_a_reload(app):
    page, slider = app.page, app.page.get_by_role("slider", name="m", exact=True)
    page.get_by_role("tab", name="Compare").click()
    page.get_by_role("checkbox", name="Elim-Bel", exact=True).uncheck()
    app.button("Cost model").click()
    slider.fill("150")
    expect(page.get_by_role("region", name="At m = 150")).to_be_visible()
    app.button("Sweeps").click()
    page.get_by_label("Vary").select_option("looseness")
    page.get_by_label("Values", exact=True).fill("0.4 0.8")
    page.get_by_label("Draw findings blindly").check()
    page.wait_for_function("""() => {
        const layout = new URLSearchParams(location.hash).get("layout") ?? ""
        return atob(layout.replaceAll("-", "+").replaceAll("_", "/")).includes("literal")
    }""")
    assert bs.load_scenario(app.link()).layout["compare"] == {
        "view": "sweep",
        "query": {"algorithms": ["elim-cpe", "elim-pd", "elim-sparse"]},
        "cost": {"m": 150},
        "sweep": {"vary": "looseness", "values": "0.4 0.8", "literal": True},
    }

    page.reload()
    expect(page.get_by_label("Values", exact=True)).to_have_value("0.4 0.8", timeout=PATIENCE_MS)
    expect(page.get_by_label("Draw findings blindly")).to_be_checked()
    app.button("Cost model").click()
    expect(slider).to_have_value("150")
    expect(page.get_by_role("region", name="At m = 150")).to_be_visible()
    app.button("This query").click()
    expect(page.get_by_role("region", name="Answers, sizes and times")).to_contain_text("3 exact answers")

    plain = bs.Scenario.of("asia", layout={"compare": {"view": "cost"}}, screen="compare")
    app.paste(plain.link(page.url.partition("#")[0]))
    expect(slider).to_have_value("400")
