import numpy as np
import pytest

import bucketscope as bs
from tests.engine.oracle import EXACT, log_joint
from tests.engine.test_inspection import possible_runs


@pytest.mark.parametrize("span", [0, 150])
@pytest.mark.parametrize("algorithm", EXACT)
def test_the_explanation_matches_enumeration(algorithm, span):
    for case, run in possible_runs(algorithm, 150, span=span):
        joint, best = log_joint(*case) / np.log(10), run.most_probable()
        chosen = tuple(case.network.states(name).index(best.states[name]) for name in case.network.variables)
        assert [joint[chosen], best.log10_weight] == pytest.approx([joint.max()] * 2, abs=1e-9)
        assert best.log10_posterior == pytest.approx(joint.max() - run.log10_z, abs=1e-9)


@pytest.mark.parametrize("algorithm", EXACT)
def test_ties_give_one_consistent_assignment(algorithm):
    network = bs.Network({f"X{i}": ["0", "1", "2"] for i in range(24)}, [], kind="markov")
    rules = [" + ".join(network.variables) + " = 17", "alldiff(X0, X5, X9)"]
    states = bs.infer(network, constraints=rules, algorithm=algorithm).most_probable().states
    assert sum(map(int, states.values())) == 17
    assert {states[name] for name in ("X0", "X5", "X9")} == {"0", "1", "2"}


def test_barren_variables_count_in_an_explanation_whatever_was_queried():
    network = bs.load("insurance")
    whole = bs.infer(network, {"Age": "Senior"}).most_probable()
    assert bs.infer(network, {"Age": "Senior"}, query=[]).most_probable().states == whole.states
    bound = bs.infer(network, {"Age": "Senior"}, algorithm="wmb", i_bound=3).most_probable()
    assert bound.log10_posterior == pytest.approx(whole.log10_posterior)


@pytest.mark.parametrize("span", [0, 150])
def test_joints_and_rules_match_enumeration(span):
    for seed, (case, run) in enumerate(possible_runs("auto", 200, span=span)):
        random, joint = np.random.default_rng(seed), log_joint(*case)
        joint = np.exp(joint - np.logaddexp.reduce(joint, axis=None))
        scope = random.permutation(joint.ndim)[: 1 + seed % 3].tolist()
        names = [f"V{v}" for v in scope]
        expected = np.einsum(joint, range(joint.ndim), scope)
        found = run.joint(names)
        assert found.index.names == names
        np.testing.assert_allclose(found.to_numpy(), expected.ravel(), atol=1e-9)
        allowed = random.random(expected.shape) < 0.4
        assert run.probability(bs.Constraint.table(names, allowed)) == pytest.approx(
            expected[allowed].sum(), abs=1e-9
        )


def test_a_joint_whose_bucket_is_sparse():
    joint = bs.infer(bs.load("all-equal")).joint(bs.load("all-equal").variables[:3])
    assert [len(set(states)) for states in joint[joint > 0].index] == [1] * 4


def test_a_rule_as_text_and_bad_questions():
    run = bs.infer(bs.load("asia"), {"either": "yes"})
    assert run.probability("lung = yes or tub = yes") == pytest.approx(1)
    assert run.probability("lung = no and tub = no") == 0
    assert run.probability("lung = yes") == pytest.approx(run.marginals["lung"]["yes"])
    with pytest.raises(bs.InputError, match="different variables"):
        run.joint(["lung", "lung"])
    with pytest.raises(bs.InputError, match="limits"):
        bs.infer(bs.load("grid10x10"), query=[]).joint(bs.load("grid10x10").variables[:30])
