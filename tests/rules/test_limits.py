import random

import pytest

from bucketscope import InputError, TooLarge
from tests.rules.support import allowed, compiled, network_of

BITS = [f"X{i}" for i in range(400)]
NETWORK = network_of(dict.fromkeys(BITS, ("0", "1")))


def alternating(levels):
    return "".join(f"X{i} = 1 {'and' if i % 2 else 'or'} (" for i in range(levels)) + "X0 = 0" + ")" * levels


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("X0 = 1 or " * 10**6, "100,000 characters"),
        ("X" * 5000 + " = 1", "1,000 characters"),
        ("(" * 5000 + "X0 = 1" + ")" * 5000, "100 levels"),
        (alternating(101), "100 levels"),
        ("X0 = 1 -> not (X1 = 1 or X2 = 1 and not (" * 40 + "X0 = 1" + "))" * 40, "100 levels"),
        (f"alldiff({', '.join(BITS)})", "50,000 comparisons"),
        ("1e99 * " * 1000 + "X0 = 1", "100 digits"),
        ("X0 + X1 < 1e999", "100 digits"),
    ],
    ids=lambda text: text[:20],
)
def test_past_a_limit_the_message_states_it(rule, words):
    with pytest.raises(InputError, match=words) as caught:
        compiled(rule, NETWORK)
    assert len(str(caught.value)) < 400


def test_the_deepest_rule_compiles():
    assert len(compiled(alternating(100), NETWORK).scope) == 100
    assert allowed("not " * 5001 + "X0 = 1", NETWORK) == {"0"}


def test_a_sum_whose_running_totals_all_differ_is_too_large():
    weights = random.Random(0).sample(range(10**9), 40)
    terms = " + ".join(f"{weight} * X{i}" for i, weight in enumerate(weights))
    with pytest.raises(TooLarge, match="rounder coefficients"):
        compiled(f"{terms} <= {sum(weights) // 2}", NETWORK)


def test_a_rule_stays_whole_up_to_the_limit_and_then_has_small_tables():
    assert len(compiled(" or ".join(f"{x} = 1" for x in BITS[:14]), NETWORK).factors) == 1
    clause = compiled(" or ".join(f"{x} = 1" for x in BITS), NETWORK)
    assert max(factor.values.size for factor in clause.factors) == 8
    total = compiled(" + ".join(BITS) + " <= 2", NETWORK)
    assert max(map(len, total.auxiliaries)) <= 4


def test_more_single_state_variables_than_numpy_has_axes():
    network = network_of(dict.fromkeys(BITS[:100], ("1",)))
    for total, holds in [(100, True), (99, False)]:
        factors = compiled(" + ".join(network.names) + f" = {total}", network).factors
        assert all(factor.values.any() for factor in factors) == holds
