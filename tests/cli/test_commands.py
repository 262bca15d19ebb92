import json
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import bucketscope as bs
from tests.experiments.support import eventually


def test_infer_gives_the_librarys_answer(call):
    code, out, _ = call("infer asia -e xray=yes -e 'smoke = yes, no' -c 'lung != bronc' -q lung --json")
    run, answer = bs.infer(bs.load("asia"), {"xray": "yes"}, ["lung != bronc"]), json.loads(out)
    assert code == 0 and answer["log10_z"] == pytest.approx(run.log10_z)
    assert answer["marginals"] == {"lung": pytest.approx(dict(run.marginals["lung"]))}
    assert "0.935172" in call("infer asia -q either")[1]


def test_lists_may_have_commas(call):
    apart = call("infer asia -e xray=yes -e smoke=yes,no -e dysp=no -q lung -q tub")
    assert apart[0] == 0 and apart == call("infer asia -e 'xray=yes, smoke=yes,no,dysp=no' -q lung,tub")
    buckets = json.loads(call("plan asia --order either,smoke,... --json")[1])["buckets"]
    assert [bucket["variable"] for bucket in buckets[:2]] == ["either", "smoke"]


def test_one_list_may_hold_more_observations_than_python_has_frames(call, tmp_path):
    names = [f"x{number}" for number in range(1200)]
    bs.save(bs.build({name: {"a": 0.1, "b": 0.9} for name in names}), path := tmp_path / "coins.xmlbif")
    out = call(f"infer {path} --task PR -e {','.join(f'{name}=a' for name in names)}")[1]
    assert float(out.split()[1]) == pytest.approx(-1200)


def test_a_result_never_replaces_the_model(call, tmp_path):
    bs.save(bs.load("asia"), path := tmp_path / "asia.bif")
    before = path.read_bytes()
    assert call(f"infer {path} --task PR -o {path}")[0] == 2 and path.read_bytes() == before


def test_plan_takes_an_order_and_writes_huge_sizes_exactly(call, tmp_path):
    assert json.loads(call("plan six --order G,B,C,D,F,A --json")[1])["width"] == 4
    assert "induced width 2" in call("plan asia")[1]
    hub_first = "".join(f"2 0 {leaf}\n" for leaf in range(1, 71))
    (tmp_path / "star.uai").write_text(f"MARKOV\n71\n{'2 ' * 71}\n70\n{hub_first}" + "4 1 2 3 4\n" * 70)
    answer = json.loads(call(f"plan {tmp_path}/star.uai --order {','.join(map(str, range(71)))} --json")[1])
    assert answer["buckets"][0]["cells"] == 2**71


def test_compare(call):
    answer = json.loads(call("compare ordered --json")[1])
    assert [row["stored"] for row in answer["rows"]] == [80, 80, 14, 11]
    assert answer["agree"] and answer["waterfall"]["pruned_states"] == 66
    code, out, _ = call("compare all-equal --memory 2e4")
    assert code == 0 and out.count("too large") == 3 and "87,348" in out
    rows = json.loads(call("compare grid4x4 -a elim-pd,wmb --i-bound 2 -s passes=1 --json")[1])["rows"]
    assert rows[1]["error"] > 0


def test_the_experiment_prints_the_published_figures_too(call, tmp_path):
    line = f"experiment -n insurance --queries 2 -o {tmp_path}/rows.csv"
    code, out, _ = call(line)
    assert code == 0 and "14.8" in out and "0.697" in out
    assert json.loads(call(f"{line} --json")[1])["figure9"][0]["answered"] == 2


def test_an_interrupted_sweep_exits_with_one_line_and_resumes(call, tmp_path):
    path = tmp_path / "rows.csv"
    line = f"sweep asia --vary constraints --values 1,2 --queries 15 --workers 1 -o {path}"
    command = [Path(sys.executable).with_name("bucketscope"), *shlex.split(line)]
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would pass on "ignore"
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert eventually(lambda: path.exists() and path.read_text().count("\n") > 2)
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60)[1] == "bucketscope: Interrupted.\n"
    assert process.returncode == 130
    before = path.read_text()
    assert len(json.loads(call(f"{line} --json")[1])["rows"]) == len(pd.read_csv(path)) == 120
    assert path.read_text().startswith(before) and path.read_text() != before
    assert "Medians over 15 queries" in call(line)[1]


def test_odd_names_are_read_and_printed_as_text(call, tmp_path):
    states = {"[bold]a=b": ["<=5,6", ":smile:"]}
    bs.save(bs.Network(states, [bs.Factor((0,), [0.1, 0.9])], kind="bayesian"), tmp_path / "odd.bif")
    code, out, _ = call(f"infer {tmp_path}/odd.bif -e '[bold]a=b=<=5,6'")
    assert code == 0 and "[bold]a=b" in out and ":smile:" in out and "log10 Z = -1 " in out


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("infr asia", 2, "Did you mean 'infer'"),
        ("infer asia -e xray=yes smoke=no", 2, "'smoke=no' needs an option"),
        ("infer asia --stored-evidence", 2, "holds no findings"),
        ("infer asai", 2, "Did you mean 'asia'"),
        ("infer 'a\x1b[2J.bif'", 2, "\\x1b"),
        ("infer asia -e xray", 2, "Variable=state"),
        ("infer asia -e xray=maybe", 2, "no state 'maybe'"),
        ("infer asia -e xray=yes -e xray=no", 2, "twice"),
        ("infer asia -c 'lung ='", 2, "lung"),
        ("infer asia -s seed=1", 2, "own option"),
        ("infer asia --bogus", 2, "--bogus"),
        ("infer asia -e either=no -e lung=yes", 3, "impossible"),
        ("infer water -a elim-bel --memory 1000", 4, "budget"),
        ("compare asia --i-bound 3", 2, "belongs to wmb"),
        ("sweep asia --vary constraints --values 1,x", 2, "'x'"),
        ("sweep --vary constraints -e a=b", 2, "need a model"),
        ("sweep asia --vary constraints -o /no/such/folder/rows.csv", 2, "cannot write"),
        ("experiment -n alarm", 2, "no network 'alarm'"),
    ],
)
def test_an_error_is_one_line_and_an_exit_code(call, line, code, message):
    found, out, error = call(line)
    assert (found, out, error.count("\n")) == (code, "", 1)
    assert message in error


@pytest.mark.parametrize("command", ["infer", "plan", "compare", "sweep", "experiment"])
def test_help_has_an_example(call, command):
    code, out, _ = call(f"{command} --help")
    assert code == 0 and f"Example: bucketscope {command}" in out


@pytest.mark.parametrize(
    ("line", "unneeded"),
    [
        ("sweep --help", {"pandas", "numba"}),
        ("infer asia", {"bokeh", "pandas", "rich"}),
        ("export asia -o asia.md", {"bokeh", "panel", "pandas"}),
    ],
)
def test_a_command_imports_only_what_it_needs(line, unneeded, tmp_path):
    script = "import sys; from bucketscope.apps.cli.main import main; assert not main(); print(*sys.modules)"
    command = [sys.executable, "-c", script, *line.split()]
    loaded = subprocess.check_output(command, text=True, cwd=tmp_path).splitlines()[-1].split()
    assert "cyclopts" in loaded and unneeded.isdisjoint(loaded)
