"""The sections of a layout that the server holds: what is chosen on the Compare and Approximate screens."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from bucketscope.apps.approximate_screen import ApproximateScreen
from bucketscope.apps.approximate_setup import Setup
from bucketscope.apps.compare.screen import CompareScreen
from bucketscope.apps.share.schema import ApproximateLayout, Plain


class Section(NamedTuple):
    """Each takes the screen. `watch` also takes what to call when the section may have changed."""

    describe: Callable[[Any], Plain]
    arrange: Callable[[Any, Mapping[str, Any]], object]
    watch: Callable[[Any, Callable[..., None]], object]


def _describe_approximate(screen: ApproximateScreen) -> Plain:
    setup, default = screen.bench.setup, Setup()
    chosen = {name: getattr(setup, name) for name in ApproximateLayout.__struct_fields__}
    changed = {name: value for name, value in chosen.items() if value != getattr(default, name)}
    return {"algorithm": setup.algorithm} | changed


def _arrange_approximate(screen: ApproximateScreen, chosen: Mapping[str, Any]) -> None:
    """It plans, and leaves it to the user to run."""
    if chosen:
        bench = screen.bench
        if bench.running:
            bench.job.cancel()
        bench.refresh()
        bench.setup = replace(Setup(), **chosen)
        bench.choose("exact_buckets", tuple(chosen.get("exact_buckets", ())))


SECTIONS = {
    "compare": Section(CompareScreen.describe, CompareScreen.arrange, CompareScreen.watch),
    "approximate": Section(
        _describe_approximate,
        _arrange_approximate,
        lambda screen, hear: screen.bench.job.param.watch(hear, "report", onlychanged=False),
    ),
}
