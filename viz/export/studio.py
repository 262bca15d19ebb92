"""The page's own drawing code, run in an embedded JavaScript engine, so that no browser is needed."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any, cast

from bokeh.models import CustomJS, Plot
from py_mini_racer import JSPromise, MiniRacer

from bucketscope.viz.approximate_stage import ApproximateStage
from bucketscope.viz.assets import VIZ, script
from bucketscope.viz.compare.stage import compare_plots
from bucketscope.viz.export.subject import APPROXIMATE, COMPARE, EXPLORE
from bucketscope.viz.stage import Stage
from bucketscope.viz.theme import BOLD, REGULAR, text_width

_ANY_PLOT: dict[str, Callable[[], Plot]] = {
    EXPLORE: lambda: Stage("studio").network,
    APPROXIMATE: lambda: ApproximateStage("studio").plots["map"],
    COMPARE: lambda: compare_plots("studio")["buckets"],
}
# V8 expects to be started from one thread, and the caller's may be running an event loop.
_engine_thread = ThreadPoolExecutor(1, "bucketscope-studio")


@contextmanager
def studio(screen: str, shown: Mapping[str, Any], layout: Mapping[str, Any]) -> Iterator[Callable[..., Any]]:
    """A screen's stage that has heard `show`. Yields a way to call a method of js/export/studio.js.

    Of a scenario's `layout` it takes the cards' places, but not the zoom.
    """
    engine = _engine_thread.submit(MiniRacer).result()

    def call(method: str, *arguments: Any) -> Any:
        source = f"JSON.stringify(studio.{method}(...{json.dumps(arguments)}) ?? null)"
        return json.loads(cast(str, _engine_thread.submit(engine.eval, source).result()))

    try:
        program = _program(screen)
        _engine_thread.submit(lambda: cast(JSPromise, engine.eval(program)).get()).result()
        call("show", shown, layout.get("network", {}).get("moved"))
        yield call
    finally:
        _engine_thread.submit(engine.close).result()


@cache
def _program(screen: str) -> str:
    wake = cast(CustomJS, _ANY_PLOT[screen]().js_property_callbacks["change:inner_width"][0])
    given = cast(dict[str, Any], wake.args)
    plots = {name: _plain_plot(plot) for name, plot in given["plots"].items()}
    letters = [*filter(str.isprintable, map(chr, range(256)))]
    widths = {
        face: {letter: text_width(letter, 1, weight) for letter in letters}
        for face, weight in (("regular", REGULAR), ("bold", BOLD))
    }
    return f"""
        const LETTER_WIDTHS = {json.dumps(widths)};
        {_scoped(script(VIZ / "js/export/stand_ins.js"))};
        const studio = {_scoped(script(VIZ / "js/export/studio.js") + "; return new Studio()")};
        studio.open({_scoped(wake.code)}, {json.dumps(given | {"plots": plots, "timeline": {}})})
    """


def _scoped(module: str) -> str:
    """A module as an expression, whose value is its default export."""
    body = re.sub(r"^export (default )?", lambda found: "return " if found[1] else "", module, flags=re.M)
    return f"(() => {{\n{body}\n}})()"


def _plain_plot(plot: Any) -> dict[str, Any]:
    """What the panes and js/export/ read from a figure."""

    def axis(model: Any) -> dict[str, Any]:
        ticker = {name: getattr(model.ticker, name) for name in ("min_interval", "desired_num_ticks")}
        return {"axis_label": model.axis_label, "ticker": ticker, "formatter": {"code": model.formatter.code}}

    return {
        "name": plot.name,
        "left": [axis(model) for model in plot.left],
        "below": [axis(model) for model in plot.below],
        "center": [],
        "tags": plot.tags,
    }
