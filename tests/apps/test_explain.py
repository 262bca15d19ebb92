"""What the panel's tabs are sent, without a browser."""

import json
from itertools import product

import pytest

import bucketscope as bs
from bucketscope.apps.explain.inspector import Inspector
from bucketscope.apps.explain.orders import Orders
from bucketscope.apps.explain.questions import Questions
from bucketscope.apps.outcome import work_out
from bucketscope.apps.query import Query
from bucketscope.apps.session import Session
from bucketscope.apps.typed_rules import typed_finding
from bucketscope.engine.progress import Progress


def test_paging_through_a_table_gives_every_entry_of_the_network():
    network = bs.load("insurance")
    inspector = Inspector(bs.plan(network, {"ThisCarCost": "Million"}))
    for factor in network.factors:
        variable, lines = factor.scope[-1], []
        sheet = inspector.tables(Progress(), {}, variable=variable)["given"][0]
        for start in range(0, sheet["length"], sheet["perPage"]):
            page = inspector.tables(Progress(), {sheet["key"]: start}, variable=variable)["given"][0]
            lines += page["lines"]
        values = [float(cell["exact"]) for line in lines for cell in line["cells"]]
        assert values == pytest.approx(factor.values)
        parents = [network.state_names[v] for v in factor.scope[:-1]]
        assert [line["states"] for line in lines] == list(product(*parents))


def test_a_markov_variable_shows_its_tables_and_a_long_rule_its_hidden_ones():
    network = bs.grid(3, 10)
    rule = " or ".join(f"{name} = up" for name in network.variables)
    planned = bs.plan(network, None, [rule], algorithm="elim-sparse")
    inspector = Inspector(planned)
    own = [network.factor_label(factor) for factor in network.factors if 12 in factor.scope]
    assert [sheet["label"] for sheet in inspector.tables(Progress(), {}, variable=12)["given"]][:-1] == own
    for bucket in range(len(planned.order)):
        shown = inspector.tables(Progress(), {}, bucket=bucket, cell=("message", 0))
        assert shown["arithmetic"]["result"] == shown["message"]["lines"][0]["cells"][0]["text"]
        assert len(json.dumps(shown, allow_nan=False)) < 20_000


def test_every_row_that_allowed_a_pruned_state_is_struck_before_it_goes():
    planned = bs.plan(bs.load("insurance"), {"ThisCarCost": "Million"})
    removals = [at for at, step in enumerate(planned.steps) if step.state]
    struck_at = {
        at: [cell["goneAt"] for line in supports["lines"] for cell in line["cells"]]
        for at in removals
        for supports in Inspector(planned).tables(Progress(), {}, removal=at)["given"][:1]
    }
    assert any(struck_at.values())
    assert all(step < at for at, steps in struck_at.items() for step in steps)


def test_a_bucket_that_cannot_fit_is_refused_before_any_work():
    planned, progress = bs.plan(bs.grid(12, 12), algorithm="elim-pd", memory=1e4), Progress()
    with pytest.raises(bs.TooLarge):
        Inspector(planned).tables(progress, {}, bucket=len(planned.order) - 1)
    assert progress.stage == "starting"


def test_why_names_the_findings_that_a_chain_rests_on():
    network = bs.load("asia")
    query = Query.checked(network, {"asia": "yes", "either": "no"}, ["lung != bronc"])
    why = Questions(work_out(query, Progress())).why
    assert why(Progress(), network.index("bronc"), -1)["findings"] == ["either = no", "lung != bronc"]
    assert why(Progress(), network.index("dysp"), 0)["chain"] == []


@pytest.mark.parametrize("algorithm", ["elim-bel", "elim-pd", "auto"])
def test_a_draft_costs_what_it_then_runs_at_and_outlives_the_findings(algorithm):
    network = bs.load("insurance")
    query = Query(network, algorithm=algorithm).clicked("ThisCarCost", "Million")
    draft = Orders(query, bs.plan(**query.arguments)).draft(Progress(), [network.index("Age")])
    ordered = query.ordered([network.names[row["variable"]] for row in draft["rows"]])
    planned = bs.plan(**ordered.arguments)
    assert (planned.order[0], f"{sum(planned.cells):,}") == ("Age", draft["total"]["text"])
    assert len(bs.plan(**ordered.clicked("ThisCarCost", "Million").arguments).order) == 27


def test_only_a_plain_equality_becomes_an_observation():
    network = bs.load("asia")
    for text in ("lung = yes", "`lung` == 'yes'", "(lung=yes)", "'yes' = lung"):
        assert typed_finding(network, text) == Query(network).clicked("lung", "yes").findings[0]
    for text in ("lung != no", "lung = bronc", "lung = `lung`", "lung = yes and tub = no"):
        assert typed_finding(network, text).given == text


def test_an_edit_ends_what_could_be_redone():
    session = Session(Query(bs.load("asia")))
    session.edit(session.query.clicked("lung", "yes"))
    session.undo()
    session.edit(edited := session.query.clicked("tub", "yes"))
    session.redo()
    assert session.query is edited
