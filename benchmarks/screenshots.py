"""Take the screenshots of the docs, or some to look over.

python -m benchmarks.screenshots [--approximate | --compare | --samples FOLDER | --legibility FOLDER]

--samples takes one of every sample. --legibility takes six networks at two window sizes, each whole, with a
variable found, and among its neighbours, and fails if the panes' text overlaps or is under 10 px.
"""

import argparse
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

import bucketscope as bs
from tests.browser.approximate_driver import ApproximatePage
from tests.browser.compare_driver import ComparePage
from tests.browser.driver import ROOT, WINDOW, ExplorePage, launch, serving
from tests.browser.legibility import text_faults

WINDOWS = [WINDOW, {"width": 1920, "height": 1080}]
SOUGHT = {
    "asia": "either",
    "insurance": "Accident",
    "mildew": "dm_4",
    "munin1": "R_APB_EFFMUS",
    "diabetes": "bg_12",
    "grid40x40": "r21c21",
}


def shoot(app: ExplorePage, path: Path) -> None:
    app.page.mouse.move(0, 0)
    app.page.locator(".readout").click()
    app.drawn("network")
    app.page.screenshot(path=path)


def shoot_docs(app: ExplorePage, folder: Path) -> None:
    app.click("either", "no")
    app.add_rule("bronc = dysp")
    shoot(app, folder / "explore.png")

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
    def take(name: str) -> None:
        app.page.mouse.move(0, 0)
        app.drawn("map")
        app.page.screenshot(path=folder / name)

    app.tab("Approximate")
    app.choose_algorithm("WMB")
    app.run()
    app.choose_algorithm("NeuroBE")
    for seed in range(3):
        app.type_number("Seed", seed)
        app.run()
    take("approximate.png")

    app.page.get_by_label("Network", exact=True).select_option("grid40x40")
    expect(app.cost("Wide buckets")).to_contain_text("1,600", timeout=60_000)
    app.choose_algorithm("WMB")
    app.slide(14)
    app.run(patience_ms=900_000)
    take("approximate-large.png")


def shoot_compare(explore: ExplorePage, home: str, folder: Path) -> None:
    app = ComparePage(explore.page, home)

    def take(name: str) -> None:
        app.page.mouse.move(0, 0)
        app.page.wait_for_timeout(500)  # a figure that has just appeared is still being laid out
        app.page.screenshot(path=folder / name)

    explore.choose_network("insurance")
    explore.find("ThisCarCost")
    explore.click("ThisCarCost", "Million")
    app.tab("Compare")
    app.wait_for_results()
    take("compare.png")
    app.button("Cost model").click()
    expect(app.page.get_by_role("slider", name="m", exact=True)).to_be_visible()
    take("compare-cost.png")
    app.button("Sweeps").click()
    app.button("Run sweep").click()
    app.wait_for_sweep(200)
    take("compare-sweep.png")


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=Path, metavar="FOLDER")
    parser.add_argument("--legibility", type=Path, metavar="FOLDER")
    parser.add_argument("--approximate", action="store_true", help="that screen's, which take minutes")
    parser.add_argument("--compare", action="store_true", help="that screen's")
    options = parser.parse_args()
    samples = options.samples or options.legibility
    folder = samples or ROOT / "docs" / "images"
    folder.mkdir(parents=True, exist_ok=True)
    with serving("apps/explore.py") as home, sync_playwright() as playwright:
        page = launch(playwright).new_page(viewport=WINDOW, device_scale_factor=1 if samples else 1.5)
        app = ApproximatePage(page, home).open(f"{home}/explore")
        if options.compare:
            shoot_compare(app, home, folder)
        elif options.legibility:
            shoot_legibility(app, folder)
        else:
            take = shoot_samples if samples else shoot_approximate if options.approximate else shoot_docs
            take(app, folder)
        if app.faults:
            raise SystemExit("\n".join(app.faults))


if __name__ == "__main__":
    main()
