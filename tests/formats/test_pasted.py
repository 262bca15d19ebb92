import re

import pytest

import bucketscope as bs
from bucketscope.engine.formats.pasted import parse_table

STATES, PARENTS = ["wet", "dry"], {"Sky": ["clear", "cloudy"], "Hose": ["off", "on"]}
TABLE = [[0, 1], [0.25, 0.75], [0.5, 0.5], [0.875, 0.125]]


@pytest.mark.parametrize(
    "text",
    [
        "0\t1\r\n0.25\t0.75\r\n0.5\t0.5\r\n0.875\t0.125\r\n",
        "0;1\n0,25;0,75\n0,5;0,5\n0,875;0,125",
        "0,1\n0.25, 0.75\n.5,.5\n0.875,1.25E-1",
        '0,1\n"0,25","0,75"\n"0,5","0,5"\n"0,875","0,125"',
        "0  1\n0,25 0,75\n1/2 1/2\n7/8 1/8",
        "0%\t100%\n25 %\t75\xa0%\n50%\t50%\n87,5%\t12,5%",
        "Table 1\t\t\n\n\tdry\twet\n\t1\t0\n\t0.75\t0.25\n\n\t0.5\t0.5\n\t0.125\t0.875",
        "Hose;Sky;WET;DRY\non;cloudy;0,875;0,125\non;clear;0,25;0,75\noff;clear;0;1\noff;cloudy;0,5;0,5",
        "clear\toff\t0\t1\n\ton\t0.25\t0.75\ncloudy\toff\t0.5\t0.5\n\ton\t0.875\t0.125",
        "clear, on\t0.25\t0.75\nclear, off\t0\t1\ncloudy, off\t0.5\t0.5\ncloudy, on\t0.875\t0.125",
        "Sky\tclear\t\tcloudy\t\nHose\toff\ton\toff\ton\nwet\t0\t0.25\t0.5\t0.875\ndry\t1\t0.75\t0.5\t0.125",
    ],
)
def test_a_whole_table(text):
    assert parse_table(text, STATES, PARENTS).tolist() == TABLE


def test_states_that_look_like_numbers():
    assert parse_table("A\t1\t0\n1\t0\t1\n0\t1\t0", ["0", "1"], {"A": ["0", "1"]}).tolist() == [
        [0, 1],
        [1, 0],
    ]
    assert parse_table("0\t1\n1\t0", ["0", "1"], {"A": ["0", "1"]}).tolist() == [[0, 1], [1, 0]]


@pytest.mark.parametrize(
    "text", ["0.25\n0.75", "0,25 0,75", "dry;75%\nwet;25%", "P(Lawn=wet),P(Lawn=dry)\n.25,.75"]
)
def test_a_prior_in_a_row_or_a_column(text):
    assert parse_table(text, STATES).tolist() == [[0.25, 0.75]]


def test_a_block_of_any_shape():
    assert parse_table("0,5").tolist() == [[0.5]]
    assert parse_table("\ta\tb\nx\t0,5\t20%").tolist() == [[0.5, 0.2]]


def test_only_the_shape_settles_what_a_lone_comma_means():
    assert parse_table("0,1", STATES).tolist() == [[0, 1]]
    with pytest.raises(bs.TableError, match="decimal comma or could separate"):
        parse_table("0,1")


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("0\t1\n\n0.5\tO.5", (2, 1), "Row 3, column 2: 'O.5' is not a number"),
        ("0\t1\n0.5\t", (1, 1), "the cell is empty"),
        ("0\t1\n40\t60", (1, 0), "write 40%"),
        ("0\t1\n1/0\t1", (1, 0), "not a probability"),
        ("0\t1", (0, 0), "needs 2 rows of numbers, not 1"),
        ("0\n1", (0, 0), "needs 2 numbers"),
        ("dyr\twet\n0\t1\n0\t1", (0, 0), "Did you mean 'dry'"),
        ("clear\t0\t1\nclear\t0\t1", (1, 0), "given twice"),
        ("clear\t0\t1\nrainy\t0\t1", (1, 0), "no state 'rainy'"),
        (" \n", (None, None), "empty"),
    ],
)
def test_a_fault_has_its_cell(text, place, cause):
    with pytest.raises(bs.TableError, match=re.escape(cause)) as fault:
        parse_table(text, STATES, {"Sky": PARENTS["Sky"]})
    assert (fault.value.row, fault.value.column) == place
