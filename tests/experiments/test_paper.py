from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import bucketscope as bs
from bucketscope.engine.experiments.paper import PUBLISHED, SIX, experiment
from bucketscope.engine.experiments.random_networks import with_determinism


def run(*networks, **options):
    with ThreadPoolExecutor(1) as thread:
        return experiment(bs.load, *networks, executor=thread, time_limit=1e-9, **options)


@pytest.mark.parametrize(("name", "share"), [("random1", 0.25), ("random2", 0.5), ("random3", 0.75)])
def test_random_networks_follow_the_recipe(name, share):
    network = bs.load(name)
    assert [len(network.parents(v)) for v in network.variables] == [0] * 5 + [4] * 25
    assert set(network.cardinalities) == {2, 3, 4} and network.normalised.all()
    rows = [f.values.reshape(-1, network.cardinalities[f.scope[-1]]) for f in network.factors[5:]]
    assert np.concatenate([own.max(axis=1) == 1 for own in rows]).mean() == pytest.approx(share, abs=0.04)


def test_added_determinism_never_allows_what_was_forbidden():
    water = bs.load("water")
    some, more = (with_determinism(water, share, seed=1) for share in (0.3, 0.8))
    for tables in zip(water.factors, some.factors, more.factors, strict=True):
        assert (np.diff([(table.values > 0) * 1 for table in tables], axis=0) <= 0).all()
    with pytest.raises(bs.InputError, match="Bayesian"):
        with_determinism(bs.grid(2), 0.5, seed=0)
    with pytest.raises(bs.InputError, match="fewer variables or parents"):
        bs.random_network(variables=50, roots=40, parents=40)


def test_all_nine_rows_are_like_the_published_ones():
    found = run(queries=2)
    nine, ten = found.figure9, found.figure10
    assert list(nine.index) == list(ten.index) == list(PUBLISHED)
    assert (nine.answered == 2).all() and found.disagreement < 1e-9
    assert (nine["paper V"] == nine.V).drop("munin1").all()
    assert (nine.D - nine["paper D"]).abs().max() < 1
    assert (nine.R - nine["paper R"]).abs().max() < 0.04
    assert (ten[list(SIX)] > 0).all(axis=None)
    assert (ten["paper EB"] / ten["paper ES"]).to_numpy() == pytest.approx(ten["paper B/S"], rel=0.005)
    assert (found.causes[["entries B/S", "tuples, no GAC / GAC"]] > 1).all(axis=None)


def test_literal_queries_that_are_impossible_are_counted_apart():
    found = run("insurance", queries=12, literal=True)
    counts = found.figure9.loc["insurance"]
    assert counts.impossible > counts.answered > 0 and counts.impossible + counts.answered == 12
    assert found.rows[found.rows.status == "impossible"].seconds.isna().all()


def test_a_query_that_one_algorithm_cannot_finish_is_in_no_mean():
    found = run("insurance", queries=2, memory=1e5)
    assert set(found.rows.status) == {"ok", "too large"}
    assert found.figure9.unfinished["insurance"] == 2
    assert found.figure10[list(SIX)].isna().all(axis=None)
