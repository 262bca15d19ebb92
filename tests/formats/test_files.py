"""What holds for a file of any format: bytes, names, limits and damage."""

import gzip
import random
import re

import pytest

import bucketscope as bs
from bucketscope.engine.formats import limits
from bucketscope.engine.formats.files import parse_network
from bucketscope.engine.formats.source import Source
from tests.formats.examples import GARDEN_BIF, GARDEN_TABLES, GARDENS, edited, tables
from tests.formats.fuzz import mutated

every_format = pytest.mark.parametrize(("extension", "text"), GARDENS.items(), ids=list(GARDENS))


@every_format
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_however_it_was_saved(write, text, extension, line_end, encoding):
    data = text.replace("\n", line_end).encode(encoding)
    for content, name in (
        (data, f"A{extension.upper()}"),
        (data, f"b{extension}.txt"),
        (data, f"unpacked-by-a-browser{extension}.gz"),
        (gzip.compress(data), f"c{extension}.GZ"),
    ):
        assert tables(bs.load(write(content, name))) == GARDEN_TABLES


@pytest.mark.parametrize(
    ("state", "encoding"),
    [
        *((state, "utf-8") for state in ("≥5", "€5", "α1", "雨天", "gelée")),
        ("gelée", "cp1252"),
        ("€5", "cp1252"),
    ],
)
def test_names_keep_their_letters(write, state, encoding):
    network = bs.load(write(GARDEN_BIF.replace("cloudy", state).encode(encoding)))
    assert network.states("Sky") == ["clear", state]


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (" \n", "a.bif", "the file is empty"),
        (bytes(range(256)), "a.bif", "this is not text"),
        (gzip.compress(GARDEN_BIF.encode(), mtime=0)[:-30], "a.bif.gz", "the compressed data is damaged"),
        ("network empty {}", "a.bif", "the file declares no variables"),
        ("a,b\n1,2", "a.csv", "this is not a network in any of BIF, DSC"),
        ("net {}", "a.NET", "the file declares no variables"),
        ("1 0 0", "a.uai.evid", "this is evidence, not a network"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_unusable_files(write, content, name, cause):
    with pytest.raises(bs.InputError, match=re.escape(f"{name}: {cause}")):
        bs.load(write(content, name))


def test_a_missing_file_or_a_folder(tmp_path):
    for path in (tmp_path / "absent.bif", tmp_path):
        with pytest.raises(bs.InputError, match=re.escape(f"{path}: ")):
            bs.load(path)


def test_the_size_limit_counts_unpacked_bytes(write, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 2**20)
    with pytest.raises(bs.InputError, match="over the limit of 1 MiB"):
        bs.load(write(gzip.compress(GARDEN_BIF.encode() + b" " * 2**20)))


@pytest.mark.parametrize("extension", [".bif", ".xmlbif", ".xdsl", ".net", ".dsc", ".dne", ".erg"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_accents_and_number_spellings(write, extension, encoding):
    text = edited(GARDENS[extension], "0.375", "3.75E-01").replace("0.25", "+.250").replace("cloudy", "gelée")
    network = bs.load(
        write(text.replace("\n", "\n\n").replace("\\\n\n", "\\\n").encode(encoding), f"a{extension}")
    )
    assert (network.states("Sky"), tables(network)) == (["clear", "gelée"], GARDEN_TABLES)


@every_format
@pytest.mark.parametrize(("limit", "most"), [("MAX_VARIABLES", 2), ("MAX_STATES", 6), ("MAX_CELLS", 16)])
def test_limits(write, monkeypatch, extension, text, limit, most):
    monkeypatch.setattr(limits, limit, most)
    with pytest.raises(bs.InputError, match="over the limit"):
        bs.load(write(text, f"a{extension}"))


@pytest.mark.parametrize(
    "text",
    ["bnet a {" * 9999, "net {" * 101 + "}" * 101, "<BIF>" * 101 + "</BIF>" * 101, "<smile>" * 9999],
    ids=len,
)
def test_the_nesting_limit(write, text):
    with pytest.raises(bs.InputError, match="line 1: the file is over the limit of 100 levels"):
        bs.load(write(text))


@every_format
@pytest.mark.filterwarnings("ignore::bucketscope.InputWarning")
def test_damage_gives_a_network_or_an_error_that_names_the_file(text, extension):
    draw, refused = random.Random(0), 0
    for damaged in [
        *(text[:end] for end in range(1, len(text), 3)),
        *(mutated(text, draw) for _ in range(400)),
    ]:
        try:
            parse_network(Source(f"a{extension}", damaged))
        except bs.InputError as fault:
            assert str(fault).startswith(f"a{extension}")
            refused += 1
    assert refused > 200
