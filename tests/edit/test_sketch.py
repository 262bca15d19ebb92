import itertools
import json
import math
import random

import numpy as np
import pytest

import bucketscope as bs
from bucketscope.apps.edit import rows
from bucketscope.apps.edit.desk import Desk, carried_over
from bucketscope.apps.edit.sketch import Sketch
from bucketscope.apps.edit.stored import sketch_from, sketch_text
from bucketscope.apps.query import Query


def joint(sketch):
    """By enumeration, from each setting of the variables' states to its probability."""
    own, weights = sketch.variables, {}
    for setting in itertools.product(*(range(len(v.states)) for v in own)):
        shaped = (v.table.reshape([*(len(own[p].states) for p in v.parents), -1]) for v in own)
        cells = (t[(*(setting[p] for p in own[v].parents), setting[v])] for v, t in enumerate(shaped))
        weights[tuple(v.states[s] for v, s in zip(own, setting, strict=True))] = math.prod(cells)
    return weights


def random_sketch(seed):
    choose, sketch = random.Random(seed), Sketch()
    for child in range(4):
        sketch = sketch.add_variable()
        if choose.random() < 0.5:
            sketch = sketch.add_state(child)
        for parent in choose.sample(range(child), choose.randint(0, child)):
            sketch = sketch.add_arc(parent, child)
        height, width = sketch.variables[child].table.shape
        table = np.random.default_rng([seed, child]).dirichlet(np.ones(width), height)
        sketch, _ = rows.paste(
            sketch, child, 0, 0, "\n".join("\t".join(map(repr, r)) for r in table.tolist())
        )
    return sketch


@pytest.fixture
def pair():
    """X1 -> X2, both uniform over yes and no."""
    return Sketch().add_variable().add_variable().add_arc(0, 1)


@pytest.mark.parametrize("seed", range(8))
def test_new_arcs_and_states_change_no_probability_and_go_without_trace(seed):
    sketch = random_sketch(seed)
    before = joint(sketch)
    for parent, child in set(itertools.combinations(range(4), 2)) - set(sketch.arcs):
        joined = sketch.add_arc(parent, child)
        assert joint(joined) == before == joint(joined.remove_arc(parent, child))
    for variable, own in enumerate(sketch.variables):
        grown = sketch.add_state(variable)
        assert {setting: p for setting, p in joint(grown).items() if p} == before
        assert joint(grown.delete_state(variable, len(own.states))) == before


@pytest.mark.parametrize("seed", range(8))
def test_deleting_leaves_a_distribution(seed):
    sketch = random_sketch(seed)
    for variable in range(4):
        for smaller in (sketch.delete_variable(variable), sketch.delete_state(variable, 0)):
            assert sum(joint(smaller).values()) == pytest.approx(1)
    possible = {setting: p for setting, p in joint(sketch).items() if setting[0] != "yes"}
    given = {setting: p / sum(possible.values()) for setting, p in possible.items()}
    assert joint(sketch.delete_state(0, 0)) == pytest.approx(given)


def test_removing_an_arc_averages_over_that_parent(pair):
    sketch, _ = rows.paste(pair.add_variable().add_arc(0, 2).add_arc(1, 2), 2, 0, 0, "1 0\n.5 .5\n0 1\n0 1")
    assert sketch.remove_arc(0, 2).variables[2].table.tolist() == [[0.5, 0.5], [0.25, 0.75]]
    assert sketch.remove_arc(1, 2).variables[2].table.tolist() == [[0.75, 0.25], [0, 1]]


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda s: s.add_arc(1, 0), "cycle: X2 → X1 → X2"),
        (lambda s: s.add_arc(0, 1), "already a parent"),
        (lambda s: s.rename_variable(0, " X2 "), "already a variable called X2"),
        (lambda s: s.rename_state(0, 0, "no"), "already a state called no"),
        (lambda s: s.rename_variable(0, " "), "needs a name"),
        (lambda s: s.delete_state(0, 0).delete_state(0, 0), "at least one state"),
        (lambda s: rows.paste(s, 1, 1, 0, "1\t0\n0\t1\n1\t0"), "3 × 2 numbers.*room for 1 × 2"),
        (lambda s: rows.paste(s, 1, 0, 0, "no\t1\t0\nyse\t0\t1"), "no state 'yse'"),
    ],
)
def test_refusals_name_their_cause(pair, edit, cause):
    with pytest.raises(bs.InputError, match=cause):
        edit(pair)


def test_a_table_cannot_grow_without_limit():
    sketch = Sketch().add_variable()
    with pytest.raises(bs.InputError, match="over the limit"):
        for parent in range(1, 30):
            sketch = sketch.add_variable().add_arc(parent, 0)


def test_a_typed_row_is_taken_only_once_it_sums_to_one(pair):
    half = rows.type_cell(pair, 0, 0, 0, "0,505")
    assert half.variables[0].table.tolist() == [[0.5, 0.5]]
    assert rows.remainder(half.variables[0], 0) == (1, 0.495)
    with pytest.raises(bs.InputError, match="mend or revert the row of X1"):
        Desk(half).finished()
    whole = rows.type_cell(half, 0, 0, 1, "49.5%").variables[0]
    assert (whole.table.tolist(), whole.typed) == ([[0.505, 0.495]], {})


def test_pasted_labels_place_rows_and_a_bad_row_waits(pair):
    sketch, warnings = rows.paste(pair, 1, 1, 1, "X1;no;yes\nno;0,333;0,666\nyes;0,5;0,7")
    assert sketch.variables[1].table == pytest.approx(np.array([[0.5, 0.5], [2 / 3, 1 / 3]]))
    assert sketch.variables[1].typed == {0: {0: "0.7", 1: "0.5"}}
    assert "Scaled 1 row" in warnings[0]


def test_stored_text_gives_the_same_sketch():
    sketch = rows.type_cell(random_sketch(0).rename_state(1, 0, '<b>"é'), 2, 0, 1, "oops")
    again = sketch_from(sketch_text(sketch))
    assert (joint(again), again.variables[2].typed) == (joint(sketch), {0: {1: "oops"}})


def test_damaged_text_gives_an_error_or_a_sketch_that_can_be_shown():
    text, choose, refused = sketch_text(rows.type_cell(random_sketch(1), 2, 0, 1, "2")), random.Random(0), 0
    for _ in range(300):
        at = choose.randrange(len(text))
        try:
            Desk(sketch_from(text[:at] + choose.choice('07-"[{x') + text[at + 1 :])).view()
        except bs.InputError:
            refused += 1
    assert refused > 200
    with pytest.raises(bs.InputError, match="newer"):
        sketch_from(json.dumps(json.loads(text) | {"version": 2}))


def test_findings_that_still_fit_are_kept():
    asia = bs.load("asia")
    grid = bs.Constraint.table(["xray"], [True, False])
    query = Query.checked(asia, {"asia": "yes", "dysp": "no"}, ["lung != bronc", "asia = tub", grid])
    sketch = Sketch.of(asia).rename_state(asia.index("xray"), 0, "dark").delete_variable(asia.index("asia"))
    carried, dropped = carried_over(query, network := sketch.network())
    assert [finding.text for finding in carried.findings] == ["dysp = no", "lung != bronc"]
    assert carried.findings[0].scope == (network.index("dysp"),)
    assert [finding.text for finding in dropped] == ["asia = yes", "asia = tub", "table(xray)"]
