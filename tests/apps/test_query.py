import pytest

import bucketscope as bs
from bucketscope.apps.query import Query


@pytest.fixture(scope="module")
def start():
    return Query(bs.load("insurance"))


def texts(query):
    return [finding.text for finding in query.findings]


def test_clicks_observe_change_and_retract(start):
    query = start.clicked("Age", "Adult").clicked("Theft", "True").clicked("Age", "Senior")
    assert texts(query) == ["Age = Senior", "Theft = True"]
    assert texts(query.clicked("Age", "Senior")) == ["Theft = True"]


def test_shift_clicks_toggle_one_state_and_never_leave_none(start):
    query = start.shift_clicked("Age", "Adult")
    assert texts(query) == ["Age in {Adolescent, Senior}"]
    assert texts(query.shift_clicked("Age", "Adult")) == []
    query = query.shift_clicked("Age", "Senior")
    assert texts(query) == ["Age = Adolescent"]
    assert texts(query.shift_clicked("Age", "Adolescent")) == ["Age in {Adult, Senior}"]


def test_every_kind_of_finding_reaches_the_engine_unchanged(start):
    evidence = {
        "Age": {"Adolescent": 0.2, "Adult": 0, "Senior": 3},
        "Theft": "True",
        "Mileage": {"Domino", "FiveThou"},
    }
    constraints = ["Airbag = Antilock", bs.Constraint.table(["GoodStudent"], [False, True])]
    query = Query.checked(start.network, evidence, constraints)
    direct = bs.infer(start.network, evidence, constraints)
    assert bs.infer(**query.arguments).log10_z == pytest.approx(direct.log10_z, abs=1e-12)


def test_explore_refuses_findings_that_do_not_fit():
    with pytest.raises(bs.InputError, match="Did you mean 'smoke'"):
        bs.explore("asia", evidence={"smoek": "yes"})
