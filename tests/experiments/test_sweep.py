import csv
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

import bucketscope as bs
from bucketscope.engine.experiments.sweep import summarise
from bucketscope.engine.experiments.sweep_file import as_csv
from tests.experiments.support import SMALL, timeless

INSURANCE = bs.load("insurance")


def sweep(network=INSURANCE, vary="constraints", **options):
    with ThreadPoolExecutor(1) as thread:
        return bs.sweep(network, vary, **{**SMALL, "executor": thread, **options})


@pytest.mark.parametrize(
    ("network", "vary", "values"),
    [
        (None, "determinism", [0.5, 0.95]),
        (INSURANCE, "determinism", [0, 0.9]),
        (INSURANCE, "observations", [0, 10]),
        (INSURANCE, "looseness", [1, 0.1]),
        (INSURANCE, "constraints", [0, 60]),
    ],
)
def test_more_determinism_leaves_fewer_tuples(network, vary, values):
    summary = summarise(sweep(network, vary, values=values, algorithms="elim-sparse"))
    assert summary.value.tolist() == values and summary.answered.tolist() == [2, 2]
    assert summary.stored[0] > 3 * summary.stored[1]


@pytest.mark.parametrize("name", ["grid4x4", "insurance"])
def test_a_higher_i_bound_ends_exact(name):
    errors = summarise(sweep(bs.load(name), "i-bound", values=[2, 12], queries=1)).error
    assert errors[0] > 1e-4 and errors[1] < 1e-9


def test_the_users_own_findings_are_in_every_query():
    rows = sweep(values=[0], evidence={"Age": "Adult"}, rules=["Mileage != Domino"])
    expected = bs.infer(INSURANCE, {"Age": "Adult"}, ["Mileage != Domino"]).log10_z
    assert rows.log10_z.to_numpy() == pytest.approx(expected)


def test_a_query_that_is_too_large_costs_its_row_alone():
    rows = sweep(bs.load("all-equal"), values=[0], memory=20_000)
    assert rows.status.tolist() == (["too large"] * 3 + ["ok"]) * 2
    assert summarise(rows).answered.tolist() == [0, 0, 0, 2]


@pytest.mark.parametrize("cut", [0, 1, 5, 60])
def test_an_interrupted_sweep_resumes(tmp_path, cut):
    path, progress, first = tmp_path / "rows.csv", bs.Progress(), []

    def stop_after_five(row):
        first.append(row)
        if len(first) == 5:
            progress.cancel()

    with pytest.raises(bs.Cancelled):
        sweep(path=path, on_row=stop_after_five, progress=progress, workers=1)
    assert 5 <= len(first) < 16 and progress.fraction == len(first) / 16
    assert path.read_text() == as_csv(first)
    path.write_text(as_csv(first)[: -cut or None])
    streamed = []
    rows = sweep(path=path, on_row=streamed.append)
    kept = len(first) - (cut > 1)
    assert streamed[:kept] == first[:kept] and streamed[kept] not in first  # times included, so not rerun
    assert len(streamed) == len(pd.read_csv(path)) == 16
    pd.testing.assert_frame_equal(timeless(rows), timeless(sweep()))


def test_names_stay_text_and_a_spreadsheets_copy_resumes(tmp_path):
    path, coin = tmp_path / "rows.csv", [bs.Factor((0,), [0.5, 0.5])]
    network = bs.Network({"A": ["x", "y"]}, coin, kind="bayesian", name='=1+1,"é"\n@x')
    rows = sweep(network, "observations", values=[1], path=path)
    assert next(csv.DictReader(path.read_text().splitlines()))["network"] == '\'=1+1,"é" @x'
    path.write_text(path.read_text().replace("False", "FALSE"), encoding="utf-8-sig", newline="\r\n")
    pd.testing.assert_frame_equal(sweep(network, "observations", values=[1], path=path), rows)


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (str, {"seed": 1}, "different sweep"),
        (str, {"network": bs.load("asia")}, "different sweep"),
        (str, {"rules": "Age = Adult"}, "different sweep"),
        (lambda text: text.replace(",1,s", ",2,s"), {}, "format 2"),
        (lambda text: text.replace(",ok,", ",ok,,", 1), {}, "line 2 is damaged"),
        (lambda text: "my,own\n1,2\n", {}, "columns"),
    ],
)
def test_any_other_file_is_refused_and_kept(tmp_path, change, options, message):
    path = tmp_path / "rows.csv"
    sweep(path=path)
    path.write_text(before := change(path.read_text()))
    with pytest.raises(bs.InputError, match=message):
        sweep(path=path, **options)
    assert path.read_text() == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"vary": "loosness"}, "Did you mean 'looseness'"),
        ({"vary": "looseness", "values": [2]}, "probability"),
        ({"vary": "observations", "values": [28]}, "28 of 27"),
        ({"vary": "i_bound", "values": [2], "algorithms": "elim-pd"}, "belongs to wmb"),
        ({"values": []}, "at least one"),
        ({"values": [1.5]}, "whole number"),
        ({"constraints": 3}, "cannot also be fixed"),
        ({"queries": 10**9}, "over the limit"),
        ({"rules": "Age = Old"}, "Old"),
        ({"order": "min-fil"}, "min-fill"),
        ({"executor": 4}, "Executor"),
        ({"network": "asia"}, "bucketscope.load"),
    ],
)
def test_bad_input_is_refused_before_any_work(tmp_path, options, message):
    with pytest.raises(bs.InputError, match=message):
        sweep(path=tmp_path / "rows.csv", **options)
    assert not list(tmp_path.iterdir())
