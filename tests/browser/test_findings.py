"""Clicking states and typing rules. Asia's numbers follow from its published tables."""

from playwright.sync_api import expect


def shapes(app, variable):
    return [mark["shape"] for mark in app.card(variable)["marks"]]


def test_opens_on_asia_solved_and_fits_the_window(app):
    assert app.numbers("lung") == {"yes": "0.055", "no": "0.945"}
    assert app.numbers("dysp") == {"yes": "0.436", "no": "0.564"}
    expect(app.readout).to_have_text("width 2P(e) 1")
    expect(app.page.get_by_text("Click a state to observe it")).to_be_visible()
    extent = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    assert app.page.evaluate(extent) == [1366, 768]
    expect(app.sentence).to_be_in_viewport(ratio=1)


def test_a_click_observes_and_a_second_retracts(app):
    app.click("either", "no")
    expect(app.listed("Findings")).to_have_text(["either = no"])
    assert sorted(app.listed("Implied").all_inner_texts()) == ["lung = no", "tub = no"]
    expect(app.readout).to_contain_text("P(e) 0.935")
    assert app.numbers("xray") == {"yes": "0.050", "no": "0.950"}
    assert app.numbers("tub") == {"yes": "0", "no": "1"}
    assert (shapes(app, "either"), shapes(app, "tub"), shapes(app, "xray")) == (["circle"], ["diamond"], [])
    assert app.struck("tub") == app.struck("either", "exclusions") == ["yes"]

    card = app.card("xray")
    track, bar, tick = (card[layer][-1] for layer in ("tracks", "bars", "priors"))
    length = track["right"] - track["left"]
    assert round((bar["right"] - track["left"]) / length, 2) == 0.95
    assert round((tick["x0"] - track["left"]) / length, 2) == 0.89

    app.click("either", "no")
    expect(app.listed("Findings")).to_have_count(0)
    assert app.numbers("xray") == {"yes": "0.110", "no": "0.890"}


def test_shift_click_rules_out_and_undo_takes_it_back(app):
    app.choose_network("ordered")
    app.click("B", "2", shift=True)
    expect(app.listed("Findings")).to_have_text(["B in {1, 3, 4, 5}"])
    assert app.struck("B", "exclusions") == ["2"]
    assert app.numbers("B")["3"] == "1"
    with app.answering():
        app.page.keyboard.press("Control+z")
    expect(app.listed("Findings")).to_have_count(0)


def test_a_rule_is_completed_drawn_and_retracted(app):
    app.page.keyboard.press("/")
    app.page.keyboard.type("lu")
    expect(app.page.get_by_role("listbox").get_by_role("option")).to_have_text(["lungvariable"])
    app.page.keyboard.press("Tab")
    app.page.keyboard.type("= ")
    expect(app.page.get_by_role("listbox").get_by_role("option")).to_have_text(["yesstate", "nostate"])
    app.page.keyboard.type("bronc")
    with app.answering():
        app.page.keyboard.press("Enter")
    expect(app.listed("Findings")).to_have_text(["lung = bronc"])
    expect(app.rule_box).to_have_value("")
    # (0.1 * 0.6 + 0.9 * 0.4 + 0.01 * 0.3 + 0.99 * 0.7) / 2
    expect(app.readout).to_contain_text("P(e) 0.558")
    drawn = app.drawn("network")
    assert (len(drawn["squares"]), len(drawn["ties"])) == (1, 2)
    with app.answering():
        app.button("Retract lung = bronc").click()
    assert app.drawn("network")["squares"] == []


def test_a_faulty_rule_is_marked_and_nothing_is_lost(app):
    app.click("smoke", "yes")
    app.rule_box.fill("tub = no or lugn = yes")
    app.rule_box.press("Enter")
    expect(app.page.get_by_role("alert")).to_contain_text("'lung'")
    expect(app.page.get_by_role("alert")).not_to_contain_text("^")
    expect(app.page.locator("mark")).to_have_text("lugn")
    expect(app.rule_box).to_have_value("tub = no or lugn = yes")
    expect(app.listed("Findings")).to_have_text(["smoke = yes"])
    assert app.numbers("lung")["yes"] == "0.100"


def test_impossible_findings_blank_the_bars_and_name_the_conflict(app):
    app.click("smoke", "yes")
    app.click("either", "no")
    app.add_rule("tub = yes")
    expect(app.listed("Conflict")).to_have_text(["either = no", "tub = yes"])
    expect(app.readout).to_contain_text("P(e) 0")
    drawn = app.drawn("network")
    assert drawn["bars"] == drawn["numbers"] == []
    with app.answering():
        app.page.get_by_role("list", name="Conflict").get_by_label("Retract either = no").click()
    expect(app.listed("Findings")).to_have_text(["smoke = yes", "tub = yes"])
    assert app.numbers("either") == {"yes": "1", "no": "0"}


def test_names_stay_text_and_tiny_differs_from_zero(visit):
    app = visit("odd_names")
    assert list(app.numbers("<b>x</b>").values()) == [">.999", "1e-9"]
    assert min(bar["right"] - bar["left"] for bar in app.card("<b>x</b>")["bars"]) >= 1
    app.click("$x_1$", "&amp;")
    expect(app.listed("Findings")).to_have_text(["$x_1$ = &amp;"])
    expect(app.listed("Implied")).to_have_text(["<b>x</b> = <img src=x onerror=alert(1)>"])
    assert len(app.card("<b>x</b>")["bars"]) == 1
    app.page.get_by_label("Why").click()
    app.page.get_by_role("list", name="Chain").get_by_role("button", name="goes").click()
    expect(app.sentence).to_contain_text('<b>x</b> = a"b goes')
    app.page.mouse.move(*app.place_of("<b>x</b>", 'a"b'))
    expect(app.page.locator(".tip:visible")).to_contain_text("<img src=x onerror=alert(1)>")
    expect(app.page.locator("option:checked").first).to_have_text("<i>odd</i>")
    expect(app.page.locator("img")).to_have_count(0)


def test_two_pages_do_not_share_findings(visit):
    first, second = visit("explore"), visit("explore")
    second.click("smoke", "yes")
    first.page.bring_to_front()
    first.click("asia", "yes")
    expect(first.listed("Findings")).to_have_text(["asia = yes"])
    assert first.numbers("lung")["yes"] == "0.055"
