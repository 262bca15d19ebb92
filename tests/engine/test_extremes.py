import itertools
import math
import threading
import time

import numpy as np
import pytest

import bucketscope as bs
from tests.engine.oracle import EXACT


def clique(count, table):
    states = {f"X{v}": [str(s) for s in range(len(table))] for v in range(count)}
    return bs.Network(
        states, [bs.Factor(pair, table) for pair in itertools.combinations(range(count), 2)], kind="markov"
    )


@pytest.mark.parametrize("algorithm", EXACT)
@pytest.mark.parametrize("relayed", [False, True])
def test_two_halves_of_the_evidence_pull_opposite_ways(algorithm, relayed):
    """Each half alone takes the odds to 1e-1200, and they cancel."""
    states = {name: ["a", "b"] for name in ["Cause", "Left", "Right", *(f"Sign{i}" for i in range(800))]}
    factors = [bs.Factor((0,), [0.3, 0.7]), bs.Factor((0, 1), np.eye(2)), bs.Factor((0, 2), np.eye(2))]
    factors += [
        bs.Factor((relayed * (1 + i // 400), 3 + i), [0.999, 0.001, 0.001, 0.999]) for i in range(800)
    ]
    evidence = {f"Sign{i}": "ab"[i // 400] for i in range(800)}
    run = bs.infer(bs.Network(states, factors, kind="bayesian"), evidence, algorithm=algorithm)
    assert run.log10_z == pytest.approx(400 * math.log10(0.999 * 0.001), abs=1e-9)
    assert [run.marginals[name]["a"] for name in ("Cause", "Left", "Right")] == pytest.approx([0.3] * 3)


@pytest.mark.parametrize("algorithm", ["auto", "elim-sparse"])
def test_tuples_wider_than_a_word_in_a_table_too_large_to_exist(algorithm):
    run = bs.infer(clique(70, np.diag([1.0, 1.0, 1.001])), algorithm=algorithm, memory=5e6)
    heavy = 1.001 ** math.comb(70, 2)
    assert run.buckets.cells.max() == 3**70
    assert set(run.stored[:60]) == {3}
    assert run.log10_z == pytest.approx(math.log10(2 + heavy))
    assert run.marginals["X40"]["2"] == pytest.approx(heavy / (2 + heavy))


@pytest.mark.parametrize("algorithm", EXACT)
def test_a_wide_model_is_refused_with_its_width_and_need(algorithm):
    with pytest.raises(bs.TooLarge, match=r"width 59.*budget is 2 GB.*Try") as raised:
        bs.infer(clique(60, [[1, 2], [2, 1]]), algorithm=algorithm)
    assert raised.value.width == 59
    assert raised.value.bytes >= 8 * 2**59


@pytest.mark.parametrize("algorithm", ["auto", "elim-sparse"])
def test_tuples_are_checked_as_they_grow(algorithm):
    with pytest.raises(bs.TooLarge, match="at least") as raised:
        bs.infer(clique(60, [[1, 1, 1], [1, 1, 1], [1, 1, 0]]), algorithm=algorithm, memory=1e7)
    assert 1e7 < raised.value.bytes < 1e8


def test_the_budget_comes_from_the_environment(monkeypatch):
    monkeypatch.setenv("BUCKETSCOPE_MEMORY", "1e4")
    with pytest.raises(bs.TooLarge, match="10 kB"):
        bs.infer(clique(14, [[1, 2], [2, 1]]))
    assert bs.infer(clique(14, [[1, 2], [2, 1]]), memory=1e7).marginals["X0"]["0"] == pytest.approx(0.5)


def test_a_run_can_be_watched_and_cancelled_from_another_thread():
    progress = bs.Progress()

    def cancel_once_under_way():
        while not progress.fraction:
            time.sleep(0.001)
        progress.cancel()

    threading.Thread(target=cancel_once_under_way, daemon=True).start()
    with pytest.raises(bs.Cancelled):
        bs.infer(clique(26, [[1, 2], [2, 1]]), progress=progress)
    assert 0 < progress.fraction < 1
