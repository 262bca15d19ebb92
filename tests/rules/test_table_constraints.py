import numpy as np
import pytest

from bucketscope import Constraint, InputError
from tests.rules.support import allowed, compiled, network_of

NETWORK = network_of({"Size": ["small", "big"], "3": ["a", "b", "c"]})


@pytest.mark.parametrize("dtype", [bool, int, float])
def test_axes_follow_the_given_names(dtype):
    cells = np.array([[0, 0, 1], [1, 0, 0]], dtype=dtype)
    assert allowed(Constraint.table(["Size", "3"], cells), NETWORK) == {"small c", "big a"}
    assert allowed(Constraint.table([3, "Size"], cells.T), NETWORK) == {"c small", "a big"}


def test_later_changes_to_the_array_do_not_reach_the_constraint():
    cells = np.array([True, False])
    constraint = Constraint.table("Size", cells)
    cells[1] = True
    assert allowed(constraint, NETWORK) == {"small"}


@pytest.mark.parametrize(
    ("variables", "cells", "words"),
    [
        (["Size", "3"], np.ones((3, 2)), r"shape \(2, 3\)"),
        (["Size", "3"], np.ones(6), "an axis per variable"),
        (["Size", "3"], [[1, 1, 1], [1]], "differ in length"),
        (["Size"], [0.5, 1], "only True and False"),
        (["Size"], ["False", "True"], "only True and False"),
        (["Size"], [None, True], "only True and False"),
        (["Size", "Size"], np.eye(2), "twice"),
        ({"Size", "3"}, np.ones((2, 3)), "axes' order"),
        ([], True, "at least one"),
        (["Szie"], [1, 0], "Did you mean 'Size'"),
    ],
)
def test_a_bad_table_is_refused(variables, cells, words):
    with pytest.raises(InputError, match=words):
        compiled(Constraint.table(variables, cells), NETWORK)


def test_a_constraint_is_text_or_a_table():
    with pytest.raises(InputError, match="not dict"):
        compiled({"Size": "big"}, NETWORK)
