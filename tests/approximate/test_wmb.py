import numpy as np
import pytest

import bucketscope as bs
from tests.engine.oracle import enumerated, random_case


@pytest.mark.parametrize("span", [0, 100])
def test_the_bound_is_never_below_z(span):
    loose = 0
    for seed in range(400):
        case = random_case(seed, most_variables=9, span=span, zeros=[0, 0.15][seed % 2])
        log10_z = enumerated(*case)[0]
        options = {"algorithm": "wmb", "i_bound": 1 + seed % 3, "passes": [0, 1, 5, 5][seed % 4]}
        if log10_z == -np.inf:
            with pytest.raises(bs.ImpossibleEvidence):
                bs.infer(*case, **options)
            continue
        run = bs.infer(*case, **options)
        assert min([run.log10_z, *(bound for _, bound in run.bounds)]) >= log10_z - 1e-9
        assert run.kind == "upper bound" or run.log10_z == pytest.approx(log10_z, abs=1e-9)
        loose += run.log10_z > log10_z + 1e-6
    assert loose > 30


def test_without_tightening_it_is_holders_inequality():
    random = np.random.default_rng(0)
    f, g, h = random.random((3, 3, 3))
    factors = [bs.Factor((0, 1), f), bs.Factor((0, 2), g), bs.Factor((1, 2), h)]
    network = bs.Network({name: list("xyz") for name in "ABC"}, factors, kind="markov")
    run = bs.infer(network, algorithm="wmb", i_bound=2, passes=0, order=list("ABC"))
    assert run.log10_z == pytest.approx(np.log10(np.linalg.norm(f, axis=0) @ h @ np.linalg.norm(g, axis=0)))
    assert run.buckets.parts.tolist() == [2, 1, 1]


def test_passes_tighten_the_bound_and_the_best_is_kept():
    network = bs.load("grid10x10")
    exact = bs.infer(network, query=[]).log10_z
    runs = [bs.infer(network, algorithm="wmb", i_bound=4, passes=passes) for passes in (0, 1, 12)]
    gaps = [run.log10_z - exact for run in runs]
    assert gaps[0] > gaps[1] > gaps[2] > 0
    assert runs[2].log10_z == pytest.approx(min(bound for _, bound in runs[2].bounds))


def test_a_bound_of_zero_proves_a_contradiction_in_a_model_too_wide_to_solve():
    grid = bs.grid(30, 30)
    a, b, c = grid.variables[:3]
    rules = [f"{a} != {b}", f"{b} != {c}", f"{a} != {c}"]
    with pytest.raises(bs.ImpossibleEvidence):
        bs.infer(grid, constraints=rules, algorithm="wmb", i_bound=8, order=grid.variables, restarts=0)
