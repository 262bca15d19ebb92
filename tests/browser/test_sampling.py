import pytest
from playwright.sync_api import expect

import bucketscope as bs
from tests.browser.approximate_driver import ApproximatePage


def test_a_sampled_run_shows_its_bounds_and_tuples(visit):
    app = visit("explore", ApproximatePage)
    app.tab("Approximate")
    app.choose_algorithm("Sampled")
    expect(app.page.get_by_label("Preset")).to_be_hidden()
    expect(app.cost("Tuples")).to_have_text("up to 100")
    app.type_number("Tuples", 50)
    expect(app.cost("Tuples")).to_have_text("up to 50")
    app.run()
    expect(app.estimate).to_contain_text("95%:")
    expect(app.page.get_by_text("The gap to the upper bound is")).to_be_visible()
    bounds, exact = app.drawn("bounds"), bs.infer(bs.load("grid10x10")).log10_z
    upper, lower, estimate = (point["y"] for point in bounds["points"][-3:])
    assert lower < exact < upper and bounds["levels"][0]["y0"] == pytest.approx(exact)
    overall = app.drawn("overall")
    assert overall["points"][0]["y"] == pytest.approx(abs(estimate - exact)) and overall["intervals"]
    assert 10 ** max(bar["bottom"] for bar in app.drawn("sizes")["dropped"]) == pytest.approx(50, abs=1.1)

    guide_errors = app.page.get_by_role("heading", name="Error of the WMB guide")
    expect(guide_errors).to_be_visible()
    app.page.get_by_label("Measure the guide").click()
    expect(guide_errors).to_be_hidden()
