"""Long rules through `bs.infer`, against closed forms."""

import math

import numpy as np
import pytest

import bucketscope as bs

BITS = [f"X{i}" for i in range(30)]
SUM = " + ".join(BITS)
CHANCE = 0.2


def independent(names, states, prior):
    factors = [bs.Factor((v,), prior) for v in range(len(names))]
    return bs.Network(dict.fromkeys(names, states), factors, kind="bayesian")


COINS = independent(BITS, ["0", "1"], [1 - CHANCE, CHANCE])


def binomial(totals, coins=30):
    return sum(
        math.comb(coins, k) * CHANCE**k * (1 - CHANCE) ** (coins - k) for k in totals if 0 <= k <= coins
    )


@pytest.fixture(params=["auto", "elim-bel", "elim-cpe", "elim-pd", "elim-sparse"])
def algorithm(request):
    return request.param


@pytest.fixture(params=["auto", "as listed", "reversed", "shuffled"])
def infer(request, algorithm):
    def run(network, *constraints, evidence=None):
        names = network.variables
        shuffled = np.random.default_rng(0).permutation(names).tolist()
        order = {"auto": "auto", "as listed": names, "reversed": names[::-1], "shuffled": shuffled}[
            request.param
        ]
        return bs.infer(network, evidence=evidence, constraints=constraints, algorithm=algorithm, order=order)

    return run


@pytest.mark.parametrize(
    ("rule", "totals"),
    [
        (" or ".join(f"{x} = 1" for x in BITS), range(1, 31)),
        (f"{SUM} = 12", [12]),
        (f"{SUM} <= 4", range(5)),
        (f"not (3 <= {SUM} <= 9)", [0, 1, 2, *range(10, 31)]),
        (f"{SUM} > 2 -> {' and '.join(f'{x} = 1' for x in BITS)}", [0, 1, 2, 30]),
    ],
    ids=["clause", "exactly", "at most", "outside", "nested"],
)
def test_a_rule_over_thirty_coins_follows_the_binomial(infer, rule, totals):
    run = infer(COINS, rule)
    assert run.log10_z == pytest.approx(math.log10(binomial(totals)), abs=1e-9)
    assert list(run.marginals) == list(run.domains) == BITS
    heads = CHANCE * binomial([k - 1 for k in totals], coins=29) / binomial(totals)
    assert [run.marginals[x]["1"] for x in BITS] == pytest.approx([heads] * 30, abs=1e-9)


def test_two_chains_and_an_observation(infer):
    run = infer(COINS, f"{SUM} >= 3", f"{SUM} <= 5", evidence={"X7": "1"})
    assert run.log10_z == pytest.approx(math.log10(CHANCE * binomial([2, 3, 4], coins=29)), abs=1e-9)


def test_a_long_alldiff_counts_arrangements(infer):
    network = independent(list("ABCDEFG"), list("tuvwxyz"), np.full(7, 1 / 7))
    run = infer(network, "alldiff(A, B, C, D, E, F, G)", evidence={"A": "t"})
    assert run.log10_z == pytest.approx(math.log10(math.factorial(6) / 7**7), abs=1e-9)
    assert [run.marginals["G"][state] for state in "tu"] == pytest.approx([0, 1 / 6])


def test_propagation_passes_along_a_chain():
    clause = " or ".join(f"{x} = 1" for x in BITS)
    evidence = {x: "0" for x in BITS if x != "X11"}
    run = bs.infer(COINS, evidence=evidence, constraints=[clause], algorithm="elim-pd")
    assert list(run.domains["X11"]) == ["1"]


def test_a_short_alldiff_prunes_what_its_pairs_would_not():
    network = independent(list("ABC"), list("xyz"), np.full(3, 1 / 3))
    evidence = {"A": {"x", "y"}, "B": {"x", "y"}}
    run = bs.infer(network, evidence=evidence, constraints=["alldiff(A, B, C)"], algorithm="elim-pd")
    assert list(run.domains["C"]) == ["z"]


def test_an_impossible_chain_is_named_as_typed(algorithm):
    with pytest.raises(bs.ImpossibleEvidence) as caught:
        bs.infer(COINS, evidence={"X3": "0"}, constraints=["X0 <= X1", f"{SUM} = 30"], algorithm=algorithm)
    assert set(caught.value.conflict) == {"X3", f"{SUM} = 30"}
