"""Buckets of many blocks, alone and on threads, against NumPy's einsum."""

import gc
import math
import subprocess
import sys
import threading

import numpy as np
import pytest
from numba.core.runtime import _nrt_python, rtsys

import bucketscope as bs
from bucketscope.engine.exact import team
from bucketscope.engine.exact.blocks import block_shape


def wide_case(seed, power=1):
    """A Markov network whose first bucket holds most variables, in a few large tables and some small ones."""
    generator = np.random.default_rng(seed)
    sizes = []
    while math.prod(sizes) < 20_000:
        sizes.append(int(generator.choice([[2], [2, 3], [2, 3, 5, 7], [3, 17, 40]][seed % 4])))
    count, factors = len(sizes), []
    for share in [0.9] * (1 + seed % 3) + [0.5, 0.3, 0.1, 0.1]:
        scope = [v for v in range(count) if generator.random() < (share if v > 1 else 0.7)]
        values = generator.random([sizes[v] for v in scope]) ** power
        factors.append((scope, values * (generator.random(values.shape) < 0.95) if scope[3:] else values))
    factors += [([v], generator.random(size)) for v, size in enumerate(sizes)]
    states = {f"X{v}": list(map(str, range(size))) for v, size in enumerate(sizes)}
    network = bs.Network(states, [bs.Factor(tuple(s), values) for s, values in factors], kind="markov")
    joint = np.einsum(*[part for scope, values in factors for part in (values, scope)], range(count))
    return network, joint


def check(run, joint):
    assert run.log10_z == pytest.approx(math.log10(joint.sum()), abs=1e-10)
    marginals = [np.einsum(joint, range(joint.ndim), [v]) / joint.sum() for v in range(joint.ndim)]
    assert run.probabilities == pytest.approx(np.concatenate(marginals), abs=1e-10)


@pytest.fixture
def shares(monkeypatch):
    """Lets even small buckets have five threads, and lists the shares that each was cut into."""
    monkeypatch.setattr(team, "THREADS", 5)
    monkeypatch.setattr(team, "CELLS_PER_THREAD", 1000)
    found, original = [], team.Team._shares
    monkeypatch.setattr(team.Team, "_shares", lambda *given: found.append(original(*given)) or found[-1])
    return found


def test_one_thread_agrees_with_einsum():
    for seed in range(60):
        network, joint = wide_case(seed)
        check(bs.infer(network, algorithm="elim-bel", order=network.variables), joint)


def test_threads_agree_with_einsum(shares):
    for seed in range(60):
        network, joint = wide_case(seed)
        run = bs.infer(network, order=network.variables)
        check(run, joint)
        best = np.unravel_index(joint.argmax(), joint.shape)
        assert list(run.most_probable().states.values()) == list(map(str, best))
    assert {len(cut) for cut, _ in shares} >= {2, 3, 5}
    assert any(copied for _, copied in shares)


def test_threads_work_in_logarithms_too(shares):
    in_logs = 0
    for seed in range(12):
        network, joint = wide_case(seed, power=30)
        run = bs.infer(network, order=network.variables)
        check(run, joint)
        in_logs += run.records["in_logs"][:3].sum()
    assert in_logs
    assert shares


def test_the_papers_algorithms_keep_to_one_thread(shares):
    network, _ = wide_case(0)
    bs.infer(network, algorithm="elim-pd", order=network.variables)
    assert not shares


@pytest.mark.usefixtures("shares")
@pytest.mark.parametrize("algorithm", ["auto", "elim-bel", "elim-sparse", "wmb"])
def test_a_run_leaves_no_table_or_thread_behind(algorithm):
    network, _ = wide_case(1)

    def work():
        run = bs.infer(network, algorithm=algorithm, **({"i_bound": 6} if algorithm == "wmb" else {}))
        with pytest.raises(bs.TooLarge):
            bs.infer(network, algorithm="elim-sparse", memory=1e5)
        if algorithm != "wmb":
            run.inspect(1)

    def held():
        gc.collect()
        counts = rtsys.get_allocation_stats()
        return counts.mi_alloc - counts.mi_free, threading.active_count()

    _nrt_python.memsys_enable_stats()
    try:
        work()
        before, made = held(), rtsys.get_allocation_stats().mi_alloc
        work()
        assert held() == before
        assert rtsys.get_allocation_stats().mi_alloc > made
    finally:
        _nrt_python.memsys_disable_stats()


@pytest.mark.usefixtures("shares")
@pytest.mark.parametrize(
    ("sizes", "repeats"), [([60, 3, 2500], 1), ([60, 2500, 3], 1), ([2, 5000, 2], 300), ([2, 2, 5000], 300)]
)
def test_many_states_or_inputs_keep_a_block_within_its_largest_table(sizes, repeats):
    generator = np.random.default_rng(0)
    one, other = (generator.random((sizes[0], size)) + 0.5 for size in sizes[1:])
    own = 1 + generator.random((repeats, sizes[0])) / 100
    factors = [bs.Factor((0, 1), one), bs.Factor((0, 2), other), *(bs.Factor((0,), row) for row in own)]
    states = {f"X{v}": list(map(str, range(size))) for v, size in enumerate(sizes)}
    run = bs.infer(bs.Network(states, factors, kind="markov"), order=list(states))
    check(run, np.einsum("a,ab,ac->abc", own.prod(axis=0), one, other))
    rows, width, _ = block_shape(run.plan.tree, 0)
    assert (rows + repeats) * width < 1.1 * max(one.size, other.size)


def test_a_query_can_outlive_the_main_thread():
    program = """
import threading, bucketscope as bs
def late():
    threading.main_thread().join()
    grid = bs.grid(20, 19)
    print(bs.infer(grid, query=[], order=grid.variables).kind)
threading.Thread(target=late).start()
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert done.stdout == "exact\n", done.stderr
