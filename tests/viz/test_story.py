import json

import bucketscope as bs
from bucketscope.viz.story import story


def told(network, algorithm, **findings):
    run = bs.infer(network, algorithm=algorithm, **findings)
    ghost = bs.plan(network, algorithm="elim-bel", **findings)
    return run, ghost, json.loads(story(run, ghost=ghost))


def test_buckets_that_propagation_saves_keep_their_place_under_the_ghost():
    _, ghost, data = told(bs.load("asia"), "elim-pd", evidence={"either": "no"})
    assert {bucket["name"] for bucket in data["skipped"]} == {"tub", "lung"}
    columns = sorted(data["buckets"] + data["skipped"], key=lambda bucket: bucket["column"])
    assert [bucket["name"] for bucket in columns] == ghost.order
    assert [total["text"] for total in data["totals"]] == ["14", "24"]


def test_an_order_of_its_own_is_charted_first_to_last():
    run, _, data = told(bs.load("insurance"), "auto", evidence={"ThisCarCost": "Million"})
    assert [bucket["column"] for bucket in data["buckets"]] == list(range(len(run.plan.order)))


def test_a_long_rules_hidden_variables_have_buckets_but_no_card():
    network = bs.grid(2, 15)
    rule = " or ".join(f"{name} = up" for name in network.variables)
    _, _, data = told(network, "elim-pd", constraints=[rule])
    hidden = [bucket for bucket in data["buckets"] if bucket["name"] not in network]
    assert {bucket["variable"] for bucket in hidden} == {-1}
    assert len(data["removedAt"]) == len(data["probabilities"]) == 60
    assert len(data["rules"]) == 1


def test_sizes_beyond_the_range_of_floats_stay_valid_json():
    spokes = {f"v{v}": [str(state) for state in range(500)] for v in range(120)}
    tables = [bs.Factor((0, v + 1), [1.0] * 1000) for v in range(120)]
    network = bs.Network({"hub": ["a", "b"]} | spokes, tables, kind="markov")
    plan = bs.plan(network, algorithm="elim-bel", order=network.variables)  # 2 * 500 ** 120 cells
    first = json.loads(story(plan))["buckets"][0]["entries"]
    assert (round(first["log10"]), first["short"]) == (324, "1.5e324")
