import random

import numpy as np
import pytest

from bucketscope import InputError
from bucketscope.engine.model.rules.compiler import compile_rule
from bucketscope.engine.model.rules.limits import TableLimits
from bucketscope.engine.model.rules.quoting import quote_state, quote_variable
from tests.rules.random_rules import STATES, random_rule
from tests.rules.support import allowed, assignments, compiled, network_of, weight_table

NETWORK = network_of(STATES)
# Past the network's own variables, as when an earlier rule has hidden ones too.
FIRST_AUXILIARY = len(STATES) + 5
LIMITS = [TableLimits(), *(TableLimits(whole_cells=cells, indivisible_cells=cells) for cells in (3, 9, 40))]


@pytest.mark.parametrize("seed", range(10))
def test_random_rules_allow_what_python_does_whole_or_chained(seed):
    rng, chained = random.Random(seed), 0
    for _ in range(20):
        rule = random_rule(rng, rng.randrange(4))
        scope = compiled(rule.text, NETWORK).scope
        expected = [rule.holds(row) for row in assignments(NETWORK, [NETWORK.names[v] for v in scope])]
        for limits in LIMITS:
            _, factors, auxiliaries = tables = compile_rule(rule.text, NETWORK, FIRST_AUXILIARY, limits)
            # A weight of exactly 1 means that the hidden variables leave Z unchanged.
            assert weight_table(NETWORK, *tables, FIRST_AUXILIARY).tolist() == expected, (rule.text, limits)
            assert all(len(set(states)) == len(states) for states in auxiliaries), rule.text
            assert limits != TableLimits() or len(factors) == 1
            chained += bool(auxiliaries)
    assert chained > 10


def test_each_hidden_variable_is_a_function_of_earlier_ones():
    rng = random.Random(0)
    for _ in range(50):
        _, factors, auxiliaries = compile_rule(random_rule(rng, 2).text, NETWORK, FIRST_AUXILIARY, LIMITS[1])
        for k, states in enumerate(auxiliaries):
            assert factors[k].scope[-1] == max(factors[k].scope) == FIRST_AUXILIARY + k
            assert np.all(factors[k].values.reshape(-1, len(states)).sum(axis=1) == 1)


def test_a_mistyped_rule_compiles_or_gets_a_position():
    rng, refused = random.Random(0), 0
    for _ in range(1500):
        text = random_rule(rng, rng.randrange(2)).text
        start = rng.randrange(len(text))
        slip = rng.choice([*"()[]{},'`=<>-+*! .", "", "not ", " in ", " or ", "<->", "1", "A", "\n"])
        text = text[:start] + slip + text[start + rng.randrange(4) :]
        try:
            compiled(text, NETWORK)
        except InputError as error:
            assert 0 <= error.position <= len(text), text
            refused += 1
    assert 750 < refused < 1500


def test_any_name_can_be_quoted():
    rng = random.Random(0)
    pieces = [*"ab1.e'\"`‘’“” <=>-+*,()[]{}!∧é\\", "not", "in", "OR", "alldiff", "->"]
    for _ in range(1000):
        variable, state, other = ("".join(rng.choices(pieces, k=rng.randint(1, 3))) for _ in range(3))
        if len({variable, state, other}) < 3:
            continue
        network = network_of({variable: [state, other], other: [state, other]})
        left = quote_variable(variable)
        assert allowed(f"{left} = {quote_state(state)}", network) == {state}
        assert allowed(f"not {left} in {{{quote_state(state)}}}", network) == {other}
        right = quote_variable(other, network.states(variable))
        assert allowed(f"{left} = {right}", network) == {f"{state} {state}", f"{other} {other}"}
