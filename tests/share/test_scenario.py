import base64
import gzip
import itertools
import json
import math
import random
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import bucketscope as bs
from bucketscope.apps.share import link as links
from bucketscope.apps.share.scenario import SCREEN_NAMES
from bucketscope.apps.upload_files import read_upload

FILE = Path(__file__).with_name("version-1.scenario.json")
LINK = Path(__file__).with_name("version-1.link.txt").read_text().strip()
START = {"format": "bucketscope scenario", "version": 1, "model": "asia"}


def tables(network):
    return [(factor.scope, factor.values.tolist()) for factor in network.factors]


def packed(data):
    return base64.urlsafe_b64encode(zlib.compress(data)).decode()


@pytest.mark.parametrize("kept", [FILE, LINK], ids=["file", "link"])
def test_version_1_still_opens(kept):
    scenario = bs.load_scenario(kept)
    query = scenario.query
    assert [finding.text for finding in query.findings] == [
        "`$x_1$` != `<b>x</b>`",
        "Seen = yes",
        'table(a"b, Last)',
        "Last in {a, b}",
        'a"b ~ {lo: 0.3, hi: 0.1}',
    ]
    assert (query.algorithm, query.order[:3], scenario.step) == ("elim-sparse", ("Seen", "Last", "$x_1$"), 4)
    assert scenario.layout["network"]["moved"] == {"<b>x</b>": [-40, -330]}
    px, pq, pd, pl, ps = (table["rows"] for table in json.loads(FILE.read_bytes())["model"]["tables"])
    joint = sum(
        px[0][x] * pq[x][q] * pd[q][d] * pl[d][last] * ps[last][1] * (0.3, 0.1)[q]
        for x, q, d, last in itertools.product(range(3), range(2), range(3), range(2))
        if x != d and (q, last) != (0, 1)
    )
    assert bs.infer(**query.arguments).log10_z == pytest.approx(math.log10(joint))


@pytest.mark.parametrize("seed", range(12))
def test_every_bit_and_name_comes_back(seed, tmp_path):
    rng = np.random.default_rng(seed)
    odd = ["<b>x</b>", 'a"b', "$x_1$", "=1+1", "a&b#c", "日本 😀", "\\n\n", "findings"]
    names = list(map(str, rng.permutation(odd)[:5]))
    states = {name: odd[: rng.integers(1, 4)] for name in names}
    factors = []
    for child in range(5):
        scope = (*map(int, rng.permutation(child)[:2]), child)
        shape = [len(states[names[v]]) for v in scope]
        values = rng.random(shape) * 10.0 ** rng.integers(-320, 300, shape) * (rng.random(shape) > 0.2)
        factors.append(bs.Factor(scope, values))
    kind = ("bayesian", "markov")[seed % 2]
    factors += [bs.Factor((), 2.5)] * (kind == "markov")
    network = bs.Network(states, factors, kind=kind, name="asia", positions={names[0]: (0.1, -2)})
    evidence = {names[0]: dict(zip(states[names[0]], rng.random(3), strict=False)), names[1]: odd[0]}
    scenario = bs.Scenario.of(network, evidence, order=names[::-1], estimating=True, step=0, screen="compare")
    scenario.save(path := tmp_path / "odd.scenario.json")
    for back in (bs.load_scenario(path), bs.load_scenario(scenario.link("https://example.org/app#old"))):
        own = back.query.network
        assert (own.names, own.state_names, own.kind) == (network.names, network.state_names, kind)
        assert (tables(own), own.positions) == (tables(network), network.positions)
        assert (back.query.findings, back.query.order) == (scenario.query.findings, tuple(names[::-1]))
        assert (back.query.estimating, back.step, back.screen) == (True, 0, "compare")


def test_a_sample_goes_by_name_and_a_large_model_only_as_a_file():
    network = bs.load("insurance")
    assert "#scenario=1&model=insurance&query=" in bs.Scenario.of(network).link()
    large = bs.Scenario.of(bs.grid(20, seed=5))
    with pytest.raises(bs.InputError, match=r"over the limit of 8,000\. Save the scenario as a file"):
        large.link()
    assert tables(bs.Scenario.from_plain(json.loads(large.text())).query.network) == tables(
        large.query.network
    )


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: gzip.compress(text.encode()),
    ],
    ids=["bom", "utf-16 and crlf", "gzip"],
)
def test_a_file_opens_however_it_was_saved_or_named(saved):
    upload = read_upload([("homework (1).txt", saved(FILE.read_text(encoding="utf-8")))], bs.load("asia"))
    assert upload.scenario.to_plain() == bs.load_scenario(FILE).to_plain()


def test_nothing_in_a_scenario_is_taken_for_a_path(tmp_path):
    bs.save(bs.load("asia"), model := tmp_path / "asia.bif")
    (order := tmp_path / "asia.ord").write_text("8 0 1 2 3 4 5 6 7")
    (evidence := tmp_path / "asia.evid").write_text("1 0 0")
    bs.infer(bs.load(str(model)), evidence=str(evidence), order=str(order))
    for field, path, message in [
        ("model", model, "never a file's name"),
        ("order", order, "no ordering heuristic"),
        ("findings", evidence, "findings: Expected `array"),
    ]:
        with pytest.raises(bs.InputError, match=message):
            bs.Scenario.from_plain(START | {field: str(path)})
    with pytest.raises(bs.InputError, match="never a file's name"):
        bs.load_scenario(f"#scenario=1&model={model}&query={packed(b'{}')}")


@pytest.mark.parametrize(
    ("before", "after", "message"),
    [
        ('"version": 1', '"version": 2', "version 2 of the format, from a newer bucketscope"),
        ('"version": 1', '"version": "1"', "version is missing or damaged"),
        ("bucketscope scenario", "bucketscope run", "not a scenario"),
        ('"step": 4,', '"step": 4', "Line 16, column 3 is not valid JSON"),
        ('"step": 4', '"step": 4, "step": 5', "'step' is given twice"),
        ('"step": 4', '"stpe": 4', "unknown field `stpe`"),
        ('"step": 4', '"step": -4', "step: Expected `int` >= 0"),
        ('"elim-sparse"', '"neurobe"', "no algorithm 'neurobe'"),
        ('"state": "yes"', '"state": "Yes"', "findings[1]: Seen has no state 'Yes'. Did you mean 'yes'?"),
        ('"state": "yes"', '"state": "yes", "rule": "x"', "findings[1]: A finding is"),
        ('"variable": "Last"', '"variable": "Seen", "state": "no"}, {"variable": "Last"', "observed twice"),
        ('"lo": 0.3, ', "", 'likelihoods of a"b leave out lo'),
        ("[[1, 0, 1], [1, 1, 1]]", "[[1, 0], [1, 1]]", "needs an array of shape (2, 3)"),
        ('["Seen", "Last",', '["Seen", "Seen",', "lists Seen twice"),
        ("[0.25, 0.75]", "[0.25, 0.95]", 'Row 3 of P(a"b | <b>x</b>) sums to 1.2'),
        ("[0.25, 0.75]", "[0.25, NaN]", "not finite"),
        ("[0.25, 0.75]", '[0.25, "0.75"]', "model.tables[1].rows[2][1]: Expected `float`"),
        ("[0.25, 0.75]", "[0.25, 0.5, 0.25]", "needs 2 numbers in each row"),
        ('"selected": "a\\"b"', '"selected": "ab"', "layout: There is no variable 'ab'"),
        ('"layout": {', '"layout": {"compare": {"cost": {"n": 900}},', "n is from 2 to 300, not 900"),
        ('"layout": {', '"layout": {"compare": {"query": {"algorithms": ["wbm"]}},', "Did you mean 'wmb'?"),
        ("<i>odd</i>", "\\ud800", "broken character"),
    ],
)
def test_a_hand_edited_file_says_what_is_wrong(before, after, message, tmp_path):
    (path := tmp_path / "mine.json").write_text(FILE.read_text("utf-8").replace(before, after), "utf-8")
    with pytest.raises(bs.InputError, match=r"mine\.json cannot be opened") as refusal:
        bs.load_scenario(path)
    assert message in str(refusal.value)


def test_a_link_or_file_cut_anywhere_is_refused():
    for end in range(LINK.index("#"), len(LINK)):
        with pytest.raises(bs.InputError, match=r"cut short|missing or damaged"):
            bs.load_scenario(LINK[:end])
    data, asia = FILE.read_text(encoding="utf-8").rstrip(), bs.load("asia")
    for end in range(1, len(data), 13):
        with pytest.raises(bs.InputError, match="cut short"):
            read_upload([("cut.json", data[:end].encode())], asia)


def test_a_link_may_be_wrapped_but_not_newer_or_a_bomb():
    wrapped = "\r\n".join(LINK[start : start + 72] for start in range(0, len(LINK), 72))
    assert bs.load_scenario(f" {wrapped}.\n").to_plain() == bs.load_scenario(FILE).to_plain()
    with pytest.raises(bs.InputError, match="newer bucketscope"):
        bs.load_scenario("#scenario=2&anything=new")
    with pytest.raises(bs.InputError, match="over the limit of 16 MiB"):
        bs.load_scenario(f"#scenario=1&model=asia&query={packed(b' ' * links.MAX_UNPACKED + b'{}')}")


def test_any_value_anywhere_opens_or_is_refused_cleanly():
    def places(node):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield node, key
            if isinstance(node[key], dict | list):
                yield from places(node[key])

    rng, refused = random.Random(0), 0
    strays = [None, True, -1, 10**400, math.inf, "", "Seen", [], [[]], [None], ["Last"], {}, {"a": {}}]
    for _ in range(600):
        plain = json.loads(FILE.read_bytes())
        node, key = rng.choice(list(places(plain)))
        node[key] = rng.choice(strays)
        try:
            scenario = bs.Scenario.from_plain(plain)
        except bs.InputError:
            refused += 1
        else:
            assert bs.load_scenario(scenario.link()).to_plain() == scenario.to_plain()
    assert 400 < refused < 600


def test_an_app_takes_and_gives_its_whole_view():
    from bucketscope.apps.shell import SCREENS, App

    assert tuple(SCREENS) == SCREEN_NAMES
    app = App(bs.explore().session)
    before = app.scenario.query
    # Approximate would otherwise swap the untouched default network for its own example.
    app.scenario = bs.Scenario(replace(before), 2, {"approximate": {"algorithm": "wmb"}}, "approximate")
    assert (app.scenario.query.network.name, app.scenario.step) == ("asia", 2)
    assert app.screens["approximate"].bench.setup.algorithm == "wmb"
    app.scenario = scenario = bs.load_scenario(FILE)
    assert app.scenario.to_plain() == scenario.to_plain()
    app.scenario = LINK
    assert app.scenario.query.network is scenario.query.network
    app.session.undo()
    app.session.undo()
    assert (app.scenario.query.network, app.scenario.layout) == (before.network, {})


def test_the_command_opens_a_scenario(capsys):
    from bucketscope.apps.cli.main import main
    from bucketscope.apps.cli.options import Observed
    from bucketscope.apps.cli.serve import _page

    assert _page(str(FILE), Observed())().scenario.to_plain() == bs.load_scenario(FILE).to_plain()
    assert main([str(FILE), "-e", "Seen=no"]) == 2 and "its own findings" in capsys.readouterr().err
