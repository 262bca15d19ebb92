"""Files as other tools write them, against answers that other tools gave."""

import json

import pytest

import bucketscope as bs
from bucketscope.engine.formats.evidence import read_evidence
from bucketscope.engine.formats.order import read_order
from tests.conftest import SHARED

SUFFIX = ".expected.json"
CASES = sorted(path.with_name(path.name.removesuffix(SUFFIX)) for path in SHARED.glob(f"formats/*/*{SUFFIX}"))


def over(paths):
    absent = pytest.param(None, marks=pytest.mark.skip(reason="the reference files in ../shared are absent"))
    return pytest.mark.parametrize("path", [pytest.param(path, id=path.name) for path in paths] or [absent])


def assert_answer(run, expected, tolerance):
    assert run.log10_z == pytest.approx(expected["log10_z"], abs=tolerance)
    for variable, marginal in expected["marginals"].items():
        assert dict(run.marginals[variable]) == pytest.approx(marginal, abs=tolerance), variable


@over(CASES)
@pytest.mark.filterwarnings("ignore::bucketscope.InputWarning")
def test_the_expected_answer(path):
    expected = json.loads(path.with_name(path.name + SUFFIX).read_text(encoding="utf-8"))
    if "error" in expected:
        with pytest.raises(bs.Error) as fault:
            bs.infer(bs.load(path), evidence=expected.get("evidence"))
        message = str(fault.value).replace(str(path), "")
        assert [word for word in expected["must_mention"] if word not in message] == []
        return
    network, tolerance = bs.load(path), expected.get("tolerance", 1e-6)
    assert_answer(bs.infer(network, evidence=expected.get("evidence")), expected, tolerance)
    if sidecar := expected.get("with_evidence"):
        assert read_evidence(path.with_name(sidecar["file"]), network) == sidecar["evidence"]
        assert_answer(bs.infer(network, evidence=path.with_name(sidecar["file"])), sidecar, tolerance)


@over(sorted(SHARED.glob("benchmarks/*.uai")))
def test_benchmark_instances_load_with_their_orders(path):
    network = bs.load(path)
    order = path.with_name(f"{path.name}.ord.elim")
    _, count, *indices = order.read_text().split()
    assert len(network.variables) == int(count)
    assert read_order(order, network) == indices


def test_an_order_with_a_prose_heading(shared):
    grid = bs.load(shared / "benchmarks/grid10x10.f10.wrap.uai")
    order = read_order(shared / "formats/uai/order_only_grid10x10_wrap.vo", grid)
    assert order[:3] == ["6", "4", "17"]
    assert sorted(order) == sorted(grid.variables)


def test_several_samples_of_evidence_are_refused(shared):
    with pytest.raises(bs.InputError, match="3 samples"):
        read_evidence(shared / "formats/uai/evidence_only_3samples.uai.evid", bs.load("asia"))
