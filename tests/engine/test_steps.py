import numpy as np
import pytest

import bucketscope as bs
from bucketscope.engine.steps import PHASES
from tests.engine.oracle import EXACT, random_case


@pytest.mark.parametrize("algorithm", EXACT)
def test_timelines_agree_with_their_runs(algorithm):
    for seed in range(150):
        case = random_case(seed)
        try:
            run = bs.infer(*case, algorithm=algorithm)
            plan, steps = run.plan, run.steps
        except bs.ImpossibleEvidence as error:
            run, plan, steps = None, error.plan, error.plan.steps
        phases = [PHASES.index(step.phase) for step in steps]
        assert phases == [place for place, phase in enumerate(PHASES) for _ in steps.numbers(phase)]
        assert ("impossible" in steps[-1].sentence) == (run is None)
        assert all(step.sentence.endswith(".") for step in steps)
        np.testing.assert_array_equal(steps.removed_at == len(steps), plan.alive)
        owners = np.repeat(case.network.variables, case.network.cardinalities)
        assert [steps[at].variable for at in steps.removed_at[~plan.alive]] == owners[~plan.alive].tolist()
        if run:
            assert [steps[at].variable for at in steps.eliminated_at] == plan.order
            assert [steps[at].variable for at in steps.answered_at] == plan.order
            assert all(
                steps.answered_at[p] < steps.answered_at[b] for b, p in enumerate(plan.parents) if p >= 0
            )


def test_a_long_rule_shows_only_the_networks_variables():
    network = bs.Network({f"X{i}": ["0", "1"] for i in range(30)}, [], kind="markov")
    run = bs.infer(network, {"X0": "0"}, [" + ".join(network.variables) + " = 29"])
    assert run.marginals["X7"] == {"0": 0, "1": 1}
    assert list(run.marginals) == list(run.domains) == network.variables
    assert {name for step in run.steps for name in (*step.scope, step.variable)} == {*network.variables, None}
