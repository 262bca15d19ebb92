"""Click to repaint in the Explore screen, timed inside Chromium against a real `panel serve`.

python -m benchmarks.app [NETWORK ...]

The clock runs from the mouse button's release until the frame that shows the new answer has been painted.
Each click observes a state that has not been clicked before; its retraction is not timed.
"""

import argparse
import random
import statistics

from playwright.sync_api import sync_playwright

import bucketscope as bs
from tests.browser.driver import WINDOW, ExplorePage, launch, serving

TARGET_MS = 100  # on Insurance
CLICKS = 20

# Resolves after the network's figure has painted the first change of its bars since the click.
_STOPWATCH = """() => {
    const view = [...Bokeh.index.all_views()].find((view) => view.model.name === "network" && view.frame)
    window.lap = new Promise((done, fail) => {
        setTimeout(() => fail(new Error("Nothing was repainted.")), 30000)
        let released
        addEventListener("pointerup", (event) => (released = event.timeStamp), {once: true, capture: true})
        const layer = view.model.renderers.find((layer) => layer.name === "bars")
        const bars = layer.data_source.properties.data.change
        const painted = () => {
            view.repainted.disconnect(painted)
            setTimeout(() => done(performance.now() - released))
        }
        const changed = () => {
            if (released === undefined) return
            bars.disconnect(changed)
            view.repainted.connect(painted)
        }
        bars.connect(changed)
    })
}"""


def time_clicks(app: ExplorePage, name: str) -> list[float]:
    prior = bs.infer(bs.load(name)).marginals
    likeliest = [(variable, max(states, key=states.get)) for variable, states in prior.items()]
    likeliest = [(variable, state) for variable, state in likeliest if prior[variable][state] < 0.999]
    app.choose_network(name)
    needs_zoom = not app.drawn("network")["names"]
    laps = []
    for variable, state in random.Random(0).sample(likeliest, min(CLICKS, len(likeliest))):
        if needs_zoom:
            app.find(variable)
        app.page.mouse.move(*app.place_of(variable, state))
        app.page.wait_for_timeout(150)  # a hand rests before it clicks
        app.page.evaluate(_STOPWATCH)
        with app.answering():
            app.page.mouse.down()
            app.page.mouse.up()
            laps.append(app.page.evaluate("window.lap"))
        with app.answering():
            app.button("Clear all").click()
    return laps


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("networks", nargs="*", default=["insurance", "asia", "pigs"])
    networks = parser.parse_args().networks
    with serving("apps/explore.py") as home, sync_playwright() as playwright:
        app = ExplorePage(launch(playwright).new_page(viewport=WINDOW), home).open(f"{home}/explore")
        for name in networks:
            laps = time_clicks(app, name)
            median = statistics.median(laps)
            target = f" (target {TARGET_MS} ms)" if name == "insurance" else ""
            print(f"{name}: median {median:.0f} ms{target}, slowest {max(laps):.0f} ms, {len(laps)} clicks")


if __name__ == "__main__":
    main()
