import math
import time

import pandas as pd
import pytest
from playwright.sync_api import expect

import bucketscope as bs
from bucketscope.viz.compare.series import look
from tests.browser.compare_driver import ComparePage
from tests.browser.driver import PATIENCE_MS, WINDOW

FOUR = ["elim-bel", "elim-cpe", "elim-pd", "elim-sparse"]
MILLION = {"ThisCarCost": "Million"}


@pytest.fixture
def app(visit, tmp_path):
    return visit(f"compare?stopped={tmp_path / 'stopped'}", ComparePage)


def drawn_for(app, figure, layer, algorithm):
    colour = look(algorithm)["colour"]
    return [row for row in app.drawn(figure)[layer] if row.get("stroke", row.get("fill")) == colour]


def assert_fits(app):
    size = app.page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]")
    assert size == [WINDOW["width"], WINDOW["height"]]


def appears(path):
    deadline = time.monotonic() + 20
    while not path.exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    return path.exists()


def test_the_picture_is_the_engines_and_a_bar_opens_its_bucket(app):
    found = bs.comparison(bs.load("insurance"), MILLION, time_limit=0.01)
    app.wait_for_results()
    for name in FOUR:
        sizes = [math.log10(size) for size in found.buckets.sizes[name] if size]
        assert [bar["top"] for bar in drawn_for(app, "buckets", "bars", name)] == pytest.approx(
            sizes, abs=1e-4
        )
        measured, cells = found.measurements[name], app.row(look(name)["title"])
        assert cells.all_inner_texts()[1:3] == [f"{measured.stored:,}", f"{measured.cells:,}"]
        expect(cells.locator(".stage")).to_have_count(4)
    fall = found.waterfall
    steps = [f"{fall.start:,}", *(f"−{part:,}" for part in fall.parts.values()), f"{fall.end:,}"]
    expect(app.page.locator(".waterfall b")).to_have_text(steps)
    expect(app.results).to_contain_text("4 exact answers agree")
    assert_fits(app)

    # The second time, Explore already shows that very story.
    for name, label, place in [
        ("elim-sparse", "Sparse", 9),
        ("elim-sparse", "Sparse", 3),
        ("elim-bel", "Bel", 5),
    ]:
        app.tab("Compare")
        expect(app.results).to_be_visible()
        bar, (left, top) = drawn_for(app, "buckets", "bars", name)[place], app.drawn("buckets")["origin"]
        app.page.mouse.click(left + (bar["left"] + bar["right"]) / 2, top + 240)
        steps = found.measurements[name].run.steps
        expect(app.sentence).to_have_text(
            steps[int(steps.eliminated_at[place])].sentence, timeout=PATIENCE_MS
        )
        expect(app.button(label)).to_have_attribute("aria-pressed", "true")


def test_others_join_and_refusals_are_named(app):
    app.add_rule("GoodStudent = True")
    expect(app.listed("Findings")).to_have_count(2)
    app.add_rule("Age = Senior")
    expect(app.listed("Conflict")).to_have_text(["GoodStudent = True", "Age = Senior"])
    expect(app.results.locator("td")).to_have_count(0)
    assert app.drawn("buckets")["bars"] == []

    app.choose_network("grid10x10")
    app.tick("WMB")
    app.wait_for_results("WMB")
    grid = bs.load("grid10x10")
    error = bs.infer(grid, algorithm="wmb", i_bound=6).log10_z - bs.infer(grid).log10_z
    expect(app.row("WMB").first).to_contain_text(f"upper bound, error {error:.2g}")

    app.choose_network("grid40x40")
    app.button("Cancel").click()
    expect(app.progress).to_have_text("Cancelled.")
    expect(app.results.locator("td")).to_have_count(0)
    app.page.get_by_label("Order").select_option("min-degree")
    app.wait_for_results("too large")
    expect(app.row("Elim-PD").last).to_contain_text("Would need")
    expect(app.row("WMB").first).to_contain_text("error unknown")


def test_long_training_says_how_long_and_can_be_made_quick(app):
    app.tick("DBE")
    app.page.get_by_role("spinbutton", name="i-bound").fill("5")
    app.page.keyboard.press("Enter")
    expect(app.progress).to_contain_text("Timing DBE, about", timeout=PATIENCE_MS)
    app.tick("Train quickly")
    app.wait_for_results("estimate")
    expect(app.row("DBE").first).to_contain_text("estimate, error")
    assert_fits(app)


def test_the_cost_sliders(app):
    app.button("Cost model").click()
    expect(app.page.get_by_role("region", name="At m = 400")).to_contain_text("3.165e+9")
    assert [ring["x"] for ring in app.drawn("costs")["rings"]] == [360]
    assert_fits(app)
    for name, value in {"n": 40, "k": 8, "d": 4, "q": 0.6, "c": 2, "m": 150}.items():
        app.page.get_by_role("slider", name=name, exact=True).fill(str(value))
    expect(app.page.get_by_role("region", name="At m = 150")).to_be_visible()
    model = bs.CostModel(n=40, k=8, d=4, q=0.6, c=2)
    assert [ring["x"] for ring in app.drawn("costs")["rings"]] == [model.crossover]
    for name in model.log10_costs:
        strokes = drawn_for(app, "costs", "strokes", name)
        curve = model.curves("m", [stroke["x0"] for stroke in strokes])[name]
        assert strokes and [stroke["y0"] for stroke in strokes] == pytest.approx(curve.tolist())
    app.page.get_by_role("slider", name="n", exact=True).fill("5")
    expect(app.page.get_by_role("slider", name="k", exact=True)).to_have_value("4")
    app.button("Reset to Figure 7").click()
    expect(app.page.get_by_role("region", name="At m = 400")).to_contain_text("3.165e+9")


def test_a_sweep_and_its_csv(app):
    app.button("Sweeps").click()
    app.fill(Values="0, <b>x</b>")
    app.button("Run sweep").click()
    expect(app.progress).to_have_text("Values: '<b>x</b>' is not a number.")
    app.page.get_by_label("Draw on").select_option("findings")
    app.fill(Values="10 0", Queries="3")
    app.button("Run sweep").click()
    app.wait_for_sweep(24)
    assert_fits(app)
    with app.page.expect_download() as download:
        app.button("Download CSV").click()
    rows = pd.read_csv(download.value.path())
    assert len(rows) == 24
    plain = bs.infer(bs.load("insurance"), MILLION).log10_z
    assert rows[rows.value == 0].log10_z.tolist() == pytest.approx([plain] * 12)
    for name in FOUR:
        answered = rows[(rows.algorithm == name) & (rows.status == "ok")].groupby("value")
        for figure, column in (("sweep_size", "stored"), ("sweep_time", "seconds")):
            heights = [10 ** mark["y"] for mark in drawn_for(app, figure, "marks", name)]
            assert heights == pytest.approx(answered[column].median().tolist())
    impossible = ((rows.algorithm == "elim-pd") & (rows.status == "impossible")).sum()
    expect(app.tally.locator("tr", has_text="Elim-PD")).to_contain_text(f"{impossible} impossible")

    app.fill(Values="2.5")
    app.button("Run sweep").click()
    expect(app.progress).to_contain_text("2.5")
    expect(app.tally).to_contain_text("24 of 24 rows")
    app.choose_network("asia")
    expect(app.tally).to_contain_text("The query has changed")


def test_a_sweep_stops_on_cancel_and_when_the_page_closes(app, tmp_path):
    stopped = tmp_path / "stopped"
    app.button("Sweeps").click()
    app.fill(Queries="200")
    app.button("Run sweep").click()
    expect(app.tally).to_contain_text("of 4,000 rows", timeout=PATIENCE_MS)
    app.button("Cancel").click()
    expect(app.progress).to_have_text("Cancelled.")
    assert appears(stopped)
    with app.page.expect_download() as download:
        app.button("Download CSV").click()
    kept = len(pd.read_csv(download.value.path()))
    assert 0 < kept < 4000 and app.drawn("sweep_size")["marks"]
    expect(app.tally).to_contain_text(f"Queries{kept:,} of 4,000 rows")

    stopped.unlink()
    app.button("Run sweep").click()
    expect(app.button("Cancel")).to_be_visible()
    app.page.goto("about:blank")
    assert appears(stopped)
