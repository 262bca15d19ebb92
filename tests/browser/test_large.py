"""Large networks and slow queries."""

import time

from playwright.sync_api import expect

import bucketscope as bs


def test_every_sample_opens_and_its_last_variable_can_be_found_and_read(app):
    for name in [name for name in bs.samples() if name not in ("grid20x20", "grid40x40")]:  # too wide
        app.choose_network(name)
        network = bs.load(name)
        drawn = app.drawn("network")
        assert len(drawn["cards"] + drawn["tiles"]) == len(network.variables), name
        app.find(network.variables[-1])
        card = app.card(network.variables[-1])
        assert card["numbers"], name
        assert all(float(row["size"].removesuffix("px")) >= 10 for row in card["names"] + card["states"]), (
            name
        )


def test_a_small_card_shows_itself_in_full_and_takes_a_click(app):
    app.choose_network("insurance")
    app.page.mouse.move(*app.place_of("Age", "Adult"))
    expect(app.page.locator(".tip:visible .state")).to_have_text(
        ["Adolescent0.200", "Adult0.600", "Senior0.200"]
    )
    app.click("Age", "Adult")
    expect(app.listed("Findings")).to_have_text(["Age = Adult"])

    # The unnamed state of a binary variable is a thin row, which a second click must find again.
    x, y = app.place_of("Theft", "False")
    for listed in (["Age = Adult", "Theft = True"], ["Age = Adult"]):
        with app.answering():
            app.page.mouse.click(x, y - 8)
        expect(app.listed("Findings")).to_have_text(listed)


def test_a_grid_too_wide_to_solve_says_so_and_stays_usable(visit):
    app = visit("wide")
    expect(app.page.get_by_role("alert")).to_contain_text("Too large")
    drawn = app.drawn("network")
    assert (len(drawn["tiles"]), drawn["bars"]) == (1600, [])
    app.page.mouse.click(
        drawn["origin"][0] + drawn["tiles"][820]["left"] + 3,
        drawn["origin"][1] + drawn["tiles"][820]["top"] + 3,
    )
    app.click("r21c21", "up")
    expect(app.listed("Findings")).to_have_text(["r21c21 = up"])

    before = app.card("r21c21")["box"]
    app.page.mouse.down()
    x, y = app.place_of("r21c21", "up")
    app.page.mouse.move(x + 50, y + 30)
    app.page.mouse.up()
    after = app.card("r21c21")["box"]
    assert (after["left"] - before["left"], after["top"] - before["top"]) == (50, 30)
    app.page.mouse.wheel(0, -100)
    app.page.wait_for_timeout(200)
    zoomed = app.card("r21c21")["box"]
    assert zoomed["right"] - zoomed["left"] > before["right"] - before["left"]
    app.choose_network("asia")
    assert app.numbers("lung")["yes"] == "0.055"


def start_slow_query(visit, stopped):
    app = visit(f"slow?stopped={stopped}")
    app.page.mouse.click(*app.place_of("smoke", "yes"))
    expect(app.page.get_by_label("Progress")).to_contain_text("Eliminating")
    return app


def appears(path):
    deadline = time.monotonic() + 10
    while not path.exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    return path.exists()


def test_a_slow_query_shows_progress_and_can_be_cancelled(visit, tmp_path):
    app = start_slow_query(visit, tmp_path / "stopped")
    expect(app.listed("Findings")).to_have_text(["smoke = yes"])
    assert visit("explore").numbers("lung")["yes"] == "0.055"  # the server is not held up
    app.page.bring_to_front()
    app.button("Cancel").click()
    expect(app.sentence).to_contain_text("stopped")
    assert appears(tmp_path / "stopped")
    assert app.drawn("network")["numbers"] == []
    app.button("Run again").click()
    expect(app.button("Cancel")).to_be_visible()
    with app.answering():
        app.button("Retract smoke = yes").click()
    expect(app.page.get_by_label("Progress")).to_be_hidden()


def test_leaving_the_page_stops_its_query(visit, tmp_path):
    app = start_slow_query(visit, tmp_path / "stopped")
    app.page.close(run_before_unload=True)
    assert appears(tmp_path / "stopped")
