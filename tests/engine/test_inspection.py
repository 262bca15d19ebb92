import itertools

import numpy as np
import pytest

import bucketscope as bs
from bucketscope.engine.inspection import bucket, listing
from tests.engine.oracle import EXACT, all_tables, enumerated, random_case
from tests.engine.test_extremes import clique


def possible_runs(algorithm, count, **shape):
    for seed in range(count):
        case = random_case(seed, **shape)
        if enumerated(*case)[1] is not None:
            yield case, bs.infer(*case, algorithm=algorithm)


def everything(table):
    return table.page(0, len(table))


def check_arithmetic(view):
    products = [view.product_cell(row) for row in range(len(view.product))]
    for cell in products:
        assert [term.listing for term in cell.terms] == view.inputs
        assert cell.result.log10 == pytest.approx(sum(term.row.log10 for term in cell.terms), abs=1e-9)
        at = dict(zip(view.product.scope, cell.result.states, strict=True))
        assert all(term.row.states == tuple(at[name] for name in term.listing.scope) for term in cell.terms)
    summed = []
    for row in range(len(view.message)):
        cell = view.message_cell(row)
        assert {term.row.states[1:] for term in cell.terms} == {cell.result.states}
        total = np.logaddexp.reduce([term.row.log10 * np.log(10) for term in cell.terms]) / np.log(10)
        assert cell.result.log10 == pytest.approx(total, abs=1e-9)
        summed += [term.row for term in cell.terms]
    assert summed == [cell.result for cell in products]


@pytest.mark.parametrize("span", [0, 150])
@pytest.mark.parametrize("algorithm", EXACT)
def test_every_cells_arithmetic_gives_the_engines_number(algorithm, span):
    for _, run in possible_runs(algorithm, 25, most_variables=5, span=span):
        for number, name in enumerate(run.plan.order):
            view = run.inspect(name)
            assert (len(view.product), view.product.cells) == (run.stored[number], run.plan.cells[number])
            assert view.product.sparse == run.buckets["sparse"][number]
            check_arithmetic(view)


@pytest.mark.parametrize("algorithm", EXACT[1:])
def test_inputs_hold_the_users_own_numbers_and_the_roots_multiply_to_z(algorithm):
    for case, run in possible_runs(algorithm, 60):
        network, plan = case.network, run.plan
        for table, (scope, values) in enumerate(all_tables(*case)[: len(network.factors)]):
            fixed = {network.names[v]: run.domains[network.names[v]][0] for v in scope}
            if plan.tree.home[table] < 0:
                continue
            home = plan.tree.home[table]
            held = run.inspect(home).inputs[plan.tree.inputs_of(home).index(table)]
            for row in everything(held):
                at = fixed | dict(zip(held.scope, row.states, strict=True))
                alive = all(state in run.domains[name] for name, state in at.items())
                own = values[tuple(network.states(name).index(state) for name, state in at.items())]
                assert row.value == pytest.approx(own * alive)
        if (plan.tree.home[: plan.tree.first_message] >= 0).all():
            roots = [run.inspect(root).message.page()[0].log10 for root in np.flatnonzero(plan.parents < 0)]
            assert sum(roots) == pytest.approx(run.log10_z, abs=1e-9)


@pytest.mark.parametrize("algorithm", ["elim-bel", "elim-sparse"])
def test_the_heaviest_rows_and_pages_of_a_larger_bucket(algorithm, monkeypatch):
    monkeypatch.setattr(listing, "CHUNK", 500)
    monkeypatch.setattr(bucket, "CHUNK", 500)
    run = bs.infer(bs.load("insurance"), algorithm=algorithm)
    view = run.inspect(int(run.stored.argmax()))
    for table, length in itertools.product([*view.inputs, view.product, view.message], [1, 7, 300]):
        expected = sorted((row.log10 for row in everything(table)), reverse=True)[:length]
        assert [row.log10 for row in table.heaviest(length)] == expected
    assert view.product.page(100, 3) == everything(view.product)[100:103]
    assert view.product.frame(100, 3).index.names == list(view.product.scope)


def test_tuples_wider_than_a_word():
    view = bs.infer(clique(40, np.diag([1.0, 2.0, 3.0])), algorithm="elim-sparse").inspect(1)
    check_arithmetic(view)
    assert [set(row.states) for row in view.product.heaviest(3)] == [{"2"}, {"1"}, {"0"}]


def test_the_arithmetic_reads_as_in_a_textbook():
    view = bs.infer(bs.load("asia"), algorithm="elim-bel", order=["asia", ...]).inspect("asia")
    assert [table.label for table in view.inputs] == ["P(asia)", "P(tub | asia)"]
    assert str(view.product_cell(0)) == "0.01 × 0.05 = 0.0005"
    assert str(view.message_cell(0)) == "0.0005 + 0.0099 = 0.0104"


@pytest.mark.parametrize("algorithm", ["elim-pd", "elim-sparse"])
def test_the_bucket_where_a_contradiction_shows_can_be_opened(algorithm):
    with pytest.raises(bs.ImpossibleEvidence) as raised:
        bs.infer(bs.load("triangle"), constraints=["A != B", "B != C", "A != C"], algorithm=algorithm)
    plan = raised.value.plan
    view = plan.inspect(plan.stopped_at)
    assert not any(
        row.value for row in everything(view.product) + view.product.heaviest() + view.message.page()
    )
    with pytest.raises(bs.InputError, match="only zeros before"):
        plan.inspect(plan.stopped_at + 1)


def test_a_bucket_that_cannot_be_opened_says_why():
    asia = bs.load("asia")
    with pytest.raises(bs.InputError, match="one state is left"):
        bs.infer(asia, {"either": "no"}).inspect("tub")
    with pytest.raises(bs.InputError, match="barren"):
        bs.infer(asia, query="lung").inspect("xray")
    with pytest.raises(bs.InputError, match="approximated"):
        bs.infer(asia, algorithm="wmb", i_bound=2).inspect(7)
    with pytest.raises(bs.InputError, match="numbered 0 to"):
        bs.infer(asia).inspect(0).product_cell(99)
