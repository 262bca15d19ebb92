"""What holds for a file of any format: bytes, names, limits and damage."""

import gzip
import random
import re

import pytest

import bucketscope as bs
from bucketscope.engine.formats import limits
from tests.formats.examples import GARDEN_BIF, GARDEN_TABLES, GARDEN_UAI, tables

either_format = pytest.mark.parametrize(
    ("text", "extension"), [(GARDEN_BIF, ".bif"), (GARDEN_UAI, ".uai")], ids=["bif", "uai"]
)


@either_format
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


@either_format
@pytest.mark.filterwarnings("ignore::bucketscope.InputWarning")
def test_damage_gives_a_network_or_an_error_that_names_the_file(write, text, extension):
    draw = random.Random(0)
    scraps = [*'(){}[];,|"#/*-.e09 \n', "", "//", "/*", "table", "default", "property", "1e99", "nan", "٣"]
    refused = 0
    for _ in range(400):
        start = draw.randrange(len(text))
        path = write(
            text[:start] + draw.choice(scraps) + text[start + draw.choice([0, 1, 9]) :], f"a{extension}"
        )
        try:
            bs.load(path)
        except bs.InputError as fault:
            assert str(fault).startswith(str(path))
            refused += 1
    assert refused > 200
