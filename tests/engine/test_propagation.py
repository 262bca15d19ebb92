import numpy as np

import bucketscope as bs
from tests.engine.oracle import all_tables, plain_gac, random_case


def planned(case):
    try:
        return bs.plan(*case)
    except bs.ImpossibleEvidence as error:
        return error.plan


def test_removals_are_those_of_plain_passes_in_the_same_order():
    total = 0
    for seed in range(500):
        case = random_case(seed)
        removals = [(step.variable, step.state) for step in planned(case).steps if step.check]
        assert removals == plain_gac(*case)
        total += len(removals)
    assert total > 500


def test_each_chain_of_reasons_replays_on_its_own():
    longest = 0
    for seed in range(300):
        network, evidence, _ = case = random_case(seed, zeros=0.6)
        plan, tables = planned(case), all_tables(*case)
        for removal in (step for step in plan.steps if step.check):
            alive = [np.ones(size, bool) for size in network.cardinalities]
            chain = plan.why(removal.variable, removal.state)
            for step in chain:
                variable = network.index(step.variable)
                if step.phase == "Observe":
                    alive[variable] = (
                        all_tables(network, {step.variable: evidence[step.variable]}, [])[-1][1] > 0
                    )
                    continue
                own = step.finding is None
                scope, values = tables[
                    step.table if own else len(network.factors) + step.finding - len(evidence)
                ]
                state = network.states(step.variable).index(step.state)
                kept = [[state] if v == variable else np.flatnonzero(alive[v]) for v in scope]
                assert not values[np.ix_(*kept)].any()
                alive[variable][state] = False
            assert chain[-1] == removal
            longest = max(longest, len(chain))
    assert longest >= 4


def test_asia_says_why_tub_goes():
    run = bs.infer(bs.load("asia"), {"either": "no"})
    assert run.domains["tub"] == ["no"]
    assert [str(step) for step in run.why("tub", "yes")] == [
        "either = no is observed, so 1 other state goes.",
        "tub = yes goes: with either = no, no row of P(either | lung, tub) allows it.",
    ]
    assert run.why("tub", "no") == run.why("tub", "yes")
    assert run.why("smoke", "yes") == []
