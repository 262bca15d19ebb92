import json
import pickle

import pytest

import bucketscope as bs
from tests.engine.oracle import EXACT


@pytest.fixture(scope="module")
def insurance():
    return bs.load("insurance")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"evidence": {"Agee": "Adult"}}, "Did you mean 'Age'"),
        ({"evidence": {"Age": "adult"}}, "Did you mean 'Adult'"),
        ({"evidence": {"Age": {"Adult": -1, "Senior": 1, "Adolescent": 1}}}, "0 or more"),
        ({"evidence": {"Age": {"Adult": float("nan"), "Senior": 1, "Adolescent": 1}}}, "must be a number"),
        ({"evidence": {"Age": {"Adult": 1}}}, "leave out Adolescent, Senior"),
        ({"evidence": ["Age"]}, "Evidence is a dict"),
        ({"query": "Milage"}, "Did you mean 'Mileage'"),
        ({"algorithm": "elim-spars"}, "Did you mean 'elim-sparse'"),
        ({"order": "minfill"}, "Did you mean 'min-fill'"),
        ({"order": ["Age", "Age"]}, "Age twice"),
        ({"order": ["Age"]}, "leaves out"),
        ({"seed": -1}, "seed is a whole number"),
        ({"memory": "lots"}, "number of bytes"),
        ({"propogate": False}, "Did you mean 'propagate'"),
        ({"propagate": "no"}, "True or False"),
    ],
)
def test_bad_arguments_are_named(insurance, arguments, message):
    with pytest.raises(bs.InputError, match=message):
        bs.infer(insurance, **arguments)


def test_results_explain_missing_names_and_are_plain_dicts_otherwise(insurance):
    marginals = bs.infer(insurance, query="Age").marginals
    with pytest.raises(bs.InputError, match="Did you mean 'Age'"):
        marginals["age"]
    with pytest.raises(KeyError, match="Theft was not part of the query"):
        marginals["Theft"]
    with pytest.raises(KeyError, match="Did you mean 'Senior'"):
        marginals["Age"]["Señor"]
    assert json.loads(json.dumps(marginals)) == pickle.loads(pickle.dumps(marginals)) == marginals


@pytest.mark.parametrize("algorithm", EXACT)
def test_a_contradiction_that_is_irrelevant_to_the_query(insurance, algorithm):
    evidence = {"GoodStudent": "True", "Theft": "False", "SeniorTrain": "True"}
    with pytest.raises(bs.ImpossibleEvidence, match="GoodStudent = True and SeniorTrain = True") as raised:
        bs.infer(insurance, evidence, query="Mileage", algorithm=algorithm)
    assert raised.value.conflict == ["GoodStudent", "SeniorTrain"]


@pytest.mark.parametrize("algorithm", EXACT)
def test_a_contradiction_that_gac_cannot_see(algorithm):
    network = bs.Network({name: ["red", "blue"] for name in "ABCD"}, [], kind="markov")
    rules = ["A != B", "C = D", "B != C", "A != C"]
    assert bs.plan(network, constraints=rules, algorithm=algorithm).alive.all()
    with pytest.raises(bs.ImpossibleEvidence) as raised:
        bs.infer(network, constraints=rules, algorithm=algorithm)
    assert raised.value.conflict == ["A != B", "B != C", "A != C"]
    assert "every entry is zero" in raised.value.plan.steps[-2].sentence
