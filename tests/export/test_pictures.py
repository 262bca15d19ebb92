import asyncio
import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from lxml import etree, html
from PIL import Image, ImageColor, ImageSequence

import bucketscope as bs
from bucketscope.viz.export.still import svg
from bucketscope.viz.theme import COLOURS
from tests.export.support import ODD, asia_run, impossible, odd_run, printed, sampled_run, texts


def test_the_cards_print_asias_published_marginals():
    cards = printed(svg(bs.infer(bs.load("asia"))))
    published = {"tub": 0.0104, "lung": 0.055, "bronc": 0.45, "either": 0.0648, "xray": 0.1103, "dysp": 0.436}
    assert {name: cards[name]["yes"] for name in published} == pytest.approx(published, abs=6e-4)


def test_a_step_shows_only_what_has_happened_by_then():
    run = asia_run()
    first = next(at for at, step in enumerate(run.steps) if step.state)
    for step, struck in ((first - 1, 0), (first, 1), (None, 2)):
        assert len(etree.fromstring(svg(run, step=step)).xpath("//*[@class='strikes']/*")) == struck
    assert texts(svg(run, step=first), "numbers") == []
    with pytest.raises(bs.InputError, match=f"numbered 0 to {len(run.steps) - 1}"):
        svg(run, step=len(run.steps))


def test_a_variable_that_was_not_queried_has_no_numbers():
    cards = printed(svg(asia_run(query=["smoke"])))
    assert [name for name, states in cards.items() if not math.isnan(states["no"])] == ["smoke"]


def test_the_tree_and_the_sizes_are_the_runs():
    run = asia_run()
    tree = svg(run, "tree")
    rows = dict(zip(texts(tree, "names"), map(int, texts(tree, "numbers")), strict=True))
    assert rows == dict(zip(run.plan.order, run.stored, strict=True))
    assert {"Elim-PD", "14", "Elim-Bel", "24", "entries, log10 scale"} <= set(texts(svg(run, "sizes")))


def test_compares_and_approximates_charts():
    compared = bs.comparison(bs.load("asia"), {"either": "no"})
    assert texts(svg(compared, "timing")).count("−0.0291") == 4
    assert set(compared.buckets.variables) <= set(texts(svg(compared, "buckets")))
    assert "−10" in texts(svg(compared, "saving"))
    estimated = bs.comparison(bs.grid(4), algorithms=["elim-pd", "sampled"], time_limit=0.01)
    assert "Sampled" in texts(svg(estimated, "buckets"))
    assert "Expected cost" in texts(svg(bs.CostModel(), "costs"))

    run = bs.infer(bs.grid(4), algorithm="wmb", i_bound=2, bucket_errors=True)
    bars = etree.fromstring(svg(run, "errors")).xpath("//*[@class='local']/*/@height")
    errors = run.buckets["local_error"][lambda column: column > 0].to_numpy()
    heights = np.array(bars, float)
    assert heights / heights.max() == pytest.approx(errors / errors.max(), abs=1e-3)
    for pane, word in (("map", "wide"), ("overall", "WMB"), ("values", "false 0"), ("losses", "Loss")):
        assert word in texts(svg(run, pane))


@pytest.mark.parametrize("pane", ["network", "tree"])
def test_odd_names_stay_text_in_svg(pane):
    picture = svg(odd_run(), pane, within=None)
    assert set(texts(picture, "names")) == set(ODD) - ({"</script>"} if pane == "tree" else set())
    assert etree.fromstring(picture).xpath("//*[local-name()='b' or local-name()='script']") == []


def test_control_characters_leave_the_svg_well_formed():
    network = bs.Network({"a\x01b\nc": ["x", "y"]}, [bs.Factor((0,), [0.5, 0.5])], kind="bayesian")
    assert texts(svg(network), "names") == ["a\ufffdb c"]


def test_a_scenario_gives_its_step_and_its_cards_places(tmp_path):
    scenario = bs.Scenario.of(
        "asia", {"either": "no"}, step=1, layout={"network": {"moved": {"asia": [3000, 0]}}}
    )
    picture = bs.export(scenario, tmp_path / "a.svg").read_bytes()
    assert texts(picture, "numbers") == []
    assert float(etree.fromstring(picture).get("width")) > 2900


def test_it_draws_from_an_event_loop_and_from_many_threads():
    run = asia_run()

    async def in_a_notebook():
        return svg(run)

    with ThreadPoolExecutor(3) as threads:
        assert {*threads.map(svg, [run] * 3), threads.submit(asyncio.run, in_a_notebook()).result()} == {
            svg(run)
        }


def slide_texts(source, folder, **choices):
    path = bs.export(source, folder / "a.slides.html", **choices)
    sections = html.fromstring(path.read_bytes()).xpath("//section")
    return {int(one.get("id").removeprefix("step-")): one.xpath(".//text/text()") for one in sections}


def test_slides_have_a_page_for_each_step_of_the_size_chosen(tmp_path):
    run = asia_run()
    steps = list(run.steps)
    slides = slide_texts(run, tmp_path)
    assert list(slides) == list(range(len(steps)))
    assert all(step.sentence in " ".join(slides[at]) for at, step in enumerate(steps))
    ends = {step.phase: at for at, step in enumerate(steps)}
    assert list(slide_texts(run, tmp_path, steps="phase")) == [0, *ends.values()]
    assert list(slide_texts(run, tmp_path, steps=[5, 2])) == [5, 2]


def test_slides_of_odd_names_a_conflict_and_an_estimate(tmp_path):
    assert set(ODD) <= set(slide_texts(odd_run(), tmp_path, steps=[0])[0])
    *_, last = slide_texts(impossible(), tmp_path).values()
    assert "either = no together with tub = yes has probability zero" in " ".join(last)
    *_, last = slide_texts(sampled_run(), tmp_path, steps="phase").values()
    assert "Network, estimated" in last
    assert sum(text.startswith("≈") and text[1].isdigit() for text in last) == 2 * 15


def test_a_gif_has_a_frame_for_each_step_in_the_themes_colours(tmp_path):
    run = asia_run()
    path = bs.export(run, tmp_path / "a.gif", steps=[0, len(run.steps) - 1], size=(900, 520), seconds=0.5)
    with Image.open(path) as gif:
        frames = [
            (frame.info["duration"], np.array(frame.convert("RGB"))) for frame in ImageSequence.Iterator(gif)
        ]
    (brief, first), (long, last) = frames
    assert (brief, long, first.shape) == (500, 4000, (520, 900, 3))

    def pixels(frame, role):
        return (frame == ImageColor.getrgb(COLOURS[role])).all(axis=2).sum()

    assert pixels(last, "forced") > 10 * pixels(first, "forced")  # the legend alone has it at first
    assert pixels(first, "pane") > 900 * 520 / 2
    assert first[10:32, 14:50].min() < 60  # the title is lettered


@pytest.mark.parametrize(("name", "megabytes"), [("insurance", 3), ("diabetes", 6)])
def test_pages_are_small(name, megabytes, tmp_path):
    assert bs.export(name, tmp_path / "a.html").stat().st_size < megabytes * 1e6
