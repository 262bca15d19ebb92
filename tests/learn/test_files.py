import re
from pathlib import Path

import pytest

import bucketscope as bs
from bucketscope.apps.learn.figures import FIGURES
from bucketscope.apps.learn.pages import QUESTIONS, Tutor
from bucketscope.apps.learn.reading import MOST_BYTES, parse_lesson
from bucketscope.engine.formats.source import Source
from tests.learn.by_hand import figures, take

MANUAL = (Path(__file__).parents[2] / "docs/lessons.md").read_text(encoding="utf-8")
VERSION_1 = Path(__file__).with_name("version-1.toml")
HEAD = 'format = "bucketscope lesson"\nversion = 1\ntitle = "T"\n'
START = HEAD + '[[page]]\nnetwork = "asia"\nevidence = { either = "no" }\n[[page]]\n'


def opened(text):
    lesson = parse_lesson(Source("own.toml", text))
    Tutor().check(lesson, bs.Progress())
    return lesson


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_version_1_file_with_its_own_networks_however_it_was_saved(encoding):
    data = VERSION_1.read_text(encoding="utf-8").replace("\n", "\r\n").encode(encoding)
    lesson = parse_lesson(Source.from_bytes("own.toml", data))
    pages = [after for _, after in take(lesson, [["Rain", "no"], "9/50", "2"])]
    assert lesson.title == "Pelouse mouillée <b>x</b>"
    assert pages[-1].attempt.score == (3, 3, 3)
    assert figures(pages[1]) == ["0.18"]


def test_the_manual_is_whole_and_its_example_opens():
    example = "\n".join(re.findall(r"```toml\n(.*?)```", MANUAL, re.S))
    assert len(list(take(opened(example)))) > 1
    assert [name for name in QUESTIONS if f"`{name}`" not in MANUAL] == []
    assert [name for name in FIGURES if f"`{{{{{name}" not in MANUAL] == []


@pytest.mark.parametrize(
    ("lines", "key", "cause"),
    [
        ('txet = "a"', "txet", "Did you mean 'text'?"),
        ("text = 3", "text", "text in quotes"),
        ('ask = "scop"', "ask", "Did you mean 'scope'?"),
        ('ask = "scope"', "bucket", "missing"),
        ('ask = "scope"\nbucket = "smok"', "bucket", "Did you mean 'smoke'?"),
        ('ask = "scope"\nbucket = "tub"', "bucket", "one state is left"),
        ('ask = "cell"\nbucket = "smoke"\ncell = { xray = "no" }', "cell", "message's variables"),
        ('ask = "next-removal"\nremoval = 9', "removal", "2 removals"),
        ('ask = "next-removal"\nalgorithm = "elim-bel"', "algorithm", "runs no GAC"),
        ('ask = "width"\nstep = "answer"', "step", "give the answer away"),
        ('ask = "side"', "ask", "wmb"),
        ('ask = "home"\ntable = 99', "table", "1 to 8"),
        ('ask = "total"\nevidence = { either = "no", tub = "yes" }', "ask", "impossible"),
        ('after = "a"', "after", "no 'ask'"),
        ('step = "end"', "step", "There is no step"),
        ('text = "{{totl}}"', "text", "Did you mean 'total'?"),
        ('text = "{{total}"', "text", "close"),
        ('text = "{{probability lung maybe}}"', "text", "no state 'maybe'"),
        ('text = "{{error}}"', "text", "wmb"),
        ('text = "{{left}}"', "text", "{{left VARIABLE}}"),
        ('evidence = { lung = "maybe" }', "evidence", "no state 'maybe'"),
        ('constraints = ["lung <> ="]', "constraints", ""),
        ("constraints = [[1]]", "constraints", "in quotes"),
        ('order = ["lung", "lung"]', "order", "twice"),
        ('algorithm = "wmb"', "i_bound", "missing"),
        ("i_bound = 0", "i_bound", "1 or more"),
        ('algorithm = "sampled"', "algorithm", "There is no algorithm"),
        *(
            (f"{key} = 1", key, "no such key")
            for key in ("memory", "executor", "workers", "seconds", "samples")
        ),
    ],
)
def test_a_mistake_names_its_page_and_key(lines, key, cause):
    with pytest.raises(bs.InputError) as caught:
        opened(START + lines)
    assert str(caught.value).startswith(f"own.toml, page 2, key {key!r}: ")
    assert cause in str(caught.value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (START + "title = “Curly”", "line 8"),
        ('title = "Not one"', "this is not a lesson"),
        (START.replace("version = 1", "version = 2\nnovel = 1"), "the lesson is of version 2"),
        (HEAD, "key 'page': It is missing"),
        (HEAD + "[[page]]\n", "page 1, key 'network': It is missing"),
        (HEAD + "page = [1]", "page 1, key 'page'"),
        (
            START + "[networks.n]\nstates = { A = ['a', 'b'] }\ntables = { A = [0.5, 0.9] }",
            "network 'n', key 'tables'",
        ),
        (START + "#" * MOST_BYTES, "at most"),
        (START + "[[page]]\n" * 100, "1 to 100 pages"),
    ],
    ids=range(9),
)
def test_a_faulty_file(text, cause):
    with pytest.raises(bs.InputError, match=re.escape(cause)):
        opened(text)


@pytest.mark.parametrize(
    "lines",
    [
        'network = "mine.bif"',
        'evidence = "mine.evid"',
        'order = "mine.order"',
        'network = "MINE.BIF"\n[networks."mine.bif"]\nstates = { A = ["a"] }\ntables = { A = [1] }',
    ],
)
def test_a_lesson_reads_no_file(lines, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bs.save(bs.load("asia"), "mine.bif")
    Path("mine.evid").write_text("1 0 0")
    Path("mine.order").write_text("8 0 1 2 3 4 5 6 7")
    with pytest.raises(bs.InputError, match=f"page 2, key '{lines.split()[0]}'"):
        opened(START + lines)


def test_pages_that_repeat_their_keys_still_hide_each_others_answers():
    lesson = opened(START + 'network = "asia"\nevidence = { either = "no" }\nask = "total"')
    (first, _), _ = take(lesson)
    assert "entries in all" not in first.view["texts"]["story"]


def test_the_python_calls_refuse_at_once(tmp_path):
    assert bs.lesson(VERSION_1).score == bs.lesson("order-matters").score == (0, 0, 0)
    assert bs.lesson(2)._course.chosen == "order-matters"
    with pytest.raises(bs.InputError, match="from 1 to 8"):
        bs.lesson(0)
    (tmp_path / "own.toml").write_text(START + 'ask = "scope"\nbucket = "tub"')
    with pytest.raises(bs.InputError, match="page 2, key 'bucket'"):
        bs.lesson(tmp_path / "own.toml")
    with pytest.raises(bs.InputError, match="Did you mean 'order-matters'"):
        bs.lesson("order-maters")
    with pytest.raises(bs.InputError, match="no state 'maybe'"):
        bs.practice("asia", {"lung": "maybe"})


def test_the_instructors_examples_run(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/instructors.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.S)), {})
    assert "G" in Path("solution.md").read_text(encoding="utf-8")


def test_tuple_lists_run_where_dense_tables_could_not():
    names = [f"V{n}" for n in range(16)]
    rules = [f"{a} = {b}" for at, a in enumerate(names) for b in names[:at]]
    states = ", ".join(f"{name} = [1, 2, 3, 4]" for name in names)
    tables = ", ".join(f"{name} = [0.25, 0.25, 0.25, 0.25]" for name in names)
    network = f"[networks.n]\nstates = {{ {states} }}\ntables = {{ {tables} }}\n"
    page = f'[[page]]\nnetwork = "n"\nconstraints = {rules}\nalgorithm = "elim-sparse"\n'
    ((shown, _),) = take(opened(HEAD + network + page + 'text = "{{total}} {{largest elim-bel}}"'))
    assert figures(shown) == [str(16 * 4), f"{4**16:,}"]
