"""The panel's tabs, the pseudocode, step sizes and grid constraints, each against the engine."""

import pytest
from playwright.sync_api import expect

import bucketscope as bs
from bucketscope.engine.planning.graph import induced_graph
from bucketscope.engine.wording import power_of_ten
from tests.browser.explain_driver import ExplainPage


@pytest.fixture
def app(visit):
    return visit("explore", ExplainPage)


def asia(evidence=None, constraints=None, **options):
    return bs.infer(bs.load("asia"), evidence, constraints, algorithm="elim-pd", **options)


def printed(rows):
    return [[*row.states, power_of_ten(row.log10, 4)] for row in rows]


def test_a_sparse_bucket_shows_its_tuples_and_which_joined(app):
    app.choose_network("insurance")
    app.add_rule("ThisCarCost = Million")
    with app.answering():
        app.button("Sparse").click()
    run = bs.infer(bs.load("insurance"), {"ThisCarCost": "Million"}, algorithm="elim-sparse")
    view = run.inspect("Accident")
    app.open_tab("Marginals")
    app.button("Last page of states").click()
    expect(app.page.get_by_text("61–89 of 89")).to_be_visible()
    app.button("Close the panel").click()
    app.page.wait_for_timeout(300)  # the tree takes its size again
    tree = app.drawn("tree")
    (name,) = [name for name in tree["names"] if name["text"] == "Accident"]
    app.page.mouse.click(tree["origin"][0] + name["x"] + 5, tree["origin"][1] + name["y"])
    expect(app.sentence).to_contain_text("Bucket Accident multiplies")
    app.button("Widen over the network").click()
    product = app.table(view.product.label)
    assert app.lines(view.product.label) == printed(view.product.heaviest(8))
    product.locator("xpath=ancestor::section[1]").get_by_role("button", name="All rows").click()
    app.button(f"Next page of {view.product.label}").click()
    expect(app.page.get_by_text(f"9–16 of {len(view.product)}")).to_be_visible()
    assert app.lines(view.product.label) == printed(view.product.page(8, 8))

    product.get_by_role("button").nth(2).click()
    sums = view.product_cell(10)
    expect(app.status("Arithmetic")).to_contain_text("Tuples joined")
    assert " ".join(app.status("Arithmetic").locator("li b").all_inner_texts()) == str(sums)
    for table, row in sums.terms:
        assert app.lines(table.label, ".source") == printed([row])

    # A message's number is explained in the bucket that sent it.
    table, row = sums.terms[-1]
    sender = table.label.removeprefix("message from ")
    app.table(table.label).locator(".source button").click()
    expect(app.status("Arithmetic")).to_contain_text(f"Sum over {sender}")
    summed = run.inspect(sender).message_cell(row.number)
    assert " ".join(app.status("Arithmetic").locator("li b").all_inner_texts()) == str(summed)
    assert summed.result == row
    assert app.fits_window()


def test_a_pruned_state_gives_its_chain_and_the_table_behind_each_link(app):
    app.click("either", "no")
    app.add_rule("lung != bronc")
    run = asia({"either": "no"}, ["lung != bronc"])
    chain = run.why("bronc", "no")
    app.page.mouse.click(*app.place_of("bronc", "no"))
    links = app.page.get_by_role("list", name="Chain").locator(".link")
    expect(links).to_have_text([step.sentence for step in chain])
    expect(app.page.get_by_text("either = no; lung != bronc")).to_be_visible()
    assert len(app.drawn("network")["badges"]) == len(chain) == 3
    links.nth(0).click()
    expect(app.sentence).to_have_text(chain[0].sentence)

    app.button("table").first.click()
    expect(app.sentence).to_have_text(chain[1].sentence)
    allowing = [["yes", "yes", "yes", "1"], ["yes", "no", "yes", "1"]]
    assert app.lines("Rows that allow lung = yes", ".gone") == allowing
    assert app.drawn("network")["badges"] == []
    app.inspect("Table of bronc")
    assert app.lines("P(bronc | smoke)") == [["yes", "0.6", "0.4"], ["no", "0.3", "0.7"]]
    assert app.lines("[lung != bronc]") == [["yes", "0", "1"], ["no", "1", "0"]]
    struck = app.table("P(bronc | smoke)").locator("td.gone")
    expect(struck).to_have_count(0)
    app.button("Last step").click()
    expect(struck).to_have_text(["0.4", "0.7"])

    app.page.locator(".phase", has_text="Eliminate").click(position={"x": 2, "y": 5})
    first = run.inspect(0)
    assert app.lines(first.message.label) == printed(first.message.page())


def test_questions_follow_the_findings(app):
    app.open_tab("Ask")
    app.labelled("Probability that").fill("lugn = yes")
    app.page.keyboard.press("Enter")
    expect(app.page.locator("mark")).to_have_text("lugn")
    app.labelled("Probability that").fill("lung = yes or tub = yes")
    app.page.keyboard.press("Enter")
    expect(app.status("Probability")).to_contain_text("0.06483")  # Asia's published P(either)
    app.page.get_by_label("mark it on the network").check()
    for name in ("lung", "bronc"):
        app.labelled("Add to the joint").select_option(label=name)
    app.click("xray", "yes")
    run = asia({"xray": "yes"})
    expect(app.status("Probability")).to_contain_text(f"{run.marginals['either']['yes']:.4g}")
    best = run.most_probable()
    expect(app.status("Explanation").locator("li")).to_have_text(
        [f"{v} = {s}" for v, s in best.states.items()]
    )
    assert len(app.drawn("network")["stars"]) == 8
    cells = app.table("P(lung, bronc | e)").locator("td.number")
    expect(cells).to_have_text([f"{p:.4g}" for p in run.joint(["lung", "bronc"])])

    app.add_rule("either = no and tub = yes")
    expect(app.status("Explanation")).to_contain_text("the findings are impossible")
    assert app.drawn("network")["stars"] == []


def test_an_order_is_costed_before_it_runs(app):
    network, rows = bs.load("asia"), app.page.locator(".variables li")

    def check_draft(order):
        planned = bs.plan(network, algorithm="elim-pd", order=order)
        expect(rows.locator(".name")).to_have_text(planned.order)
        expect(rows.locator(".number")).to_have_text([str(cells) for cells in planned.cells])
        expect(app.status("Cost").locator("b")).to_have_text([str(planned.width), str(sum(planned.cells))])
        return planned

    app.open_tab("Order")
    for name, width, _, cells in app.lines("Heuristics"):
        planned = bs.plan(network, algorithm="elim-pd", order=name)
        assert (int(width), int(cells)) == (planned.width, sum(planned.cells))
    app.button("Eliminate either next").click()
    check_draft(["either", ...])
    app.button("Eliminate smoke next").click()
    order = check_draft(["either", "smoke", ...]).order
    rows.nth(3).drag_to(rows.nth(1))
    order.insert(1, order.pop(3))
    check_draft(order)
    rows.nth(1).focus()
    for place in (1, 2):
        app.page.keyboard.press("Alt+ArrowDown")
        order.insert(place + 1, order.pop(place))
        planned = check_draft(order)
    expect(app.readout).to_contain_text("width 2")

    with app.answering():
        app.button("Run").click()
    expect(app.readout).to_contain_text(f"width {planned.width}")
    assert planned.width > 2
    assert app.numbers("dysp") == {"yes": "0.436", "no": "0.564"}
    app.page.get_by_label("Moral graph").check()
    expect(app.page.get_by_text("fill edge", exact=True)).to_be_visible()
    ends = [point for point in app.drawn("network")["fill_edges"] if point["x"] != point["x"]]
    assert len(ends) == sum(map(len, induced_graph(planned)[1])) > 0
    app.choose_network("ordered")
    expect(app.labelled("Order")).to_have_value("auto")


def test_step_sizes_and_the_lit_line(app):
    app.choose_network("ordered")
    steps = list(bs.infer(bs.load("ordered"), algorithm="elim-pd").steps)
    line = app.page.get_by_role("list", name="Pseudocode").locator("[aria-current]")
    app.labelled("Step size").select_option("phase")
    app.button("First step").click()
    expect(line).to_have_text("apply each finding")
    for phase, words in (("Propagate", "until"), ("Partition", "put each"), ("Eliminate", "sum out")):
        app.button("Next step").click()
        expect(app.sentence).to_have_text([step for step in steps if step.phase == phase][-1].sentence)
        expect(line).to_contain_text(words)

    app.labelled("Step size").select_option("bucket")
    app.button("First step").click()
    last_of_check = {step.check: step for step in steps if step.check is not None}
    assert len(last_of_check) < sum(step.check is not None for step in steps)
    for step in last_of_check.values():
        app.page.keyboard.press("PageDown")
        expect(app.sentence).to_have_text(step.sentence)
        expect(line).to_contain_text("prune")
    with app.answering():
        app.page.keyboard.press("1")
    expect(app.page.get_by_role("list", name="Pseudocode")).not_to_contain_text("prune")


def test_the_table_of_marginals_works_by_keyboard_with_undo_and_redo(app):
    app.open_tab("Marginals")
    app.button("Observe smoke = yes").focus()
    with app.answering():
        app.page.keyboard.press("Enter")
    expect(app.button("Retract smoke = yes").last).to_be_focused()
    shown = [line[1] for line in app.lines("Marginals") if line[1:]]
    assert [float(text) for text in shown] == pytest.approx(asia({"smoke": "yes"}).probabilities, abs=6e-4)
    for keys, findings in (("Enter", []), ("Control+z", ["smoke = yes"]), ("Control+Shift+Z", [])):
        with app.answering():
            app.page.keyboard.press(keys)
        expect(app.listed("Findings")).to_have_text(findings)
    expect(app.button("Redo")).to_be_disabled()
    app.labelled("Filter by name").press_sequentially("LUN")
    expect(app.table("Marginals").get_by_role("rowheader")).to_have_text(["lung", "yes", "no"])

    # Typed or clicked, it is one observation.
    app.add_rule("lung = yes")
    assert app.drawn("network")["squares"] == []
    app.click("lung", "yes")
    expect(app.listed("Findings")).to_have_count(0)


def test_a_grid_constrains_two_variables(app):
    app.button("Constrain two variables in a grid").click()
    app.labelled("Rows").select_option("lung")
    app.labelled("Columns").select_option("bronc")
    with app.answering():
        app.labelled("lung = no, bronc = yes").click()
    allowed = bs.Constraint.table(["lung", "bronc"], [[1, 1], [0, 1]])
    expect(app.readout).to_contain_text(f"P(e) {10 ** asia(None, [allowed]).log10_z:.3g}")
    app.labelled("Rows").select_option("bronc")
    expect(app.page.get_by_text("Choose two different variables.")).to_be_visible()
    app.labelled("Columns").select_option("lung")
    expect(app.labelled("bronc = yes, lung = no")).not_to_be_checked()
    app.labelled("bronc = yes, lung = yes").focus()
    app.page.keyboard.press("ArrowRight")
    with app.answering():
        app.page.keyboard.press("Space")
    expect(app.listed("Findings")).to_have_count(0)


def test_names_stay_text_in_every_tab(visit):
    app = visit("odd_names", ExplainPage)
    image = "<img src=x onerror=alert(1)>"
    app.open_tab("Tables")
    app.table("product in <b>x</b>").get_by_role("button").last.click()
    expect(app.status("Arithmetic")).to_contain_text(image)
    app.open_tab("Ask")
    app.page.get_by_label("mark it on the network").check()
    expect(app.status("Explanation")).to_contain_text('<b>x</b> = a"b')
    app.open_tab("Order")
    expect(app.button("Eliminate <b>x</b> next")).to_be_visible()
    app.open_tab("Marginals")
    expect(app.table("Marginals")).to_contain_text(image)
    app.button("Constrain two variables in a grid").click()
    expect(app.page.get_by_role("dialog")).to_contain_text(image)
    expect(app.page.locator("img")).to_have_count(0)
