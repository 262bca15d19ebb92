"""The examples and figures of docs/rules.md."""

import math
import re
from pathlib import Path

import pytest

import bucketscope as bs
from bucketscope.engine.model.rules import limits
from tests.rules.support import allowed, compiled, network_of

PAGE = (Path(__file__).parents[2] / "docs" / "rules.md").read_text(encoding="utf-8")
NETWORK = network_of(
    dict.fromkeys("XYZ", ("0", "1", "2"))
    | {"Age": ("<5", "5-12", "12+")}
    | dict.fromkeys(["Risk", "Air quality"], ("low", "very high"))
)
NUMBERED = network_of(dict.fromkeys("0123", ("0", "1")))


def block(language):
    return re.search(f"```{language}\n(.*?)\n```", PAGE, re.DOTALL)[1]


@pytest.mark.parametrize(("heading", "network"), [("The language", NETWORK), ("Bare words", NUMBERED)])
def test_the_examples_allow_as_many_as_they_say(heading, network):
    section = PAGE.split(f"## {heading}")[1].split("\n## ")[0]
    examples = re.findall(r"^\| (`+)(.+)\1 \| (\d+) of (\d+) \|", section, re.MULTILINE)
    assert len(examples) >= 3
    for _, rule, passing, cells in examples:
        assert len(allowed(rule, network)) == int(passing), rule
        assert math.prod(network.cardinalities[v] for v in compiled(rule, network).scope) == int(cells), rule


def test_the_python_example_runs():
    exec(block("python"), {})


def test_the_error_is_shown_as_it_is_raised():
    with pytest.raises(bs.InputError) as caught:
        compiled(block("text").splitlines()[1].strip(), bs.load("asia"))
    assert str(caught.value) == block("text")


def test_the_limits_are_those_of_the_code():
    stated = re.findall(r"\| ([\d,]+) \| `(?:InputError|TooLarge)`", PAGE)
    assert [int(figure.replace(",", "")) for figure in stated] == [
        limits.MAX_CHARACTERS,
        limits.MAX_NAME_CHARACTERS,
        limits.MAX_DEPTH,
        limits.MAX_COMPARISONS,
        limits.MAX_DIGITS,
        limits.TABLE_LIMITS.total_cells,
    ]
    assert f"{limits.TABLE_LIMITS.whole_cells:,} cells" in PAGE
    assert f"{limits.TABLE_LIMITS.indivisible_cells:,} cells" in PAGE
