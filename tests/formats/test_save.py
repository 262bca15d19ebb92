import gzip

import numpy as np
import pyagrum
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bucketscope as bs
from tests.formats.examples import GARDEN_BIF, states, tables

KEYWORDS = ["network", "variable", "probability", "property", "table", "default", "type", "unknown"]
names = (
    st.text("ab1 ,;|(){}[]/*\\#:.<=-é≥", max_size=5)
    | st.sampled_from(KEYWORDS)
    | st.text(st.characters(min_codepoint=32, exclude_characters='"', codec="utf-8"), max_size=4)
)


@st.composite
def networks(draw):
    own_states = draw(
        st.dictionaries(names, st.lists(names, min_size=1, max_size=3, unique=True), min_size=1, max_size=4)
    )
    sizes = [len(own) for own in own_states.values()]
    random = np.random.default_rng(draw(st.integers(0, 99)))
    factors = []
    for child, size in enumerate(sizes):
        parents = random.permutation(child)[: random.integers(child + 1)].tolist()
        rows = random.dirichlet(np.full(size, 0.2), [sizes[parent] for parent in parents])
        factors.append(bs.Factor((*parents, child), rows))
    positions = {name: tuple(random.normal(0, 100, 2)) for name in own_states}
    return bs.Network(own_states, factors, kind="bayesian", name=draw(names), positions=positions)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(networks())
def test_a_saved_network_reads_back_bit_for_bit(tmp_path_factory, network):
    path = tmp_path_factory.getbasetemp() / "saved.bif"
    bs.save(network, path)
    again = bs.load(path)
    assert again.variables == network.variables
    assert (states(again), tables(again), again.positions) == (
        states(network),
        tables(network),
        network.positions,
    )


def test_pyagrum_reads_what_we_write(tmp_path):
    alarm = bs.load("alarm")
    positions = {name: (place, -2.5) for place, name in enumerate(alarm.variables)}
    bs.save(
        bs.Network(states(alarm), alarm.factors, kind="bayesian", positions=positions), tmp_path / "a.bif"
    )
    theirs = pyagrum.loadBN(str(tmp_path / "a.bif"))
    for name, factor in zip(alarm.variables, alarm.factors, strict=True):
        assert list(theirs.variable(name).labels()) == alarm.states(name)
        fastest_first = [alarm.variables[v] for v in reversed(factor.scope)]
        assert theirs.cpt(name).reorganize(fastest_first).toarray().ravel() == pytest.approx(
            factor.values, abs=1e-7
        )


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
