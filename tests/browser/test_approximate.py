"""The Approximate screen, against the same calls made through the API."""

import re

import pytest
from playwright.sync_api import expect

import bucketscope as bs
from tests.browser.approximate_driver import ApproximatePage
from tests.browser.test_large import appears

GRID = bs.load("grid10x10")


@pytest.fixture
def app(visit):
    app = visit("explore", ApproximatePage)
    app.tab("Approximate")
    app.wait_for_plan()
    return app


def heights(app, figure, layer, column="y"):
    return [row[column] for row in app.drawn(figure)[layer]]


def test_the_slider_marks_the_wide_buckets_before_anything_runs(app):
    for i_bound in (11, 6):
        app.slide(i_bound)
        plan = bs.plan(GRID, i_bound=i_bound, preset="quick")
        assert len(app.wide_marks()) == plan.approximated.sum()
        expect(app.cost("Samples")).to_have_text(f"{sum(plan.samples):,}")
        drawn, buckets = app.drawn("map"), plan.buckets.set_index("variable")
        assert drawn["names"]
        for name, cost in zip(drawn["names"], drawn["costs"], strict=True):
            assert cost["text"] == f"{buckets.samples[name['text']]:,} · 2×{buckets.units[name['text']]}"
    expect(app.estimate).to_be_empty()
    assert app.page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    app.slide(14)
    assert app.wide_marks() == []
    expect(app.page.get_by_text("No bucket is wide").first).to_be_visible()


def test_a_run_streams_in_survives_another_tab_and_draws_its_errors(app):
    app.button("Run").click()
    expect(app.progress).to_contain_text(re.compile(r"^[1-9]\d* of \d+ buckets"), timeout=90_000)
    so_far = len(app.drawn("errors")["global"])
    app.tab("Explore")
    app.tab("Approximate")
    app.wait_for_run()
    plan = bs.plan(GRID, i_bound=8)
    errors = heights(app, "errors", "global")
    assert 0 < so_far < len(errors) == plan.affected.sum()
    assert len(app.drawn("errors")["local"]) == plan.approximated.sum()
    estimate = float(app.estimate.locator("b").first.inner_text())
    assert errors[-1] == pytest.approx(abs(estimate - bs.infer(GRID).log10_z), abs=0.006)
    assert heights(app, "overall", "points") == pytest.approx(errors[-1:])

    colours = [mark["fill"] for mark in app.wide_marks()]
    app.button("Local").click()
    assert [mark["fill"] for mark in app.wide_marks()] != colours

    first = int(plan.approximated.argmax())
    app.click_mark("map", app.wide_marks()[0])
    expect(app.page.get_by_role("heading", name=f"Bucket {plan.order[first]}")).to_be_visible()
    assert len(app.drawn("values")["local"]) == plan.message_entries[first]
    losses = heights(app, "losses", "held_out")
    assert losses[-1] < losses[0]

    app.button("First step").click()
    assert app.drawn("errors")["global"] == app.drawn("sizes")["bars"] == []


def test_a_run_started_straight_after_sliding_has_the_sliders_bound(app):
    app.choose_algorithm("WMB")
    app.page.get_by_label("i-bound", exact=True).fill("4")
    app.button("Run").dispatch_event("click")
    expect(app.estimate).to_contain_text(f"{bs.infer(GRID, algorithm='wmb', i_bound=4).log10_z:.2f}")


def test_making_a_bucket_exact_shows_the_measured_change(app):
    app.choose_algorithm("WMB")
    app.run()
    before = bs.infer(GRID, algorithm="wmb", i_bound=8)
    name = before.plan.order[before.plan.approximated.argmax()]
    after = bs.infer(GRID, algorithm="wmb", i_bound=8, exact_buckets=[name])
    app.click_mark("map", app.wide_marks()[0])
    expect(app.page.get_by_role("heading", name=f"Bucket {name}")).to_be_visible()
    app.button("Make this bucket exact").click()
    expect(app.notice).to_contain_text(f"{before.log10_z:.3f} → {after.log10_z:.3f}")
    assert app.notice.evaluate("(box) => box.scrollHeight <= box.clientHeight")
    assert len(app.wide_marks()) == before.plan.approximated.sum() - 1
    exact = bs.infer(GRID).log10_z
    assert heights(app, "overall", "points") == pytest.approx([before.log10_z - exact, after.log10_z - exact])
    assert len(app.drawn("overall")["strokes"]) == len(before.bounds) + len(after.bounds) - 2


def test_clicking_a_point_recalls_its_run(app):
    app.choose_algorithm("WMB")
    app.run()
    estimate, errors = app.estimate.text_content(), heights(app, "errors", "global")
    app.slide(3)
    app.run()
    assert app.estimate.text_content() != estimate
    app.click_point("overall", app.drawn("overall")["points"][0])
    expect(app.estimate).to_have_text(estimate)
    expect(app.page.get_by_label("i-bound", exact=True)).to_have_value("8")
    assert heights(app, "errors", "global") == errors


def test_a_saved_run_reopens_with_its_network_and_a_damaged_one_changes_nothing(app, tmp_path):
    app.choose_algorithm("WMB")
    app.run()
    estimate, errors = app.estimate.text_content(), heights(app, "errors", "global")
    with app.page.expect_download() as download:
        app.button("Save run").click()
    saved = tmp_path / download.value.suggested_filename
    download.value.save_as(saved)

    (tmp_path / "cut.json.gz").write_bytes(saved.read_bytes()[:2000])
    app.upload(tmp_path / "cut.json.gz")
    expect(app.notice).to_contain_text("cut.json.gz: the compressed data is damaged")
    expect(app.estimate).to_have_text(estimate)

    app.choose_network("asia")
    app.wait_for_plan()
    app.upload(saved)
    expect(app.estimate).to_have_text(estimate)
    assert heights(app, "errors", "global") == errors
    for origin in ("computed here", "loaded from a saved run"):
        expect(app.page.locator(".legend").get_by_text(origin, exact=True)).to_be_visible()
    app.tab("Explore")
    app.wait_for_answer()
    assert len(app.drawn("network")["cards"]) == 100


def test_a_wide_run_from_the_api_says_what_is_missing(app, tmp_path):
    settings = {"algorithm": "wmb", "i_bound": 3, "passes": 1, "bucket_errors": True, "memory": 3e5}
    run = bs.infer(bs.rbm(44), {"v1": "on"}, **settings)
    run.save(tmp_path / "rbm.json.gz")
    assert (tmp_path / "rbm.json.gz").stat().st_size > 2**19  # so it goes up in pieces
    app.upload(tmp_path / "rbm.json.gz")
    app.wait_for_run()
    missing = (run.buckets.why_missing != "").sum()
    assert sum(mark["shape"].endswith("_x") for mark in app.drawn("map")["buckets"]) == missing > 0
    expect(app.page.get_by_text(f"Global error is missing in {missing} of")).to_contain_text("does not fit")
    expect(app.page.get_by_text("the estimates themselves")).to_be_visible()
    assert heights(app, "overall", "points") == [run.log10_z]
    expect(app.page.get_by_text("with 1 finding")).to_be_visible()


def test_findings_from_explore_are_kept_and_a_hidden_screen_catches_up(visit):
    app = visit("explore", ApproximatePage)
    app.click("smoke", "yes")
    app.tab("Approximate")
    expect(app.cost("Wide buckets")).to_contain_text("of 7")
    app.tab("Explore")
    app.click("asia", "yes")
    app.tab("Approximate")
    expect(app.cost("Wide buckets")).to_contain_text("of 6")


def test_explore_offers_approximate_for_a_model_that_is_too_large(visit):
    app = visit("wide", ApproximatePage)
    app.button("Open in Approximate").click()
    expect(app.cost("Wide buckets")).to_contain_text("of 1,600")
    app.slide(50)
    expect(app.notice).to_contain_text("Lower the i-bound")
    expect(app.button("Run")).to_be_disabled()


def test_cancelling_and_closing_the_page_stop_the_training(visit, tmp_path):
    stopped = tmp_path / "stopped"
    app = visit(f"training?stopped={stopped}", ApproximatePage)
    app.choose_algorithm("DBE")
    for stop in (app.button("Cancel").click, lambda: app.page.close(run_before_unload=True)):
        stopped.unlink(missing_ok=True)
        app.button("Run").click()
        expect(app.page.locator(".stage")).to_contain_text("bucket r", timeout=90_000)
        assert not stopped.exists()
        stop()
        assert appears(stopped)
