import doctest
import importlib
import pkgutil
import re
import shlex
from pathlib import Path

import pytest

import bucketscope as bs
from bucketscope import engine
from bucketscope.apps.cli.main import main
from tests.cli.servers import shell_blocks

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


# Other tests run the examples of export, formats, instructors, rules and classroom.
EXAMPLES = ["api", "approximate", "compare", "notebooks", "sampling", "scenarios"]


@pytest.mark.parametrize("page", ["README.md", *(f"docs/{name}.md" for name in EXAMPLES)])
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.S | re.M)
    assert blocks
    source = "\n".join(block for block in blocks if "tcp://" not in block)  # that one needs a cluster
    exec(compile(source, page, "exec"), {})


# Other tests start the servers and make a GIF.
COMMANDS = {
    line: None
    for page in PAGES
    for line in "".join(shell_blocks(page)).splitlines()
    if re.match("bucketscope (infer|plan|compare|sweep|experiment|export) ", line) and ".gif" not in line
}


@pytest.mark.parametrize("line", COMMANDS)
def test_commands_run(line, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with pytest.warns(bs.InputWarning):
        bs.save(bs.load("pedigree6x1"), "pedigree1.uai")
    Path("pedigree1.evid").write_text("1 0 1")
    bs.Scenario.of("asia", {"either": "no"}).save("lecture.scenario.json")
    _, *words = shlex.split(line.replace("--seconds 10", "--seconds 1"), comments=True)
    assert main(words) == 0
    written = Path(words[words.index("-o") + 1]).read_bytes() if "-o" in words else capsys.readouterr().out
    assert written


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.S)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_engines_docstring_examples():
    names = [module.name for module in pkgutil.walk_packages(engine.__path__, "bucketscope.engine.")]
    results = {name: doctest.testmod(importlib.import_module(name)) for name in names}
    assert [name for name, result in results.items() if result.failed] == []
    assert sum(result.attempted for result in results.values()) > 10
