"""A class on one server: it arrives at once, and clicks every few seconds while one page trains NeuroBE.

python -m benchmarks.classroom [arrival] [clicks] [--seats 30] [--seconds 60] [--waves 4]

`arrival`: waves of pages open at the same instant and then close, while one page that is open keeps clicking.
These pages fetch all that a browser with an empty cache does, but draw nothing, since a class's browsers do
not share the server's cores. The server's memory is read once each wave's sessions have been freed.

`clicks`: each page has findings of its own, and every answer that it shows is checked against the engine. Two
clocks start at the click: one stops when the server has sent the answer, and the other when the page has
painted it. Here the browsers do run on the server's cores.
"""

import argparse
import asyncio
import json
import os
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import expect, sync_playwright

import bucketscope as bs
from tests.apps.bare_page import BarePage
from tests.browser.approximate_driver import ApproximatePage
from tests.browser.driver import PATIENCE_MS, WINDOW, ExplorePage, launch, serving
from tests.browser.seats import HANDS, expected, noted, own_states, rows_of

TRAINED = "grid40x40"
PAUSE_SECONDS = (2, 5)  # from one click to the next
TARGET_MS = 1000  # for 95% of clicks
TIDYING_SECONDS = 4
FREEING_SECONDS = 90  # Bokeh keeps a closed page's session for up to 32 s, in case it comes back

# The first state is clicked once, and then the other two in turn. A click waits for the last one's answer.
_CLICKING = """([rows, start, end, [least, most]]) => {
    const {view, click, shown} = hands
    const until = (time) => new Promise((done) => setTimeout(done, Math.max(0, time - Date.now())))
    const after = (signal, then) => {
        const once = () => (signal.disconnect(once), then())
        signal.connect(once)
    }
    const bars = view.model.renderers.find((layer) => layer.name === "bars").data_source
    const repainted = () => new Promise((done, fail) => {
        after(bars.properties.data.change, () => after(view.repainted, done))
        setTimeout(() => fail(new Error("A click was not answered.")), 30000)
    })
    window.laps = (async () => {
        const laps = []
        for (let due = start + 1000 * most * Math.random(); due < end; ) {
            await until(due)
            const [state, clicked] = [laps.length && 1 + (laps.length % 2), Date.now()]
            click(rows[state])
            await repainted()
            await until(0)
            laps.push({state, clicked, painted: Date.now(), shown: shown()})
            due = clicked + 1000 * (least + (most - least) * Math.random())
        }
        return JSON.stringify(laps)
    })()
}"""


def start_training(browser, home):
    """NeuroBE on a 40 x 40 grid, which takes far longer than the class."""
    trainer = ApproximatePage(browser.new_page(viewport=WINDOW), home).open(f"{home}/explore")
    trainer.choose_network(TRAINED)
    trainer.tab("Approximate")
    trainer.wait_for_plan()
    trainer.button("Run").click()
    expect(trainer.page.locator(".stage")).to_contain_text("bucket r", timeout=PATIENCE_MS)
    return trainer


def cpu_seconds(processes):
    return sum(sum(process.cpu_times()[:2]) for process in processes if process.is_running())


def megabytes(processes):
    return f"{sum(process.memory_info().rss for process in processes) / 1e6:,.0f} MB"


def spread(milliseconds):
    median, late = np.percentile(milliseconds, [50, 95])
    share = np.mean(np.array(milliseconds) <= TARGET_MS)
    return (
        f"median {median:.0f} ms, 95% {late:.0f} ms, slowest {max(milliseconds):.0f} ms; {share:.1%} in 1 s"
    )


def report_clicks(network, states, laps, log):
    answers, sent, painted, wrong = noted(log, "answered"), [], [], 0
    for seat, own in enumerate(laps):
        times = [1000 * when for place, when in answers if place == seat][1:]  # after the opening one
        sent += [when - lap["clicked"] for when, lap in zip(times, own, strict=True)]
        painted += [lap["painted"] - lap["clicked"] for lap in own]
        clicked = [states[seat][lap["state"]] for lap in own]
        for done, lap in enumerate(own, 1):
            wrong += not np.allclose(lap["shown"], expected(network, clicked[:done]), rtol=0, atol=1e-9)
    print(f"{len(painted)} clicks, {wrong} wrong answers (target: 95% within {TARGET_MS} ms)")
    print(f"click to answer sent: {spread(sent)}")
    print(f"click to repaint:     {spread(painted)}")
    return wrong


def hold_class(browser, home, server, log, seats, seconds):
    """Gives the number of faults."""
    network = bs.load("insurance")
    states, apps = own_states(network, seats), []
    for seat in range(seats):
        apps.append(ExplorePage(browser.new_page(viewport=WINDOW), home))
        apps[-1].open(f"{home}/seat?seat={seat}&log={log}").page.evaluate(HANDS)
        if not seat:
            print(f"server with one page: {megabytes([server])}")
    rows = [rows_of(network, own) for own in states]
    trainer = start_training(browser, home)
    groups = {"server": [server], "workers": server.children(recursive=True)}
    groups["browsers"] = [p for p in psutil.Process().children(recursive=True) if "chrom" in p.name()]
    before, start = {name: cpu_seconds(group) for name, group in groups.items()}, time.time()
    psutil.cpu_percent()
    for app, own in zip(apps, rows, strict=True):
        app.page.evaluate(_CLICKING, [own, 1000 * start, 1000 * (start + seconds), PAUSE_SECONDS])
    laps = [json.loads(app.page.evaluate("window.laps")) for app in apps]
    for name, group in groups.items():
        used = (cpu_seconds(group) - before[name]) / (time.time() - start)
        print(f"{name}: {used:.0%} of a core")
    print(f"memory: server {megabytes([server])}, workers {megabytes(groups['workers'])}")
    print(
        f"machine: {psutil.cpu_percent():.0f}% of {os.cpu_count()} cores, load {psutil.getloadavg()[0]:.1f}"
    )
    expect(trainer.button("Cancel")).to_be_visible()
    print(f"still training: {trainer.page.locator('.stage').inner_text()}")
    faults = [fault for app in (*apps, trainer) for fault in app.faults]
    print(f"{len(faults)} errors in the pages", *faults[:5], sep="\n")
    return len(faults) + report_clicks(network, states, laps, log)


async def arrive(home, server, log, seats):
    """One wave, which has closed again on return."""
    seated = await (await BarePage(home).load("seat")).answer()
    began, used, clicks = time.perf_counter(), cpu_seconds([server]), []

    async def join(seat):
        page = await BarePage(home).load(f"seat?seat={seat}&log={log}", with_scripts=True)
        return await page.answer(), time.perf_counter() - began

    joining = asyncio.gather(*map(join, range(seats)))
    while not (await asyncio.wait([joining], timeout=0.2))[0]:
        clicked = time.perf_counter()
        await seated.click("Age", "Adult")
        clicks.append(1000 * (time.perf_counter() - clicked))
    pages, waits = zip(*joining.result(), strict=True)
    each = 1000 * (cpu_seconds([server]) - used) / seats
    print(f"{seats} pages at once: first answer after a median of {np.median(waits):.1f} s,", end=" ")
    print(f"the last after {max(waits):.1f} s; {each:.0f} ms of CPU each; server: {megabytes([server])}")
    print(f"  {len(clicks)} clicks meanwhile: {spread(clicks)}")
    for page in (seated, *pages):
        page.close()


def wait_until_freed(server, log, seats):
    """Gives the number of sessions that were not."""
    closed = time.time()
    while len(noted(log, "freed")) < seats and time.time() - closed < FREEING_SECONDS:
        time.sleep(1)
    freed, waited = len(noted(log, "freed")), time.time() - closed
    time.sleep(TIDYING_SECONDS)
    print(f"  {freed} of {seats} sessions freed in {waited:.0f} s; server: {megabytes([server])}")
    log.unlink()
    return seats - freed


@contextmanager
def fresh_server():
    with (
        tempfile.TemporaryDirectory() as folder,
        serving("apps/explore.py", "tests/browser/pages/seat.py", "--warm") as home,
    ):
        (server,) = psutil.Process().children()
        print(f"new server: {megabytes([server])}")
        yield home, server, Path(folder, "log")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["arrival", "clicks"])
    parser.add_argument("--seats", type=int, default=30)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--waves", type=int, default=4)
    options, faults = parser.parse_args(), 0
    if unknown := set(options.parts) - {"arrival", "clicks"}:
        parser.error(f"The parts are arrival and clicks, not {unknown.pop()}.")
    if "arrival" in options.parts:
        with fresh_server() as (home, server, log):
            for _ in range(options.waves):
                asyncio.run(arrive(home, server, log, options.seats))
                faults += wait_until_freed(server, log, options.seats)
    if "clicks" in options.parts:
        with fresh_server() as (home, server, log):
            with sync_playwright() as playwright:
                faults += hold_class(launch(playwright), home, server, log, options.seats, options.seconds)
            faults += wait_until_freed(server, log, options.seats)
    raise SystemExit(bool(faults))


if __name__ == "__main__":
    main()
