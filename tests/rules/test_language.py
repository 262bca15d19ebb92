import subprocess
import sys

import pytest

import bucketscope as bs
from tests.rules.support import allowed, compiled, network_of

NETWORK = network_of(
    {
        "Age": ["<5", "5-12", "12+"],
        "CO2": ["<7.5", ">=7.5"],
        "Dose": ["10", "0_5", "5"],
        "Level": ["10", "9", "1.0", "-1"],
        "Pick": ["Size", "big"],
        "Size": ["small", "big"],
        "Cost": ["big", "small"],
        "Air quality": ["very good", "don't know"],
        "fuel-type": ["gas", "Asy/Patch"],
        "X": ["0", "1", "2"],
        "Y": ["0", "1", "2"],
        "X-Y": ["a", "b"],
        "X'": ["a", "b"],
        "s[1]": ["a", "b"],
        "NOT": ["in", "or", "not"],
    }
)
NUMBERED = network_of({str(v): ["0", "1"] for v in range(4)})


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("Age = <5", {"<5"}),
        ("Age=<5", {"<5"}),
        ("Age<=5-12", {"<5", "5-12"}),
        ("Age in {<5,12+}", {"<5", "12+"}),
        ("Age not in [12+, '<5',]", {"5-12"}),
        ("Age=12+->Age=<5", {"<5", "5-12"}),
        ("CO2=>=7.5", {">=7.5"}),
        ("Dose < 5", {"10", "0_5"}),  # 0_5 is no number, so the declared order counts
        ("Level < 9.5", {"9", "1.0", "-1"}),
        ("Level = 1", {"1.0"}),
        ("Level = −1", {"-1"}),
        ("0 < Level ≤ 9", {"9", "1.0"}),
        ("Pick = Size", {"Size"}),
        ("Pick = `Size`", {"big big"}),
        ("Size = Cost", {"small small", "big big"}),
        ("'big' == Size", {"big"}),
        ("`Air quality` = ‘very good’", {"very good"}),
        ("`Air quality` = 'don''t know'", {"don't know"}),
        ("fuel-type=Asy/Patch", {"Asy/Patch"}),
        ("X' = a", {"a"}),
        ("s[1] in [a]", {"a"}),
        ("NOT = or", {"or"}),
        ("not NOT in {in, not}", {"or"}),
        ("NOT not in {in}", {"or", "not"}),
        ("\ufeff X\u00a0=\n1\u200b", {"1"}),
        ("X - Y = 2", {"2 0"}),
        ("-X × 2 > -1", {"0"}),
        ("0.1*X + 0.2*Y = 0.3", {"1 1"}),
        ("X = 0 or X = 1 and X = 2", {"0"}),
        ("not X = 0 and X < 2", {"1"}),
        ("X = 0 or X = 1 implies X = 1", {"1", "2"}),
        ("X = 0 -> X = 1 -> X = 2", {"0", "1", "2"}),
        ("AllDiff(X, Y) AND X + Y = 1", {"0 1", "1 0"}),
    ],
)
def test_meaning(rule, expected):
    assert allowed(rule, NETWORK) == expected


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("0 = 1", {"1"}),
        ("0 = `1`", {"0 0", "1 1"}),
        ("0 != 3", {"0 1", "1 0"}),
        ("2 in {0}", {"0"}),
        ("alldiff(0, 1)", {"0 1", "1 0"}),
        ("`0` + `1` = 2", {"1 1"}),
        ("`0` + 1 = `1`", {"0 1"}),
    ],
)
def test_names_that_are_digits(rule, expected):
    assert allowed(rule, NUMBERED) == expected


@pytest.mark.parametrize(
    ("network", "marked", "words"),
    [
        (NETWORK, "^", "the rule ends"),
        (NETWORK, "Size = ^", "Expected a name"),
        (NETWORK, "Size^", "For example: Size = small."),
        (NETWORK, "(Size = big^", "')'"),
        (NETWORK, "Size = big^)", "found ')'"),
        (NETWORK, "Size = big ^Cost = big", "'and'"),
        (NETWORK, "Size in {big^]", "'}'"),
        (NETWORK, "Size = ^'big", "closing '"),
        (NETWORK, "^Szie = big", "Did you mean 'Size'?"),
        (NETWORK, "^fuel-typo = gas", "Did you mean 'fuel-type'?"),
        (NETWORK, "Size = ^Big", "Did you mean 'big'?"),
        (NETWORK, "Size = ^Cots", "Did you mean the variable 'Cost'?"),
        (NETWORK, "Age in {<5, ^5-13}", "Did you mean '5-12'?"),
        (NETWORK, "X = ^3", "X has no state '3'"),
        (NETWORK, "Air ^quality = good", "`Air quality`"),
        (NETWORK, "`Air quality` = very ^good", "'very good'"),
        (NETWORK, "^'Size' = big", "quotes mark a state"),
        (NETWORK, "Size in {^`big`}", "backticks mark a variable"),
        (NETWORK, "^big = Size", "Put Size first"),
        (NETWORK, "Size < ^Cost", "same order"),
        (NETWORK, "X + ^Dose = 5", "Dose has '0_5'"),
        (NETWORK, "X * ^Y = 2", "only by a number"),
        (NETWORK, "^X-Y = 1", "a variable or arithmetic"),
        (NETWORK, "X != Y ^!= Level", "alldiff"),
        (NETWORK, "X = 0 <-> Y = 0 ^<-> X = 1", "parentheses"),
        (NETWORK, "alldiff(X, Y, ^X)", "twice"),
        (NETWORK, "X = 0 and\nY = ^= 1", "line 2, column 5"),
        (NETWORK, "__import__^('os').getcwd() = 1", "found '('"),
        (NUMBERED, "0 + 1 = ^2", "backticks"),
        (NUMBERED, "^2 = `0` + `1`", "a variable or a number"),
        (NUMBERED, "^9 = 1", "no variable '9'"),
        (NUMBERED, "0 < ^1 < 2", "a variable or a state"),
    ],
)
def test_a_fault_is_explained_at_its_place(network, marked, words):
    with pytest.raises(bs.InputError) as caught:
        compiled(marked.replace("^", ""), network)
    assert caught.value.position == marked.index("^")
    assert words in str(caught.value)


def test_the_caret_stands_under_the_fault_in_a_long_rule():
    with pytest.raises(bs.InputError) as caught:
        compiled("X = 1 or\t" * 50 + "Oops = 1" + " or X = 1" * 50, NETWORK)
    _, shown, caret = str(caught.value).splitlines()
    assert len(shown) < 100
    assert shown[caret.index("^") :].startswith("Oops")


@pytest.mark.parametrize("sample", ["asia", "insurance", "water", "mildew", "hailfinder", "munin1"])
def test_published_names_need_no_quotes(sample):
    network = bs.load(sample)
    for variable in network.variables:
        for state in network.states(variable):
            assert allowed(f"{variable}={state}", network) == {state}


def test_lark_waits_for_the_first_rule():
    script = "import sys, bucketscope.engine.model.rules.quoting; sys.exit('lark' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
