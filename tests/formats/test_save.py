import gzip

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bucketscope as bs
from bucketscope.engine.formats.files import network_bytes, parse_network
from bucketscope.engine.formats.source import Source
from tests.formats.examples import GARDEN_BIF, GARDEN_DNE, states, tables

KEYWORDS = ["network", "variable", "probability", "property", "table", "default", "type", "unknown"]
names = (
    st.text("ab1 ,;|(){}[]/*\\#:.<=-é≥", max_size=5)
    | st.sampled_from(KEYWORDS)
    | st.text(st.characters(min_codepoint=32, exclude_characters='"', codec="utf-8"), max_size=4)
)
xml_names = (names | st.text("<>&'\"a;", max_size=4)).filter(
    lambda n: n == n.strip() != "" and n.isprintable()
)
NAMES = {
    ".xmlbif": (xml_names, xml_names),
    ".net": (st.text("abX_", min_size=1, max_size=3), names.filter(lambda n: n and "\\" not in n)),
}


@st.composite
def networks(draw, variable_names, state_names):
    own_states = draw(
        st.dictionaries(
            variable_names, st.lists(state_names, min_size=1, max_size=3, unique=True), min_size=1, max_size=4
        )
    )
    sizes = [len(own) for own in own_states.values()]
    random = np.random.default_rng(draw(st.integers(0, 99)))
    factors = []
    for child, size in enumerate(sizes):
        parents = random.permutation(child)[: random.integers(child + 1)].tolist()
        rows = random.dirichlet(np.full(size, 0.2), [sizes[parent] for parent in parents])
        factors.append(bs.Factor((*parents, child), rows))
    positions = {name: tuple(random.normal(0, 100, 2).round()) for name in own_states}
    stored = {name: own[-1] for name, own in own_states.items() if random.random() < 0.5}
    return bs.Network(
        own_states, factors, kind="bayesian", name=draw(names), positions=positions, stored_evidence=stored
    )


@pytest.mark.parametrize("extension", [".bif", ".xmlbif", ".net", ".uai"])
@pytest.mark.filterwarnings("ignore::bucketscope.InputWarning")
@settings(max_examples=60, deadline=None, derandomize=True)
@given(data=st.data())
def test_a_saved_network_reads_back_bit_for_bit(extension, data):
    network = data.draw(networks(*NAMES.get(extension, (names, names))))
    again = parse_network(Source.from_bytes("saved", network_bytes(network, f"saved{extension}")))
    assert tables(again) == tables(network)
    if extension != ".uai":
        assert list(states(again).items()) == list(states(network).items())
        assert again.positions == network.positions
        assert again.stored_evidence == ({} if extension == ".net" else network.stored_evidence)


@pytest.mark.filterwarnings("ignore::bucketscope.InputWarning")
def test_uai_holds_a_markov_network(tmp_path):
    factors = [bs.Factor((), [3]), bs.Factor((1, 0), [1, 2, 3, 4, 5, 1e-300])]
    network = bs.Network({"a": "xy", "b": "xyz", "c": "x"}, factors, kind="markov")
    bs.save(network, tmp_path / "a.uai")
    assert tables(bs.load(tmp_path / "a.uai")) == tables(network)


@pytest.mark.parametrize(
    ("name", "cause"), [("a.uai", "holds no names"), ("a.bif", "the state 'a b' of 'Coin'")]
)
def test_names_that_are_lost_or_risky_are_reported(tmp_path, name, cause):
    with pytest.warns(bs.InputWarning, match=cause):
        bs.save(coin("a b"), tmp_path / name)


def test_stored_evidence_survives_a_saved_run_and_is_not_applied(write, tmp_path):
    bs.infer(bs.load(write(GARDEN_DNE))).save(tmp_path / "a.run")
    run = bs.load_run(tmp_path / "a.run")
    assert (run.network.stored_evidence, run.marginals["Sky"]["cloudy"]) == ({"Sky": "cloudy"}, 0.25)


def test_gz_packs_the_same_text(write, tmp_path):
    garden = bs.load(write(GARDEN_BIF))
    bs.save(garden, tmp_path / "a.bif")
    bs.save(garden, tmp_path / "a.bif.gz")
    assert gzip.decompress((tmp_path / "a.bif.gz").read_bytes()) == (tmp_path / "a.bif").read_bytes()


def coin(state="heads", weights=(0.5, 0.5), kind="bayesian"):
    return bs.Network({"Coin": [state, "tails"]}, [bs.Factor((0,), weights)], kind=kind)


@pytest.mark.parametrize(
    ("network", "name", "cause"),
    [
        (coin(kind="markov"), "kept.bif", "only Bayesian networks"),
        (coin(weights=(0.5, 0)), "kept.bif", "the row of Coin sums to 0.5"),
        (coin(state='5"'), "kept.bif", "Rename the state '5\"' of 'Coin'"),
        (coin(state=" a"), "kept.xmlbif", "Rename the state ' a' of 'Coin'"),
        (bs.build({"A coin": [0.5, 0.5], "node": [1]}), "kept.net", "variable 'A coin', the variable 'node'"),
        (coin(), "kept.dne", "must end in .bif"),
    ],
)
def test_a_refusal_keeps_the_old_file(write, network, name, cause):
    path = write("earlier work", name)
    with pytest.raises(bs.InputError, match=cause):
        bs.save(network, path)
    assert path.read_text() == "earlier work"
    assert list(path.parent.iterdir()) == [path]


def test_a_missing_folder(tmp_path):
    with pytest.raises(bs.InputError, match="cannot write the file"):
        bs.save(coin(), tmp_path / "absent" / "coin.bif")
