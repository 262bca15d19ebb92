import json
import math
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import bucketscope as bs
from bucketscope.engine.approximate.sampled.run import SampledRun

SAMPLING = "grid4x4 -a sampled --i-bound 2 -s tuples=6 -e r1c1=up"


def strict(text):
    return json.loads(text, parse_constant=pytest.fail)


def test_json_has_the_interval_and_bounds(call):
    answer = strict(call(f"infer {SAMPLING} --json")[1])
    run = bs.infer(bs.load("grid4x4"), {"r1c1": "up"}, algorithm="sampled", i_bound=2, tuples=6)
    assert (answer["kind"], answer["marginals_kind"]) == ("estimate", "estimate")
    assert [answer["log10_z"], *answer["interval"]] == pytest.approx([run.log10_z, *run.interval])
    assert answer["lower_bound"] < bs.infer(run.network, {"r1c1": "up"}).log10_z < answer["upper_bound"]


def test_a_bound_of_zero_is_null(call, monkeypatch):
    monkeypatch.setattr(SampledRun, "lower_bound", -math.inf)
    assert strict(call(f"infer {SAMPLING} --json")[1])["lower_bound"] is None
    assert "lower bound   -∞" in call(f"infer {SAMPLING}")[1]


def test_every_estimated_number_is_marked(call):
    out = call(f"infer {SAMPLING}")[1]
    assert all(words in out for words in ("log10 Z ≈", "95% interval", "upper bound", "lower bound"))
    numbers = re.findall(r"(?:down|up) +(\S+)", out)
    assert numbers[:2] == ["0", "1"] and [number[0] for number in numbers[2:]] == ["≈"] * 30
    _, result, warning = call(f"infer {SAMPLING} --task MAR")
    assert result.startswith("MAR\n16 2 ") and warning.startswith("These figures are estimates.")


def test_output_that_cannot_hold_a_sign_escapes_it():
    command = [Path(sys.executable).with_name("bucketscope"), "infer", *SAMPLING.split()]
    assert rb"log10 Z \u2248" in subprocess.check_output(
        command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )


def test_sampling_that_drops_nothing_is_exact(call):
    out = call("infer asia -a sampled --seconds 2 -q either")[1]
    assert "(exact, by Sampled)" in out and "0.935172" in out and "≈" not in out


def test_plans_of_both_algorithms(call):
    sampled = strict(call(f"plan {SAMPLING} -s repeats=5 --json")[1])
    assert (sampled["i_bound"], sampled["tuples"], sampled["repeats"]) == (2, 6, 5)
    guided = strict(call("plan grid4x4 -a neurobe-guided --i-bound 3 -s tuples=50 --json")[1])
    assert max(bucket["samples"] for bucket in guided["buckets"]) == 100
    code, _, complaint = call("infer asia --seconds 2")
    assert code == 2 and "belongs to sampled" in complaint
