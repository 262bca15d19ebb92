import csv
import doctest
import math
import re
from collections import defaultdict

import pandas as pd
import pytest
from lxml import html
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

import bucketscope as bs
from bucketscope.apps.cli import export
from bucketscope.viz.export import notation, worked
from bucketscope.viz.layout.network import layouts
from tests.export.support import ODD, asia_run, impossible, odd_run, sampled_run


def rendered(markdown):
    return html.fromstring(MarkdownIt("gfm-like").use(dollarmath_plugin).render(markdown))


def worked_out(source, folder):
    return rendered(bs.export(source, folder / "a.md").read_text(encoding="utf-8"))


def frames(document):
    rows = [
        [[cell.text_content() for cell in row] for row in table.iter("tr")]
        for table in document.iter("table")
    ]
    return [pd.DataFrame(body, columns=header) for header, *body in rows]


def rows(source, folder, table):
    with bs.export(source, folder / "a.csv", table=table).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("algorithm", ["elim-bel", "elim-sparse"])
def test_the_worked_tables_add_up_to_asias_published_probability(algorithm, tmp_path):
    run = bs.infer(bs.load("asia"), {"xray": "yes"}, algorithm=algorithm)
    document = worked_out(run, tmp_path)
    *tables, _ = frames(document)
    assert len(tables) == 2 * len(document.find_class("block")) == 2 * len(run.plan.order)
    for scope, product, message in zip(run.plan.scopes, tables[::2], tables[1::2], strict=True):
        sums = defaultdict(float)
        for row in product.itertuples(index=False):
            *factors, total = map(float, row[len(scope) :])
            assert not factors or math.prod(factors) == pytest.approx(total, rel=2e-3)
            sums[row[1 : len(scope)]] += total
        sent = {row[:-1]: float(row[-1]) for row in message.itertuples(index=False, name=None)}
        assert sent == pytest.approx(sums, rel=2e-3)
    assert sent == pytest.approx({(): 0.1103}, abs=1e-4)


def test_a_formula_names_its_buckets_inputs(tmp_path):
    run = bs.infer(bs.load("asia"), None, ["tub != lung"], algorithm="elim-bel", order=["asia", "tub", ...])
    first, second, *_ = (
        re.sub(r"\\mathrm{(\w+)}", r"\1", one.text.strip())
        for one in worked_out(run, tmp_path).find_class("block")
    )
    assert first == r"\lambda_{asia}(tub) = \sum_{asia} P(asia) \cdot P(tub \mid asia)"
    factors = second.partition(r"\sum_{tub} ")[2].split(r" \cdot ")
    assert sorted(factors) == [r"P(either \mid lung, tub)", r"\lambda_{asia}(tub)", "c_{1}(tub, lung)"]


def test_odd_names_stay_text_in_markdown_and_never_enter_a_formula(tmp_path):
    document = worked_out(odd_run(), tmp_path)
    assert list(frames(document)[-1]["variable"]) == ODD
    assert {f"Bucket {name}" for name in ODD if name != "</script>"} == {
        one.text_content() for one in document.iter("h3")
    }
    assert document.xpath("//b | //i | //em | //script | //a | //comment()") == []
    formulas = "".join(one.text for one in document.find_class("math"))
    assert re.sub(r"\\(lambda|sum|cdot|mid)|[XPc_{}(),=\s\d]", "", formulas) == ""


@pytest.mark.parametrize(
    "name", ["- a", "1. a", "# a", "[a](b)", "www.a.com", "http://a.b", "a@b.co", "~~a~~", "`$`", "_a_"]
)
def test_any_name_reads_back_from_markdown(name):
    (item,) = rendered(f"- {notation.text(name)}").iter("li")
    assert item.text_content() == name
    assert {child.tag for child in item} <= {"code"}


def test_the_worked_elimination_is_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(worked, "MOST_ITEMS", 20)
    monkeypatch.setattr(worked, "MOST_CELLS", 5000)
    document = worked_out(bs.infer(bs.load("insurance"), algorithm="elim-bel"), tmp_path)
    assert max(map(len, frames(document))) <= worked.WHOLE_TABLE
    for words in ("7 more buckets", "too large to work out", "6 heaviest", "other 7 variables"):
        assert words in document.text_content()


def test_tables_hold_the_run(tmp_path):
    run = asia_run()
    marginals = pd.read_csv(bs.export(run, tmp_path / "m.csv"))
    pd.testing.assert_frame_equal(marginals.drop(columns="kind"), run.marginals_frame())
    assert [(row["variable"], int(row["stored"])) for row in rows(run, tmp_path, "buckets")] == list(
        zip(run.plan.order, run.stored, strict=True)
    )
    assert [row["sentence"] for row in rows(run, tmp_path, "steps")] == list(map(str, run.steps))


@pytest.mark.parametrize("table", ["marginals", "buckets", "steps"])
def test_no_cell_is_a_formula(table, tmp_path):
    found = rows(odd_run(), tmp_path, table)
    assert [cell for row in found for cell in row.values() if cell.startswith(("=", "+", "-", "@"))] == []
    names = {row["variable"].removeprefix("'") for row in found} - {""}
    assert names | {"</script>"} == set(ODD)


def test_estimates_are_marked(tmp_path):
    run = sampled_run()
    kinds = {row["variable"]: row["kind"] for row in rows(run, tmp_path, "marginals")}
    assert kinds.pop("r1c1") == "exact"
    assert set(kinds.values()) == {"estimate"}
    figures = frames(worked_out(run, tmp_path))[-1]["estimated marginal"]
    assert ["≈" in figure for figure in figures] == [False] + [True] * 15


def test_text_needs_no_layout(tmp_path):
    run = bs.infer(bs.load("asia"))
    for name, choices in (("a.md", {}), ("a.csv", {}), ("b.csv", {"table": "steps"})):
        bs.export(run, tmp_path / name, **choices)
    assert run.network not in layouts


def test_a_query_too_large_to_run_ends_by_saying_so(tmp_path):
    scenario = bs.Scenario.of("grid40x40")
    steps = pd.read_csv(bs.export(scenario, tmp_path / "a.csv", table="steps"))
    assert steps.phase.tolist()[-2:] == ["Eliminate", "Answer"]
    assert steps.sentence.iloc[-1].startswith("No answer")
    with pytest.raises(bs.InputError, match="would not fit in memory"):
        bs.export(scenario, tmp_path / "a.csv")


def test_impossible_findings_have_steps_but_no_marginals(tmp_path):
    assert "the findings are impossible" in worked_out(impossible(), tmp_path).text_content()
    assert rows(impossible(), tmp_path, "steps")[-1]["phase"] == "Answer"
    with pytest.raises(bs.InputError, match=r"no marginals.*Impossible"):
        bs.export(impossible(), tmp_path / "a.csv")


@pytest.mark.parametrize("module", [notation, export])
def test_docstring_examples(module):
    result = doctest.testmod(module)
    assert result.attempted and not result.failed
