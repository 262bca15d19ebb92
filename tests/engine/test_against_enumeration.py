import itertools

import numpy as np
import pytest

import bucketscope as bs
from tests.engine.oracle import EXACT, enumerated, flat_marginals, random_case


def check(case, **options):
    """Compare one run with the joint. Returns the run, or None if the findings are rightly impossible."""
    log10_z, marginals = enumerated(*case)
    if marginals is None:
        with pytest.raises(bs.ImpossibleEvidence):
            bs.infer(*case, **options)
        return None
    run = bs.infer(*case, **options)
    assert run.log10_z == pytest.approx(log10_z, abs=1e-9)
    np.testing.assert_allclose(flat_marginals(run), marginals, rtol=0, atol=1e-9)
    return run


@pytest.mark.parametrize("algorithm", EXACT)
def test_random_models(algorithm):
    runs = [check(random_case(seed), algorithm=algorithm) for seed in range(500)]
    assert 100 < runs.count(None) < 300


@pytest.mark.parametrize("algorithm", EXACT)
def test_entries_across_the_whole_range_of_floats(algorithm):
    runs = [check(random_case(seed, span=150), algorithm=algorithm) for seed in range(300)]
    assert sum(run.records["in_logs"].any() for run in runs if run) > 30


@pytest.mark.parametrize("algorithm", EXACT)
def test_every_switch_and_order(algorithm):
    switches = itertools.product([False, True], repeat=3)
    for seed, (propagate, reorder, drop_barren) in zip(range(320), itertools.cycle(switches)):
        case = random_case(1000 + seed)
        shuffled = np.random.default_rng(seed).permutation(case.network.variables).tolist()
        order = ["min-fill", "weighted-min-fill", "min-degree", shuffled, shuffled][seed % 5]
        check(
            case,
            algorithm=algorithm,
            order=order,
            propagate=propagate,
            reorder=reorder,
            drop_barren=drop_barren,
        )


@pytest.mark.parametrize("algorithm", EXACT)
def test_a_query_of_some_variables(algorithm):
    for seed in range(300):
        case = random_case(seed)
        log10_z, marginals = enumerated(*case)
        query = case.network.variables[seed % 3 :: 3][: seed % 4]
        if marginals is None:
            with pytest.raises(bs.ImpossibleEvidence):
                bs.infer(*case, query=query, algorithm=algorithm)
            continue
        run = bs.infer(*case, query=query, algorithm=algorithm)
        assert run.log10_z == pytest.approx(log10_z, abs=1e-9)
        assert list(run.marginals) == query
        for name in query:
            expected = np.split(marginals, case.network.state_start[1:-1])[case.network.index(name)]
            assert list(run.marginals[name].values()) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("span", [0, 120])
def test_auto_mixes_dense_and_sparse_buckets(span):
    mixed = 0
    for seed in range(40):
        random = np.random.default_rng(seed)
        factors = []
        for zeros in (0.97, 0.9, 0, 0, 0.3):
            values = 10 ** random.uniform(-span - 1, span, [4] * 5) * (random.random([4] * 5) >= zeros)
            factors.append(bs.Factor(random.permutation(9)[:5].tolist(), values))
        network = bs.Network({f"V{v}": list("abcd") for v in range(9)}, factors, kind="markov")
        run = check((network, {}, []))
        mixed += run is not None and run.buckets["sparse"].nunique() == 2
    assert mixed > 10


def test_conflicts_are_impossible_and_minimal():
    sizes = []
    for seed in range(500):
        network, evidence, constraints = case = random_case(seed)
        if enumerated(*case)[1] is not None:
            continue

        def possible(findings, network=network, evidence=evidence):
            observed = {f: evidence[f] for f in findings if isinstance(f, str)}
            return (
                enumerated(network, observed, [f for f in findings if not isinstance(f, str)])[1] is not None
            )

        with pytest.raises(bs.ImpossibleEvidence) as raised:
            bs.infer(*case, algorithm=EXACT[seed % 5])
        conflict = raised.value.conflict
        assert all(finding in [*evidence, *constraints] for finding in conflict)
        assert not possible(conflict)
        assert all(possible([f for f in conflict if f is not dropped]) for dropped in conflict)
        sizes.append(len(conflict))
    assert {0, 1, 2} <= set(sizes)
