"""Take the screenshots of the docs, or some to look over.

python -m benchmarks.screenshots [--explore] [--compare] [--edit] [--learn] [--approximate]
    [--sampled] [--wide] [--notebook]
python -m benchmarks.screenshots --samples FOLDER | --legibility FOLDER

--samples takes one of every sample. --legibility takes six networks at two window sizes, each whole, with a
variable found, and among its neighbours, and fails if the panes' text overlaps or is under 10 px.
"""

import argparse
import re
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from PIL import Image
from playwright.sync_api import expect, sync_playwright

import bucketscope as bs
from tests.browser.approximate_driver import ApproximatePage
from tests.browser.compare_driver import ComparePage
from tests.browser.driver import PATIENCE_MS, ROOT, WINDOW, ExplorePage, launch, serving
from tests.browser.edit.driver import EditPage
from tests.browser.jupyter import Notebook, jupyterlab, write_notebook
from tests.browser.learn_driver import LearnPage
from tests.browser.legibility import text_faults
from tests.learn.answers import RIGHT

WINDOWS = [WINDOW, {"width": 1920, "height": 1080}]
SOUGHT = {
    "asia": "either",
    "insurance": "Accident",
    "mildew": "dm_4",
    "munin1": "R_APB_EFFMUS",
    "diabetes": "bg_12",
    "grid40x40": "r21c21",
}


def save(app: ExplorePage, path: Path) -> None:
    """In 256 colours, which takes a third of the room."""
    app.page.mouse.move(0, 0)
    app.page.wait_for_timeout(500)  # a figure that has just appeared is still being laid out
    picture = Image.open(BytesIO(app.page.screenshot())).convert("RGB")
    picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1).save(path, optimize=True)


def shoot(app: ExplorePage, path: Path) -> None:
    app.page.locator(".readout").click()
    save(app, path)


def shoot_explore(app: ExplorePage, folder: Path) -> None:
    app.choose_network("insurance")
    app.find("ThisCarCost")
    app.click("ThisCarCost", "Million")
    app.button("Fit the network").click()
    with app.answering():
        app.button("Sparse").click()
    shoot(app, folder / "explore-insurance.png")

    app.button("Tables").click()
    app.button("Widen over the network").click()
    app.page.get_by_label("Inspect", exact=True).select_option(label="Bucket Antilock")
    app.page.get_by_role("table", name="product in Antilock").get_by_role("button").nth(2).click()
    expect(app.page.get_by_text("Tuples joined")).to_be_visible()
    shoot(app, folder / "explaining.png")
    app.button("Tables").click()

    app.choose_network("mildew")
    app.find("dm_4")
    shoot(app, folder / "explore-mildew.png")

    app.choose_network("diabetes")
    app.button("Dark theme").click()
    shoot(app, folder / "explore-diabetes.png")
    app.button("Dark theme").click()

    app.choose_network("munin1")
    app.find(SOUGHT["munin1"])
    app.button("Neighbours").click()
    shoot(app, folder / "explore-neighbours.png")


def shoot_approximate(app: ApproximatePage, folder: Path) -> None:
    app.tab("Approximate")
    app.choose_algorithm("WMB")
    app.run()
    app.choose_algorithm("Guided")
    app.run()
    app.choose_algorithm("NeuroBE")
    for seed in range(3):
        app.type_number("Seed", seed)
        app.run()
    save(app, folder / "approximate.png")


def plan_wide(app: ApproximatePage) -> None:
    """WMB on the grid that is too wide to solve."""
    app.tab("Approximate")
    app.page.get_by_label("Network", exact=True).select_option("grid40x40")
    expect(app.cost("Wide buckets")).to_contain_text("1,600")
    app.choose_algorithm("WMB")
    app.slide(14)


def shoot_sampled(app: ApproximatePage, folder: Path) -> None:
    page = app.page
    plan_wide(app)
    app.run()
    app.choose_algorithm("Sampled")
    page.get_by_label("Automatic i-bound").click()
    app.type_number("Seconds", 8)
    expect(app.cost("Time")).to_have_text("about 8 s")
    app.run()
    save(app, folder / "approximate-sampled.png")

    app.tab("Explore")
    app.button("Estimate by sampling").click()
    expect(page.get_by_label("Sampling")).to_contain_text("upper")
    app.find(SOUGHT["grid40x40"])
    save(app, folder / "explore-estimate.png")


def shoot_wide_errors(app: ApproximatePage, folder: Path) -> None:
    """This one takes minutes."""
    plan_wide(app)
    app.page.get_by_label("Measure errors").click()
    expect(app.page.get_by_label("Cost")).to_contain_text("measuring")
    app.run(patience_ms=900_000)
    save(app, folder / "approximate-large.png")


def shoot_compare(app: ComparePage, folder: Path) -> None:
    explore = ExplorePage(app.page, app.page.url.removesuffix("/explore"))
    explore.choose_network("insurance")
    explore.find("ThisCarCost")
    explore.click("ThisCarCost", "Million")
    app.tab("Compare")
    app.wait_for_results()
    save(app, folder / "compare.png")
    app.button("Cost model").click()
    expect(app.page.get_by_role("slider", name="m", exact=True)).to_be_visible()
    save(app, folder / "compare-cost.png")
    app.button("Sweeps").click()
    app.button("Run sweep").click()
    app.wait_for_sweep(200)
    save(app, folder / "compare-sweep.png")


def shoot_edit(app: EditPage, folder: Path) -> None:
    app.choose_network("insurance")
    app.edit().select("ThisCarCost")
    app.type("TenThou given None, TenThou, True", "0.9")
    expect(app.table.get_by_role("alert")).to_be_visible()
    save(app, folder / "editing.png")


def shoot_learn(app: LearnPage, folder: Path) -> None:
    app.page.get_by_role("tab", name="Learn").click()
    app.wait_for_page()
    for number, answer in enumerate(RIGHT["one-bucket-at-a-time"][:2], 2):
        app.turn_to(number)
        app.answer(answer)
    app.turn_to(4)
    save(app, folder / "learn.png")


def shoot_notebook(app: ExplorePage, folder: Path) -> None:
    cell = re.findall(r"```python\n(.*?)\n```", (ROOT / "docs/notebooks.md").read_text("utf-8"), re.S)[0]
    with TemporaryDirectory() as scratch, jupyterlab(Path(scratch)) as address:
        write_notebook(Path(scratch, "tour.ipynb"), [cell])
        notebook = Notebook(app.page.context.new_page(), *address, "tour.ipynb")
        notebook.command("application:toggle-left-area")
        notebook.rerun(0)
        output = notebook.output(0)
        output.wait_for_answer()
        output.drawn("network")  # which scrolls to it
        save(output, folder / "notebook.png")


def shoot_legibility(app: ExplorePage, folder: Path) -> None:
    def take(name: str) -> None:
        shoot(app, folder / f"{name}.png")
        app.faults += [f"{name}: {fault}" for fault in text_faults(app)]

    for name, variable in SOUGHT.items():
        if name != "asia":
            app.choose_network(name)
        for window in WINDOWS:
            app.page.set_viewport_size(window)
            app.button("Fit the network").click()
            app.page.wait_for_timeout(400)  # the figures take their new sizes
            take(f"{name}-{window['width']}-whole")
            app.find(variable)
            take(f"{name}-{window['width']}-found")
            app.button("Neighbours").click()
            take(f"{name}-{window['width']}-neighbours")


def shoot_samples(app: ExplorePage, folder: Path) -> None:
    for name in bs.samples():
        app.choose_network(name)
        shoot(app, folder / f"{name}.png")


SCREENS: dict[str, tuple[type[ExplorePage], Callable[[Any, Path], None]]] = {
    "explore": (ExplorePage, shoot_explore),
    "compare": (ComparePage, shoot_compare),
    "edit": (EditPage, shoot_edit),
    "learn": (LearnPage, shoot_learn),
    "approximate": (ApproximatePage, shoot_approximate),
    "sampled": (ApproximatePage, shoot_sampled),
    "notebook": (ExplorePage, shoot_notebook),
    "wide": (ApproximatePage, shoot_wide_errors),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in SCREENS:
        parser.add_argument(f"--{name}", dest="screens", action="append_const", const=name, help="only these")
    parser.add_argument("--samples", type=Path, metavar="FOLDER")
    parser.add_argument("--legibility", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    tours = [SCREENS[name] for name in options.screens or SCREENS]
    if own_folder := options.samples or options.legibility:
        tours = [(ExplorePage, shoot_samples if options.samples else shoot_legibility)]
    folder = own_folder or ROOT / "docs" / "images"
    folder.mkdir(parents=True, exist_ok=True)
    expect.set_options(timeout=PATIENCE_MS)
    with serving("apps/explore.py") as home, sync_playwright() as playwright:
        browser = launch(playwright)
        for kind, take in tours:
            with browser.new_context(
                viewport=WINDOW, device_scale_factor=1 if own_folder else 1.5
            ) as context:
                app = kind(context.new_page(), home)
                ExplorePage(app.page, home).open(f"{home}/explore")
                take(app, folder)
                if app.faults:
                    raise SystemExit("\n".join(app.faults))


if __name__ == "__main__":
    main()
