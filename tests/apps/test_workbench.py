import asyncio

import pytest

import bucketscope as bs
from bucketscope.apps.approximate_setup import Setup
from bucketscope.apps.query import Query
from bucketscope.apps.session import Session
from bucketscope.apps.workbench import Workbench
from bucketscope.engine.saved_run import run_bytes
from tests.apps.test_job import until


def bench_on(network, evidence=None):
    bench = Workbench(Session(Query.checked(network, evidence, None)), lambda: None)
    bench.refresh()
    return bench


@pytest.mark.parametrize(
    "settings",
    [
        {"algorithm": "wmb", "passes": 3, "order": "min-degree", "query": []},
        {"algorithm": "sampled", "seconds": 3, "passes": 2},
        {"algorithm": "sampled", "tuples": 40, "repeats": 5, "seed": 2},
        {"algorithm": "neurobe-guided", "tuples": 300, "epochs": 2},
        {"algorithm": "dbe", "preset": "quick", "units": 7, "seed": 4},
        {
            "algorithm": "neurobe",
            "eta": 2,
            "weighted_loss": False,
            "exact_buckets": ["r3c3"],
            "propagate": False,
        },
    ],
)
def test_a_setup_makes_its_plan_again(settings):
    plan = bs.plan(bs.grid(6), i_bound=3, **settings)
    _, again = Setup.of(plan).planned(Query(plan.network), bs.Progress())
    assert (again.order, again.seed) == (plan.order, plan.seed)
    assert again.settings == plan.settings


def test_errors_are_measured_at_first_only_where_exact_elimination_fits():
    def measures(network, algorithm):
        setup, plan = Setup(algorithm, bucket_errors=None).planned(Query(network), bs.Progress())
        assert setup.bucket_errors is plan.bucket_errors
        return plan.bucket_errors

    assert measures(bs.grid(10), "wmb")
    assert not measures(bs.rbm(40), "wmb")
    assert not measures(bs.grid(10), "sampled")


def test_every_seed_gets_the_same_order():
    query = Query(bs.grid(8))
    plans = [Setup(seed=seed).planned(query, bs.Progress())[1] for seed in range(3)]
    assert [(plan.seed, plan.order) for plan in plans] == [(seed, plans[0].order) for seed in range(3)]


def test_a_bucket_that_would_not_fit_is_refused_and_the_run_is_kept():
    async def scenario():
        bench = bench_on(bs.load("asia"))
        run = bs.infer(bs.rbm(40), algorithm="neurobe", i_bound=20, preset="quick", epochs=1, b=0.2)
        bench.open("rbm", run_bytes(run))
        await until(lambda: bench.view.result)
        view = bench.view
        bench.make_exact(0)
        await until(lambda: bench.notice.get("kind") == "fault")
        assert "cannot be made exact" in bench.notice["text"] and "budget" in bench.notice["text"]
        assert bench.view is view and bench.setup.exact_buckets == ()

    asyncio.run(scenario())


def test_an_exact_run_is_refused_by_name():
    async def scenario():
        bench = bench_on(bs.load("asia"))
        await until(lambda: bench.view.plan)
        bench.open("asia.run", run_bytes(bs.infer(bs.load("asia"), algorithm="elim-pd")))
        await until(lambda: bench.notice)
        assert bench.notice["text"].startswith("asia.run holds a run of Elim-PD") and bench.view.plan

    asyncio.run(scenario())


def test_impossible_findings_leave_nothing_to_run():
    async def scenario():
        bench = bench_on(bs.load("asia"), {"either": "no", "tub": "yes"})
        await until(lambda: "Change the findings" in bench.view.story)
        assert bench.view.plan is None

    asyncio.run(scenario())
