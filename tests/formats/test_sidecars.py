"""Evidence and order files."""

import gzip
import re

import pytest

import bucketscope as bs
from bucketscope.engine.formats.evidence import read_evidence
from bucketscope.engine.formats.order import read_order
from tests.formats.examples import GARDEN_BIF, GARDEN_UAI


@pytest.fixture
def garden(write):
    return bs.load(write(GARDEN_BIF))


@pytest.mark.parametrize(
    ("content", "evidence"),
    [
        ("2 1 2 0 1", {"Hose": "high", "Sky": "cloudy"}),
        ("2\r\n1 2\r\n0 1\r\n", {"Hose": "high", "Sky": "cloudy"}),
        ("1\n2 1 2 0 1", {"Hose": "high", "Sky": "cloudy"}),
        ("# seen\nEVID\n1\n1 2 0", {"Lawn": "wet"}),
        ("1 1 0", {"Hose": "off"}),
        (gzip.compress(b"1 1 0", mtime=0), {"Hose": "off"}),
        ("0", {}),
        ("1\n0", {}),
    ],
)
def test_evidence(write, garden, content, evidence):
    assert read_evidence(write(content, "seen.evid"), garden) == evidence


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2\n1 0 0\n1 0 1", "line 1: the file holds 2 samples"),
        ("1\n3 0", "line 2: an observed variable must be a whole number from 0 to 2, not 3"),
        ("1\n0 2", "line 2: the state of variable Sky must be a whole number from 0 to 1, not 2"),
        ("2\n0 0\n0 1", "line 3: variable Sky is observed as both clear and cloudy"),
        ("3\n0 0\n1 1", "line 3: the file ends early"),
        ("1\n0 0\n1 1", "line 3: the file goes on"),
        ("1\nSky clear", "line 2: 'Sky' is not a number"),
    ],
)
def test_faulty_evidence(write, garden, text, cause):
    with pytest.raises(bs.InputError, match=re.escape(f"seen.evid, {cause}")):
        read_evidence(write(text, "seen.evid"), garden)


@pytest.mark.parametrize(
    "text",
    [
        "# \r\n3\r\n2\r\n0\r\n1\r\n",
        "an order; first row = <#vars> <width>\n3 2\n2\n0\n1",
        "3 2 0 1",
        "2 0 1",
        "2\n0\n1",
        "Lawn\nSky\nHose\n",
        'Lawn, "Sky", Hose  # first to last',
    ],
)
def test_order(write, garden, text):
    path = write(text, "order.txt")
    assert read_order(path, garden) == ["Lawn", "Sky", "Hose"]
    if "Lawn" not in text:
        assert read_order(path, bs.load(write(GARDEN_UAI, "model.uai"))) == ["2", "0", "1"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Lawn\nSkie\nHose", "line 2: there is no variable 'Skie'. Did you mean 'Sky'?"),
        ("Lawn\nSky\nLawn", "line 3: variable Lawn is listed twice"),
        ("#\n3\n2\n0\n7", "line 5: there is no variable 7"),
        ("#\n3\n2\n0", "line 2: the file announces 3 variables but lists 2"),
        ("2x\n0\n1", "line 1: there is no variable '2x'"),
    ],
)
def test_faulty_order(write, garden, text, cause):
    with pytest.raises(bs.InputError, match=re.escape(f"order.txt, {cause}")):
        read_order(write(text, "order.txt"), garden)


def test_infer_takes_both_as_paths(write, garden):
    run = bs.infer(
        garden,
        evidence=write("1 2 0", "wet.evid"),
        order=write("Hose Lawn Sky", "order.txt"),
        algorithm="elim-bel",
    )
    clear, cloudy = 0.75 * (0.375 * 0.2 + 0.125 * 0.3), 0.25 * (0.5 * 0.4 + 0.375 * 0.5 + 0.125 * 0.9)
    assert 10**run.log10_z == pytest.approx(clear + cloudy)
    assert [name for name in run.buckets.variable if name != "Lawn"] == ["Hose", "Sky"]
