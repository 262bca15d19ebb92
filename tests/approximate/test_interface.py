import io
import sys

import numpy as np
import pandas as pd
import pytest

import bucketscope as bs
from bucketscope.engine import progress_bar
from tests.engine.oracle import enumerated, flat_marginals, random_case

APPROXIMATE = ["wmb", "dbe", "neurobe"]


@pytest.mark.parametrize("algorithm", APPROXIMATE)
def test_an_i_bound_above_the_width_gives_the_exact_answer(algorithm):
    for seed in range(80):
        case = random_case(seed)
        log10_z, marginals = enumerated(*case)
        if marginals is None:
            with pytest.raises(bs.ImpossibleEvidence):
                bs.infer(*case, algorithm=algorithm, i_bound=1)
            continue
        run = bs.infer(*case, algorithm=algorithm, i_bound=bs.plan(*case).width + 1)
        assert run.kind == "exact"
        assert run.log10_z == pytest.approx(log10_z, abs=1e-9)
        np.testing.assert_allclose(flat_marginals(run), marginals, atol=1e-9)


def test_the_plan_reproduces_the_posters_counts(shared):
    rows = pd.read_csv(shared / "benchmarks/poster.csv")
    assert len(rows) == 17
    for row in rows.itertuples():
        path = shared / f"benchmarks/{row.instance}.uai"
        plan = bs.plan(bs.load(path), order=f"{path}.ord.elim", i_bound=20)
        found = (len(plan.buckets), plan.width + 1, plan.buckets.approximated.sum())
        assert found == (row.variables, row.width, row.wide_buckets)


@pytest.mark.parametrize("algorithm", APPROXIMATE)
def test_a_marginal_that_cannot_be_given_is_refused_by_name(algorithm):
    with pytest.raises(bs.InputError, match=f"{algorithm} estimates Z, and has no marginal for r2c2"):
        bs.infer(bs.load("grid4x4"), query="r2c2", algorithm=algorithm, i_bound=2)


def test_a_whole_query_gives_the_marginals_that_no_wide_bucket_touches():
    network = bs.load("grid4x4")
    evidence = {name: network.states(name)[0] for name in ("r1c2", "r2c1")}  # cuts off the corner
    run = bs.infer(network, evidence, algorithm="wmb", i_bound=2)
    assert list(run.marginals) == ["r1c1", "r1c2", "r2c1"]
    assert run.marginals["r1c1"] == pytest.approx(bs.infer(network, evidence).marginals["r1c1"])
    with pytest.raises(bs.InputError, match="wmb estimates Z"):
        run.marginals["r4c4"]


@pytest.mark.parametrize(
    "options", [{"algorithm": "wmb"}, {"algorithm": "neurobe", "preset": "quick", "epochs": 2}]
)
def test_making_buckets_exact(options):
    network = bs.load("grid4x4")
    options = options | {"i_bound": 3, "bucket_errors": True}
    before = bs.infer(network, **options)
    *others, last = before.buckets.variable[before.buckets.approximated]
    after = bs.infer(network, exact_buckets=last, **options)
    row = after.buckets.set_index("variable").loc[last]
    assert (row.approximated, row.local_error) == (False, 0)
    assert row.global_error > 0
    if options["algorithm"] == "neurobe":
        assert after.buckets.local_error[: after.plan.order.index(last)].equals(
            before.buckets.local_error[: after.plan.order.index(last)]
        )
    everything = bs.infer(network, exact_buckets=[*others, last], **options)
    assert everything.log10_z == pytest.approx(bs.infer(network).log10_z)
    assert "over the i-bound" in " ".join(map(str, before.steps))
    assert before.relation in before.steps[-1].sentence


@pytest.mark.parametrize("algorithm", APPROXIMATE)
def test_the_default_i_bound_fits_the_budget_and_a_given_one_is_refused(algorithm):
    network, memory = bs.load("munin1"), 1.2e8
    assert bs.plan(network, algorithm=algorithm, memory=memory, restarts=0).bytes <= memory
    with pytest.raises(bs.TooLarge, match="a lower i_bound"):
        bs.infer(network, algorithm=algorithm, i_bound=20, memory=memory, restarts=0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"i_bound": 3}, "auto has no setting 'i_bound'. It belongs to wmb, dbe, neurobe"),
        ({"algorithm": "wmb", "i_bound": 0}, "1 or more"),
        ({"algorithm": "wmb", "preset": "grid"}, "belongs to dbe, neurobe"),
        ({"algorithm": "neurobe", "preset": "grids"}, "Did you mean 'grid'"),
        ({"algorithm": "neurobe", "eta": -1}, "eta is a number above 0"),
        ({"algorithm": "neurobe", "ibound": 3}, "Did you mean 'i_bound'"),
        ({"algorithm": "dbe", "exact_buckets": ["r9c9"]}, "no bucket 'r9c9'"),
    ],
)
def test_bad_settings_are_named(options, message):
    with pytest.raises(bs.InputError, match=message):
        bs.infer(bs.load("grid4x4"), **options)


@pytest.mark.parametrize("terminal", [False, True])
def test_a_terminal_gets_a_bar_with_the_time_left(terminal, monkeypatch):
    screen = io.StringIO()
    screen.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    monkeypatch.setattr(progress_bar, "QUIET_SECONDS", 0)
    monkeypatch.setattr(progress_bar, "_REFRESH_SECONDS", 0.01)
    bs.infer(bs.load("grid10x10"), algorithm="wmb", i_bound=3, passes=60)
    assert ("WMB: tightening" in screen.getvalue() and " left" in screen.getvalue()) == terminal
