"""Click to repaint and frame rates in the Explore screen, timed inside Chromium against a real `panel serve`.

python -m benchmarks.app [NETWORK ...] [--frames NETWORK ...]

The clock runs from the mouse button's release until the frame that shows the new answer has been painted.
Each click observes a state that has not been clicked before; its retraction is not timed. pyAgrum's time is
that of `getInference`, which makes its notebook picture, for the first few of the same queries. It needs
Graphviz's `dot`, and leaves out the browser's part. First paint is from asking for the page until the network
has been painted with its answer, in a browser with an empty cache.

A frame counts when the network's figure is painted. Panning moves the pointer once a screen refresh, and
playback is Play at its highest speed. CPU time is that of the page's main thread.
"""

import argparse
import random
import shutil
import statistics
import warnings
from time import perf_counter

from playwright.sync_api import sync_playwright

import bucketscope as bs
from benchmarks.agrum import agrum_query
from bucketscope.engine.experiments.queries import RandomQuery
from tests.browser.driver import WINDOW, ExplorePage, launch, serving

TARGET_MS = {"insurance": 100, "diabetes": 300}
TARGET_RATIO = 10
TARGET_PAINT_MS = 2000
CLICKS = 20
VISITS = 4
PICTURES, PICTURE_SECONDS = 3, 10  # pyAgrum draws no more once it has taken this long
TARGET_FPS = 30  # on Diabetes
FILM_MS = 2000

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

# Resolves in the frame after the network's figure has got its bars.
_FIRST_PAINT = """async () => {
    const bars = () => {
        const network = window.Bokeh?.documents?.[0]?.get_model_by_name("network")
        return network?.renderers.find((layer) => layer.name === "bars")?.data_source.data.left.length
    }
    while (!bars()) await new Promise((done) => setTimeout(done, 20))
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)))
    return performance.now()
}"""

# Resolves with the number of frames. With `place`, the pointer circles round it.
_FILM = """async ([milliseconds, place]) => {
    const view = [...Bokeh.index.all_views()].find((view) => view.model.name === "network" && view.frame)
    const surface = view.shadow_el.querySelector(".surface")
    let frames = 0
    const count = () => frames++
    view.repainted.connect(count)
    const start = performance.now()
    for (let elapsed = 0; elapsed < milliseconds; elapsed = performance.now() - start) {
        if (place) {
            const [x, y] = [Math.cos, Math.sin].map((wave, axis) => place[axis] + 90 * wave(elapsed / 200))
            surface.dispatchEvent(new PointerEvent("pointermove", {clientX: x, clientY: y}))
        }
        await new Promise(requestAnimationFrame)
    }
    view.repainted.disconnect(count)
    return frames
}"""


def first_paint(browser, home: str) -> float:
    with browser.new_page(viewport=WINDOW) as page:
        page.goto(f"{home}/explore", wait_until="domcontentloaded")
        return page.evaluate(_FIRST_PAINT)


def time_first_paints(browser, home: str, label: str) -> None:
    first, *later = (first_paint(browser, home) for _ in range(VISITS))
    print(f"first paint, {label}: {first:.0f} ms for the first visitor,", end=" ")
    print(f"then a median of {statistics.median(later):.0f} ms (target {TARGET_PAINT_MS} ms)")


def clicked_states(name: str) -> list[tuple[str, str]]:
    prior = bs.infer(bs.load(name)).marginals
    likeliest = [(variable, max(states, key=states.get)) for variable, states in prior.items()]
    likeliest = [(variable, state) for variable, state in likeliest if prior[variable][state] < 0.999]
    return random.Random(0).sample(likeliest, min(CLICKS, len(likeliest)))


def time_pictures(name: str) -> list[float]:
    with warnings.catch_warnings(action="ignore"):  # that this is no notebook
        from pyagrum.lib.notebook import getInference

    network, laps = bs.load(name), []
    for variable, state in clicked_states(name)[:PICTURES]:
        net, evidence = agrum_query(network, RandomQuery({variable: state}, []))
        began = perf_counter()
        getInference(net, evs=evidence)
        laps.append(1000 * (perf_counter() - began))
        if sum(laps) > 1000 * PICTURE_SECONDS:
            break
    return laps


def point_at(app: ExplorePage, network: bs.Network, variable: str, state: str) -> None:
    """A variable with many states lists them in a sheet."""
    app.drawn("network")
    sheet = app.page.get_by_label("States", exact=True)
    if sheet.is_visible():
        sheet.locator(".list button").nth(network.states(variable).index(state)).hover()
    else:
        app.page.mouse.move(*app.place_of(variable, state))


def time_clicks(app: ExplorePage, name: str) -> list[float]:
    network = bs.load(name)
    app.choose_network(name)
    needs_zoom = not app.drawn("network")["names"]
    laps = []
    for variable, state in clicked_states(name):
        if needs_zoom:
            app.find(variable)
        point_at(app, network, variable, state)
        app.page.wait_for_timeout(150)  # a hand rests before it clicks
        app.page.evaluate(_STOPWATCH)
        with app.answering():
            app.page.mouse.down()
            app.page.mouse.up()
            laps.append(app.page.evaluate("window.lap"))
        with app.answering():
            app.button("Clear all").click()
    return laps


def film(app: ExplorePage, label: str, place: tuple[float, float] | None = None) -> None:
    tools = app.page.context.new_cdp_session(app.page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def cpu_ms() -> float:
        metrics = tools.send("Performance.getMetrics")["metrics"]
        return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

    before = cpu_ms()
    frames = app.page.evaluate(_FILM, [FILM_MS, place])
    each = (cpu_ms() - before) / max(frames, 1)
    print(f"  {label}: {1000 * frames / FILM_MS:.0f} frames a second, {each:.1f} ms of CPU each")
    tools.detach()


def film_panning(app: ExplorePage, label: str) -> None:
    left, top = app.drawn("network")["origin"]
    app.page.mouse.move(left + 3, top + 3)
    app.page.mouse.down()
    film(app, f"panning, {label}", (left + 3, top + 3))
    app.page.mouse.up()


def film_playback(app: ExplorePage, label: str, phase: str) -> None:
    app.page.locator(".phase", has_text=phase).click(position={"x": 2, "y": 8})
    app.button("Play").click()
    film(app, f"playing {phase}, {label}")
    app.button("Last step").click()


def time_frames(app: ExplorePage, name: str) -> None:
    print(name + (f" (target {TARGET_FPS} frames a second)" if name == "diabetes" else ""))
    app.choose_network(name)
    app.page.get_by_label("Speed").select_option("4")
    for phase in ("Partition", "Eliminate", "Answer"):
        film_playback(app, "whole network", phase)
    film_panning(app, "whole network")
    for label in ("tiles", "compact cards"):
        for _ in range(2):
            app.button("Zoom in").click()
        film_panning(app, label)
    names = bs.load(name).names
    app.find(names[len(names) // 2])
    film_panning(app, "full cards")
    app.button("Follow").click()
    film_playback(app, "following", "Eliminate")
    app.button("Follow").click()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("networks", nargs="*", default=["insurance", "diabetes"])
    parser.add_argument("--frames", nargs="*", default=["diabetes"], metavar="NETWORK")
    options = parser.parse_args()
    with serving("apps/explore.py", "--warm") as home, sync_playwright() as playwright:
        browser = launch(playwright)
        time_first_paints(browser, home, "with --warm, as in make run")
        with serving("apps/explore.py") as cold:
            time_first_paints(browser, cold, "plain panel serve")
        app = ExplorePage(browser.new_page(viewport=WINDOW), home).open(f"{home}/explore")
        for name in options.networks:
            laps = time_clicks(app, name)
            median = statistics.median(laps)
            target = f" (target {TARGET_MS[name]} ms)" if name in TARGET_MS else ""
            print(f"{name}: median {median:.0f} ms{target}, slowest {max(laps):.0f} ms, {len(laps)} clicks")
            if shutil.which("dot"):
                theirs = statistics.median(time_pictures(name))
                print(f"  pyAgrum: {theirs:,.0f} ms, {theirs / median:.0f}x (target {TARGET_RATIO}x)")
            else:
                print("  pyAgrum: not timed, since Graphviz's dot is not installed")
        for name in options.frames:
            time_frames(app, name)


if __name__ == "__main__":
    main()
