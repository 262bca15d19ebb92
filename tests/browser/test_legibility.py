"""Finding one's way in a network, the overlays on it, and the page's look."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

import bucketscope as bs
from bucketscope.viz.theme import COLOURS, DARK_COLOURS
from tests.browser.explain_driver import ExplainPage
from tests.browser.legibility import text_faults, texts


@pytest.fixture
def app(visit):
    return visit("explore", ExplainPage)


def names(app):
    return {row["text"] for row in app.drawn("network")["names"]}


def name_place(app, variable):
    card = app.card(variable)
    return card["origin"][0] + card["names"][0]["x"] + 5, card["origin"][1] + card["names"][0]["y"]


def wait_for_layer(app, layer):
    for _ in range(300):
        if rows := app.drawn("network")[layer]:
            return rows
    raise AssertionError(f"nothing was drawn in {layer}")


def lines(rows):
    return sum(row["x"] != row["x"] for row in rows)  # a NaN ends each


def ground(app, figure):
    """The colour on the canvas, near the figure's top left corner."""
    app.drawn(figure)
    pixel = """(name) => {
        const view = [...Bokeh.index.all_views()].find((view) => view.model.name === name && view.frame)
        return [...view.canvas_view.primary.ctx.getImageData(6, 20, 1, 1).data]
    }"""
    return "#" + bytes(app.page.evaluate(pixel, figure)[:3]).hex()


def test_diabetes_by_search_neighbours_minimap_and_following(app):
    network = bs.load("diabetes")
    app.choose_network("diabetes")
    minimap = app.page.get_by_role("img", name="Minimap")
    expect(minimap).to_be_hidden()
    assert len(texts(app, "network")) >= 8
    assert text_faults(app) == []

    app.find("bg_12")
    before = app.card("bg_12")["box"]
    app.button("Neighbours").click()
    families = [[network.names[v] for v in factor.scope] for factor in network.factors]
    parents = next(family for family in families if family[-1] == "bg_12")
    assert names(app) == {*parents, *(family[-1] for family in families if "bg_12" in family)}
    assert len(app.numbers("bg_13")) == 11
    assert text_faults(app) == []
    app.page.mouse.click(*name_place(app, "bg_13"))
    assert "bg_14" in names(app)
    app.button("Neighbours").click()
    assert app.card("bg_12")["box"] == before

    app.page.keyboard.press("ArrowLeft")
    assert app.card("bg_12")["box"] == before
    resting = minimap.bounding_box()
    assert resting["y"] > app.button("Follow").bounding_box()["y"] - 4  # in the footer, clear of the cards
    minimap.hover()
    expect(minimap).to_have_css("scale", "1")
    minimap.click(position={"x": 100, "y": 30})
    assert "bg_12" not in names(app)

    app.button("Follow").click()
    run = bs.infer(network, algorithm="elim-pd")
    app.page.locator(".phase", has_text="Eliminate").click()
    for _ in range(3):
        app.page.keyboard.press("ArrowRight")
        step = run.steps[int(app.page.get_by_role("slider", name="Step").get_attribute("aria-valuenow"))]
        assert step.scope
        assert names(app) >= set(step.scope)
        assert step.variable in [row["text"] for row in app.drawn("tree")["names"]]

    # The profile beside the tree reaches the root in one click.
    tree = app.drawn("tree")
    foot = tree["profile"][-1]
    app.page.mouse.click(tree["origin"][0] + foot["left"] + 5, tree["origin"][1] + foot["bottom"] - 1)
    root = run.plan.order[-1]
    assert root not in [row["text"] for row in tree["names"]]
    assert app.drawn("tree")["names"][-1]["text"] == root


def test_each_of_100_states_can_be_read_and_clicked(app):
    marginal = bs.infer(bs.load("mildew")).marginals["dm_4"]
    app.choose_network("mildew")
    app.find("dm_4")
    states = app.page.get_by_role("region", name="States").locator(".list button")
    expect(states.locator(".name")).to_have_text(list(marginal))
    expect(states.last).to_be_in_viewport(ratio=1)
    name, probability = list(marginal.items())[57]
    expect(states.nth(57).locator(".number")).to_have_text(f"{probability:.3f}")
    with app.answering():
        states.nth(57).click()
    expect(app.listed("Findings")).to_have_text([f"dm_4 = {name}"])
    expect(states.nth(57).locator(".number")).to_have_text("1")
    app.button("Close the states").click()
    expect(states.first).to_be_hidden()


def test_long_names_are_shortened_apart_and_shown_whole_on_pointing(visit):
    app = visit("long_names")
    reported, recorded = (next(n for n in names(app) if n.endswith(end)) for end in ("ported)", "corded)"))
    assert text_faults(app) == []
    app.page.mouse.move(*name_place(app, reported))
    expect(app.page.locator(".tip:visible")).to_contain_text("in the twelve months before the first visit")
    app.page.mouse.click(*name_place(app, recorded))
    expect(app.page.get_by_role("button", name="Between 190 and 199 days in all")).to_be_visible()


def test_a_card_is_dragged_by_its_name_and_put_back(app):
    before, other = app.card("xray")["box"], app.card("dysp")["box"]
    x, y = name_place(app, "xray")
    app.page.mouse.move(x, y)
    app.page.mouse.down()
    app.page.mouse.move(x - 200, y + 20)
    app.page.mouse.up()
    app.click("smoke", "yes")
    moved = app.card("xray")["box"]
    assert (moved["left"] - before["left"], moved["top"] - before["top"]) == (-200, 20)
    assert app.card("dysp")["box"] == other
    arrows = app.drawn("network")["arrows"]
    assert any(moved["left"] < a["x"] < moved["right"] + 8 and abs(a["y"] - moved["top"]) < 8 for a in arrows)
    app.button("Put back").click()
    assert app.card("xray")["box"] == before


def test_the_chain_the_explanation_and_the_fill_are_drawn(app):
    app.click("either", "no")
    app.page.mouse.click(*app.place_of("tub", "yes"))
    badges = {rank["text"]: rank for rank in wait_for_layer(app, "ranks")}
    for number, variable in (("1", "either"), ("2", "tub")):
        box = app.card(variable)["box"]
        assert abs(badges[number]["x"] - box["left"]) + abs(badges[number]["y"] - box["top"]) < 12
    assert lines(app.drawn("network")["chain_edges"]) == 1
    expect(app.listed("Findings")).to_have_text(["either = no"])
    app.click("tub", "yes", alt=True)
    expect(app.listed("Conflict")).to_have_text(["either = no", "tub = yes"])

    with app.answering():
        app.button("Clear all").click()
    app.click("dysp", "yes")
    app.open_tab("Ask")
    app.page.get_by_label("mark it on the network").check()
    assert len(wait_for_layer(app, "stars")) == 8
    for variable, state in {"smoke": "yes", "bronc": "yes", "lung": "no"}.items():
        card = app.card(variable)
        (frame,) = card["frames"]
        assert [row["text"] for row in card["states"] if frame["top"] < row["y"] < frame["bottom"]] == [state]

    with app.answering():
        app.button("Clear all").click()
    app.open_tab("Order")
    app.page.get_by_label("Moral graph and fill edges").check()
    # Asia's moral graph marries two pairs of parents, and one chord triangulates it.
    assert lines(wait_for_layer(app, "moral_edges")) == 2
    assert lines(app.drawn("network")["fill_edges"]) == 1
    app.button("First step").click()
    drawn = app.drawn("network")
    assert drawn["fill_edges"] == drawn["new_fill_edges"] == drawn["arrows"] == []


def test_the_theme_follows_the_system_until_switched_and_large_type_fits(app):
    pane = app.page.locator(".timeline:visible")
    assert ground(app, "network") == COLOURS["pane"]
    app.page.emulate_media(color_scheme="dark")
    expect(pane).to_have_css("background-color", "rgb(27, 32, 42)")
    expect(app.button("Dark theme")).to_have_attribute("aria-pressed", "true")
    assert {ground(app, figure) for figure in ("network", "tree", "sizes")} == {DARK_COLOURS["pane"]}
    assert app.card("lung")["names"][0]["colour"] == DARK_COLOURS["ink"]

    ordinary = texts(app, "tree")[0]["size"]
    app.button("Dark theme").click()
    app.button("Large type, for a projector").click()
    app.page.reload()
    app.wait_for_answer()
    expect(pane).to_have_css("background-color", "rgb(255, 255, 255)")
    assert ground(app, "network") == COLOURS["pane"]
    assert texts(app, "tree")[0]["size"] == 1.25 * ordinary
    assert text_faults(app) == []

    (left, top), (row,) = app.drawn("network")["origin"], app.card("asia")["states"][:1]
    with app.answering():
        app.page.mouse.click(left + 1.25 * row["x"] + 8, top + 1.25 * row["y"])
    expect(app.listed("Findings")).to_have_text(["asia = yes"])
    assert app.fits_window()
    header = [app.page.get_by_role("tablist"), app.labelled("Network"), app.readout, app.button("Keys")]
    for one, other in combinations([part.bounding_box() for part in header], 2):
        assert one["x"] + one["width"] <= other["x"] <= 1366 - other["width"]
